"""The gradient by central differences of the backend's own forward pass, for a spec with no reference."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.backend.call import Tensor, each, members
from opconform.cases.case import Case
from opconform.dtypes import Array, float_limits, from_parts, is_complex, is_inexact
from opconform.oracle.expected import Expected
from opconform.oracle.gradients import GradientTruth
from opconform.oracle.trace import Unjudgeable
from opconform.spec.fields import Tolerance

_PROBES = 6  # elements of each input, the first and the last among them
_MOST_ELEMENTS, _LARGEST_VALUE = 5000, 32
Part = Callable[[Any], Array]  # a view of the real numbers that are moved
Forward = Callable[[Case], list[Array]]


def by_differences(case: Case, dy: Any, forward: Forward, tolerance: Tolerance) -> GradientTruth:
    floats = [tensor.values for tensor in case.tensors.values() if is_inexact(tensor.values.dtype)]
    if case.elements > _MOST_ELEMENTS or not all(
        (np.abs(v.astype(complex)) <= _LARGEST_VALUE).all() for v in floats
    ):
        raise Unjudgeable("differences need a small case of ordinary values")
    weights = [
        None if g is None else g.values.astype(complex).conj()
        for g in (dy if isinstance(dy, tuple) else [dy])
    ]

    def weighted(changed: Case) -> Array:
        pairs = zip(forward(changed), weights, strict=True)
        return np.concatenate([(y.astype(complex) * w).real.ravel() for y, w in pairs if w is not None])

    gradients = {}
    with np.errstate(all="ignore"):
        for name in case.operator.gradient.inputs:
            for label, tensor in members(name, case.inputs[name]):
                dtype, probe = tensor.values.dtype, partial(_probe, case, name, tensor, weighted, tolerance)
                if is_complex(dtype):
                    re, im = probe(np.real), probe(np.imag)
                    value, allowance = from_parts(re.value, im.value), from_parts(re.allowance, im.allowance)
                    gradients[label] = Expected(value, allowance, dtype)
                elif is_inexact(dtype):
                    gradients[label] = probe(np.asarray)
    return GradientTruth(gradients)


def _moved(case: Case, name: str, tensor: Tensor, part: Part, position: int, value: Any) -> Case:
    values = tensor.values.copy()
    part(values).flat[position] = value
    argument = each(lambda member: Tensor(values) if member is tensor else member, case.inputs[name])
    return replace(case, inputs=case.inputs | {name: argument})


def _probe(
    case: Case, name: str, tensor: Tensor, weighted: Callable[[Case], Array], tolerance: Tolerance, part: Part
) -> Expected:
    x, settings = part(tensor.values), case.operator.gradient
    eps = float_limits(x.dtype).eps
    bounds = case.operator.inputs[name].range.get(tensor.values.dtype.name)
    low, high = (bounds.low(case.scope()), bounds.high(case.scope())) if bounds else (-np.inf, np.inf)
    value, allowance = np.zeros(x.shape), np.full(x.shape, np.inf)
    centre = weighted(case)

    for position in np.unique(np.linspace(0, x.size - 1, min(x.size, _PROBES)).astype(int)):
        here = float(x.flat[position])
        step = settings.step or eps ** (1 / 3) * max(abs(here), 1)
        points = (here + step * np.array([-2, -1, 1, 2])).astype(x.dtype)
        moves = points.astype(float) - here
        if not (low <= here + moves[0] < here + moves[1] < here < here + moves[2] < here + moves[3] <= high):
            continue
        changes = [weighted(_moved(case, name, tensor, part, position, point)) - centre for point in points]
        far_left, left, right, far_right = (change.sum() for change in changes)
        slope = (right - left) / (moves[2] - moves[1])
        bend = abs(right / moves[2] - left / moves[1])
        drift = abs((far_right - far_left) / (moves[3] - moves[0]) - slope)
        # The forward pass's rounding: in full where an output moved, and at random in those that may have.
        errors = (np.abs(centre) + 1) * eps * max(2, tolerance.ulp)
        has_moved = (changes[1] != 0) | (changes[2] != 0)
        noise = (errors[has_moved].sum() + np.linalg.norm(errors)) / min(moves[2], -moves[1])
        # Where the estimates disagree, there is a kink or a pole within the step, and no verdict.
        if bend <= abs(slope) / 2 + noise and drift <= abs(slope) / 10 + noise:
            threshold = settings.threshold or max(eps**0.5, 1e-6)
            value.flat[position] = slope
            allowance.flat[position] = threshold * max(abs(slope), 1) + noise + bend / 2 + 2 * drift
    return Expected(value, allowance, x.dtype)
