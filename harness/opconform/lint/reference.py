"""The reference runs, agrees with the rest of its spec, and leaves a kernel something to get wrong."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from opconform.cases.case import Case
from opconform.checks.messages import show_inputs
from opconform.lint.specimen import STRICT, Specimen, rounded
from opconform.oracle.matched import matched_truth
from opconform.oracle.properties import broken_property
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth
from opconform.spec.document import Mistake

_CASES = 8


def findings(specimen: Specimen) -> Iterator[Mistake]:
    operator = specimen.operator
    judged = elements = 0
    for dtype in specimen.kinds:
        for case, truth in specimen.truths(dtype, _CASES if dtype == specimen.kinds[0] else _CASES // 2):
            judged += sum(y.compare(rounded(y)).judged for y in truth.outputs)
            elements += sum(y.value.size for y in truth.outputs)
            is_one_answer = not operator.random and all(np.isfinite(y.allowance).all() for y in truth.outputs)
            if is_one_answer and (objection := next(_objections(case, truth, dtype), None)):
                yield objection
                return
    if elements and not judged and not operator.properties:
        is_declared = specimen.kinds[0].name in operator.tolerance
        text = "on ordinary cases, each allowance is a quarter of its value or more, so nothing is tested"
        yield ("tolerance" if is_declared else "reference",), text


def _objections(case: Case, truth: Truth, dtype: np.dtype) -> Iterator[Mistake]:
    for key, objection in (("properties", _of_properties), ("matched_reference", _of_matched)):
        try:
            problem = getattr(case.operator, key) and objection(case, truth, dtype)
        except BrokenReference as error:
            problem = error.format_with_subject("it")
        if problem:
            yield (key,), f"on the reference's own result, {problem}, {show_inputs(case)}"


def _of_properties(case: Case, truth: Truth, dtype: np.dtype) -> str | None:
    return broken_property(case, list(map(rounded, truth.outputs)), dtype, STRICT)


def _of_matched(case: Case, truth: Truth, dtype: np.dtype) -> str | None:
    outputs = list(map(rounded, truth.outputs))
    with suppress(Unjudgeable):
        matched = (matched_truth(case, outputs, truth, dtype, STRICT) or truth).outputs
        if [y.value.shape for y in matched] != [own.shape for own in outputs]:
            return "it gives other shapes"
        if any(y.compare(own).wrong is not None for y, own in zip(matched, outputs, strict=True)):
            return "it gives other values"
    return None
