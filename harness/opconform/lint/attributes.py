"""Each attribute changes some result. If one does not, a kernel that ignores it passes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from opconform.cases.case import Case
from opconform.cases.draft import Subject
from opconform.cases.generator import NoCase, planned_cases
from opconform.cases.samples import PLAIN
from opconform.lint.specimen import Specimen, truth_of
from opconform.oracle.truth import BrokenReference, Truth
from opconform.spec.consistency import expressions
from opconform.spec.document import Mistake
from opconform.spec.operator import Operator

_ORDINARY, _PLANNED = 12, 400
_ENOUGH = 30  # comparisons, to say that there is no effect
_OTHER_VALUES = 3  # that are tried on each case


def findings(specimen: Specimen) -> Iterator[Mistake]:
    operator = specimen.operator
    if not operator.reference and not operator.properties:
        return
    doubted = [name for name in operator.attributes if name not in _used_elsewhere(operator)]
    doubted = [name for name in doubted if f"attributes.{name}" not in operator.intended]
    doubted = [name for name in doubted if not (operator.random and "seed" in name)]
    used = [name for name in doubted if operator.reference and name in operator.reference.names]
    for name in (name for name in doubted if name not in used):
        yield ("attributes", name), "it has no effect: the reference never uses it"
    for name, count in _idle(specimen, [name for name in used if operator.attributes[name].draws]).items():
        if count >= _ENOUGH:
            yield ("attributes", name), f"it has no effect: {count} changes of it changed no result"


def _used_elsewhere(operator: Operator) -> set[str]:
    """The names that shape a call or a verdict without the reference."""
    shapes = [(entry.shape, entry.dtype, entry.count, entry.ragged) for entry in operator.inputs.values()]
    parts = (
        tuple(shapes),
        operator.outputs,
        operator.properties,
        operator.matched_reference,
        operator.gradient,
    )
    return {name for _, expression in expressions(parts, ()) for name in expression.names}


def _idle(specimen: Specimen, names: list[str]) -> dict[str, int]:
    """Those that never changed a result, each with how often it was tried. The search ends with the last."""
    idle = dict.fromkeys(names, 0)
    seen: dict[str, dict[str, Any]] = {name: {} for name in names}
    for dtype, case in _cases(specimen) if names else ():
        truth, own = None, case.scope()
        for name in list(idle):
            seen[name].pop(repr(own[name]), None)
            others = list(seen[name].values())[-_OTHER_VALUES:]
            seen[name][repr(own[name])] = own[name]
            for value in others if (truth := truth or (others and truth_of(case, dtype))) else ():
                idle[name] += 1
                if _differs(truth, replace(case, attributes=case.attributes | {name: value}), dtype):
                    del idle[name]
                    break
        if not idle:
            break
    return idle


def _cases(specimen: Specimen) -> Iterator[tuple[np.dtype, Case]]:
    """Ordinary ones, and then the plan's, whose extreme values and ties some attributes need."""
    for dtype in specimen.kinds:
        yield from ((dtype, case) for case in specimen.cases(dtype, _ORDINARY))
    for dtype in dict.fromkeys([*specimen.kinds, *specimen.dtypes]):
        subject = Subject(specimen.operator, dtype, replace(PLAIN, max_elements=2**10))
        with suppress(NoCase):
            planned = islice(
                planned_cases(subject, 0), _PLANNED if dtype == specimen.kinds[0] else _PLANNED // 8
            )
            yield from (
                (dtype, case) for case in planned if all(t.values.size for t in case.tensors.values())
            )


def _differs(truth: Any, changed: Case, dtype: np.dtype) -> bool:
    try:
        other = truth_of(changed, dtype)
    except BrokenReference:  # the value does not fit this case, so it matters
        return True
    return other is not None and not _are_same(truth, other)


def _are_same(first: Truth, second: Truth) -> bool:
    return len(first.outputs) == len(second.outputs) and all(
        a.dtype == b.dtype
        and np.array_equal(a.value, b.value, equal_nan=True)
        and np.array_equal(np.isinf(a.allowance), np.isinf(b.allowance))
        for a, b in zip(first.outputs, second.outputs, strict=True)
    )
