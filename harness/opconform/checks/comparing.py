"""Holds tensors against what is expected of them, and words the first fault."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.backend.call import Call, Tensor, each, flat
from opconform.backend.memory import is_unwritten
from opconform.checks.evidence import Evidence
from opconform.checks.finding import NOTHING, Finding, Violation, combine_findings, fail_call
from opconform.checks.messages import show_inputs, show_named
from opconform.dtypes import Array, element_name, show
from opconform.oracle.expected import Expected
from opconform.oracle.gradients import GradientTruth, Ties
from opconform.oracle.matched import matched_truth
from opconform.oracle.precision import Accuracy
from opconform.oracle.properties import broken_property
from opconform.oracle.truth import Truth, output_names
from opconform.results import FailureCode


def misfit(name: str, shape: Any, dtype: Any, expected_shape: Any, expected_dtype: np.dtype) -> str | None:
    if shape != expected_shape:
        return f"{name} has shape {shape}, expected {expected_shape}"
    return None if dtype == expected_dtype else f"{name} has dtype {dtype}, expected {expected_dtype}"


def check_metadata(
    call: Call, name: str, actual: tuple[Any, Any], expected: tuple[Any, np.dtype], dy: Any = None
) -> Finding | None:
    """Return a failure if the shape and dtype in `actual` are not those in `expected`."""
    if problem := misfit(name, *actual, *expected):
        return fail_call(
            call, FailureCode.DTYPE if actual[0] == expected[0] else FailureCode.SHAPE, problem, dy, name
        )
    return None


def first_of(mask: Array) -> tuple[Any, ...]:
    return np.unravel_index(np.argmax(mask), mask.shape)


def word_element(
    name: str, actual: Array, index: Any, expected: str, call: Call, is_elementwise: bool, dy: Any = None
) -> str:
    got = f"= {show(actual[index])}"
    if is_unwritten(actual[(*index, ...)]):
        # A kernel may compute the poison too: vector code often makes that NaN.
        got += " or was never written"
    inputs = show_inputs(call, dy, (index, actual.shape) if is_elementwise else None)
    return f"{element_name(name, index)} {got}, expected {expected}, {inputs}"


def compare(
    name: str, actual: Array, expected: Expected, call: Call, is_elementwise: bool, dy: Any = None
) -> Finding:
    metadata = expected.value.shape, expected.dtype
    if failure := check_metadata(call, name, (actual.shape, actual.dtype), metadata, dy):
        if actual.shape != expected.value.shape or actual.dtype.kind in "cO":
            return failure
        # The values are compared too, so that a known wrong dtype hides no wrong value.
        with np.errstate(all="ignore"):
            converted = actual.astype(expected.dtype)
        return combine_findings(call, [failure, compare(name, converted, expected, call, is_elementwise, dy)])
    result = expected.compare(actual)
    counts = result.worst, result.judged, result.unjudged, result.is_telling
    if result.wrong is None:
        return Finding((), *counts)

    def format_element(index: tuple[Any, ...]) -> str:
        return word_element(name, actual, index, expected.describe(index), call, is_elementwise, dy)

    evidence = Evidence(name, actual, expected, is_elementwise, result.wrong, format_element)
    return Finding(
        (Violation(FailureCode.VALUE, evidence=evidence, output=name, is_gradient=dy is not None),), *counts
    )


def judge_outputs(
    call: Call,
    returned: Any,
    truth: Truth | None,
    dtype: np.dtype,
    accuracy: Accuracy,
    only: str | None = None,
) -> Finding:
    """Compare with the reference, if any, and then check the properties. `only` names one output."""
    operator = call.operator
    is_plain = not operator.properties and not operator.matched_reference and isinstance(returned, np.ndarray)
    if truth and is_plain and not truth.is_tuple:
        return compare(operator.output_names[0], returned, truth.outputs[0], call, truth.is_elementwise)
    outputs = flat(each(np.asarray, returned))
    truth = matched_truth(call, outputs, truth, dtype, accuracy)
    count = len(truth.outputs) if truth else len(operator.outputs)
    if len(outputs) != count and (truth or count > 1 or not outputs):
        problem = f"it returned {len(outputs)} outputs, expected {count or 1}"
        return fail_call(call, FailureCode.OUTPUT_COUNT, problem)
    finding = NOTHING
    if truth:
        named = zip(output_names(operator, count, truth.is_tuple), outputs, truth.outputs, strict=True)
        compared = [compare(*each, call, truth.is_elementwise) for each in named if only in (None, each[0])]
        finding = combine_findings(call, compared)
    if not operator.properties or finding.violations or only:
        return finding
    return combine_findings(call, [finding, _judge_properties(call, outputs, dtype, accuracy)])


def _judge_properties(call: Call, outputs: list[Array], dtype: np.dtype, accuracy: Accuracy) -> Finding:
    named = dict(zip(output_names(call.operator, len(outputs), len(outputs) > 1), outputs, strict=True))
    for index, (name, y) in enumerate(named.items()):
        expected = y.shape, call.declared_dtype(index) or y.dtype
        if failure := check_metadata(call, name, (y.shape, y.dtype), expected):
            return failure
    if problem := broken_property(call, outputs, dtype, accuracy):
        shown = ", ".join(show_named(name, Tensor(y)) for name, y in named.items())
        return fail_call(call, FailureCode.PROPERTY, f"{problem} of {shown}")
    elements = sum(y.size for y in outputs)
    judged = 0 if call.operator.reference else elements
    return Finding(judged=judged, is_telling=elements > 0, has_checked_properties=True)


def judge_gradients(
    call: Call,
    dy: Any,
    actual: dict[str, Array],
    truth: GradientTruth,
    is_elementwise: bool,
    only: str | None = None,
) -> Finding:
    """Compare each gradient, and then the sums over ties if that passes. `only` names one gradient."""

    def compare_each() -> Iterator[Finding]:
        for name, expected in truth.gradients.items():
            if only not in (None, f"d{name}"):
                continue
            if name in actual:
                yield compare(f"d{name}", actual[name], expected, call, is_elementwise, dy)
            elif call.operator.gradient.is_needed(name):
                yield fail_call(
                    call, FailureCode.MISSING_GRADIENT, f"it gave no gradient for {name}", dy, f"d{name}"
                )

    finding = combine_findings(call, compare_each())
    if finding.violations or only or not truth.ties or not truth.gradients.keys() <= actual.keys():
        return finding
    violation = _check_ties(call, dy, [actual[name] for name in truth.gradients], truth.ties)
    return replace(finding, violations=(violation,), worst=violation.error_ratio) if violation else finding


@np.errstate(all="ignore")
def _check_ties(call: Call, dy: Any, gradients: list[Array], ties: Ties) -> Violation | None:
    totals = ties.add_up(gradients)
    gaps = np.abs(totals - ties.totals)
    is_wrong = np.isfinite(totals) & (gaps > ties.allowances)
    if not is_wrong.any():
        return None
    group = np.argmax(is_wrong)
    shares = f"the gradients of the elements equal to {float(ties.values[group])}"
    sums = f"add up to {float(totals[group]):.9g}, expected {float(ties.totals[group]):.9g}"
    return Violation(
        FailureCode.VALUE,
        f"{shares} {sums}, {show_inputs(call, dy)}",
        error_ratio=float((gaps / ties.allowances)[is_wrong].max()),
        relative_error=float((gaps / np.maximum(np.abs(ties.totals), 1))[is_wrong].max()),
    )
