"""The gradient, derived or hand-written, agrees with central differences of the reference in float64."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.case import Case
from opconform.cases.matrices import HERMITIAN, adjoint
from opconform.cases.upstream import draw_dy
from opconform.checks.messages import show_inputs
from opconform.dtypes import Array, is_complex, is_inexact
from opconform.errors import describe
from opconform.lint.specimen import STRICT, Specimen, rounded, truth_of, widest, with_values
from opconform.oracle.expected import Expected
from opconform.oracle.gradients import find_gradients
from opconform.oracle.matched import matched_gradients, where_defined
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth
from opconform.spec.document import Mistake

_DERIVED_CASES, _WRITTEN_CASES = 6, 40
_STEPS = (2.0**-20, 2.0**-25)  # a disagreement must show at both
_RELATIVE = 1e-4


def findings(specimen: Specimen) -> Iterator[Mistake]:
    operator = specimen.operator
    if not operator.reference or not operator.gradient.inputs or operator.random:
        return
    random = np.random.default_rng(0)
    for dtype in [dtype for dtype in specimen.kinds if is_inexact(dtype)] or specimen.kinds[:1]:
        for case in specimen.cases(dtype, _WRITTEN_CASES if operator.gradient.reference else _DERIVED_CASES):
            wide = with_values(
                case, {n: t.values.astype(widest(t.values.dtype)) for n, t in case.tensors.items()}
            )
            try:
                with suppress(Unjudgeable):
                    if problem := _disagreement(wide, widest(dtype), random):
                        yield ("gradient",), f"{problem}, {show_inputs(case)}"
                        return
            except BrokenReference as error:
                yield ("gradient",), str(error)
                return


@dataclass(frozen=True)
class _Point:
    """A case, and the sum of its outputs weighted by dy, whose slope the gradient is."""

    case: Case
    dtype: np.dtype
    truth: Truth
    dy: list[Any]

    def change(self, label: str, move: Array) -> tuple[float, float]:
        """Of that sum, and how much of it rounding could explain."""
        moved = None
        with suppress(BrokenReference):  # the move may have left what the spec calls valid
            moved = truth_of(
                with_values(self.case, {label: self.case.tensors[label].values + move}), self.dtype
            )
        if not moved or [y.value.shape for y in moved.outputs] != [y.value.shape for y in self.truth.outputs]:
            return np.nan, np.inf
        change = noise = 0.0
        for before, after, g in zip(self.truth.outputs, moved.outputs, self.dy, strict=True):
            if g is not None:
                weights = g.values.astype(widest(g.values.dtype))
                has_moved = (after.value != before.value) & np.isfinite(before.value)
                change += float(
                    np.sum((np.conj(weights) * (after.value - before.value)).real, where=has_moved)
                )
                room = np.abs(before.allowance) + np.abs(after.allowance) + np.abs(before.value) * 2.0**-52
                noise += float(np.sum(np.abs(weights) * room, where=has_moved))
        return change, noise


def _disagreement(case: Case, dtype: np.dtype, random: np.random.Generator) -> str | None:
    if not (truth := truth_of(case, dtype)):
        return None
    drawn = draw_dy(case, [(y.value.shape, y.dtype) for y in truth.outputs])
    try:
        dy = where_defined(case, drawn)
    except Exception as error:
        return f"its dy_where gives no mask for each output: {describe(error)}"
    if not any(dy):
        return None
    upstream = tuple(dy) if truth.is_tuple else dy[0]
    if case.operator.matched_reference:
        found = matched_gradients(case, list(map(rounded, truth.outputs)), upstream, truth, dtype, STRICT)
    else:
        found = find_gradients(case, upstream, dtype, truth.narrowest, STRICT)
    point = _Point(case, dtype, truth, dy)
    problems = (_along_a_line(point, label, g, random) for label, g in found.gradients.items())
    return next(filter(None, problems), None)


def _along_a_line(point: _Point, label: str, gradient: Expected, random: np.random.Generator) -> str | None:
    x = point.case.tensors[label].values
    direction = random.normal(size=x.shape) + (1j * random.normal(size=x.shape) if is_complex(x.dtype) else 0)
    direction = np.where(np.isfinite(gradient.allowance), direction * np.abs(x), 0)
    if point.case.operator.inputs[label.partition("[")[0]].matrix in HERMITIAN:
        direction = direction + adjoint(direction)
    terms = np.where(direction == 0, 0, (np.conj(gradient.value) * direction).real)
    stated = float(terms.sum())
    room = np.sum(np.abs(gradient.allowance * direction), where=direction != 0) + _RELATIVE * np.linalg.norm(
        terms.astype(float).ravel()
    )
    slopes = []
    for step in _STEPS:
        (right, noise), (left, more_noise) = (point.change(label, direction * move) for move in (step, -step))
        slope, bend = (right - left) / (2 * step), abs(right + left) / step  # it bends at a kink or a jump
        if not abs(slope - stated) > room + bend + (noise + more_noise) / step:
            return None
        slopes.append(slope)
    if np.ptp(slopes) > abs(slope - stated) / 4:  # they tell of the step, and not of the function
        return None
    return (
        f"it disagrees with finite differences of the reference: along a random direction in {label}, "
        f"it gives the slope {stated:.6g}, and they give {slope:.6g}"
    )
