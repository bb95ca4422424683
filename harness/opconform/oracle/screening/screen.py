"""Passes the elements that are sure to be within their allowance, at a fraction of the oracle's cost.

It fails none: what it leaves in doubt is for the oracle.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import frexp, inf
from typing import Any, NamedTuple

import numpy as np

from opconform.backend.call import Call, members
from opconform.dtypes import Array, float_limits, is_complex, is_float
from opconform.oracle.precision import Accuracy
from opconform.oracle.screening import lean_sums  # noqa: F401
from opconform.oracle.screening.lean import Lean
from opconform.oracle.trace import current
from opconform.oracle.truth import BrokenReference, Truth, tracing
from opconform.spec.fields import Tolerance

_SHAVED = 1 - 2**-8  # for the screen's own rounding
_FAR = 64  # units in the last place


class Look(NamedTuple):
    """At one output."""

    value: Array  # the true one
    doubtful: Array | None  # None if every element passes
    most_ulp: float = inf  # no error is larger


@dataclass(frozen=True)
class Screen:
    dtype: np.dtype
    accuracy: Accuracy
    narrowest: np.dtype

    @classmethod
    def of(cls, sample: Call, truth: Truth, dtype: np.dtype, accuracy: Accuracy) -> Screen | None:
        """For calls like the sample, if it can follow the reference, and agrees with the truth."""
        types = [y.dtype for y in truth.outputs]
        screen = cls(dtype, accuracy.restrict_to_outputs(types), truth.narrowest)
        inputs = [tensor.values.dtype for tensor in sample.tensors.values()]
        if any(map(is_complex, types + inputs)) or any(is_float(t) and t.itemsize == 1 for t in types):
            return None
        looks = screen.look(sample, [np.zeros(y.value.shape, y.dtype) for y in truth.outputs])
        with np.errstate(all="ignore"):
            agrees = looks and all(
                y.compare(look.value.astype(y.dtype)).wrong is None
                for y, look in zip(truth.outputs, looks, strict=True)
            )
        return screen if agrees else None

    def look(self, call: Call, outputs: Sequence[Array], **limits: float) -> list[Look] | None:
        """None if it cannot tell. The outputs' dtypes must be right, and `limits` are those of a Trace."""
        tolerance = self.accuracy.tolerance or call.operator.tolerance.get(self.dtype.name)
        with suppress(BrokenReference), tracing(self.dtype, self.narrowest, self.accuracy, **limits):
            results = _follow(call)
            if len(results) == len(outputs) and all(map(_fits, results, outputs, strict=True)):
                return [_look(y, actual, tolerance) for y, actual in zip(results, outputs, strict=True)]
        return None

    def value(self, call: Call, place: int, **limits: float) -> Array | None:
        """The true values of one output."""
        with suppress(BrokenReference), tracing(self.dtype, self.narrowest, self.accuracy, **limits):
            return _follow(call)[place].value
        return None


def _follow(call: Call) -> list[Any]:
    operator, wide = call.operator, current().precision.wide.type
    assert operator.reference
    scope = call.scope(lambda tensor: Lean.given(tensor.values))
    scope |= {name: wide(scope[name]) for name in operator.attributes if type(scope[name]) is float}
    return [y for _, y in members("", operator.reference(scope))]


def _fits(y: Any, actual: Array) -> bool:
    if not isinstance(y, Lean) or y.shape != actual.shape or not actual.size:
        return False
    return y.is_float if is_float(actual.dtype) else y.value.dtype == actual.dtype


def _look(y: Lean, actual: Array, tolerance: Tolerance | None) -> Look:
    """Each test is for what the ones before leave. Rounding to 16 bits is slow, so there it comes late."""
    if not actual.ndim:
        look = _look(y[None], actual[None], tolerance)
        return Look(y.value, None if look.doubtful is None else np.array(True), look.most_ulp)
    value, dtype = y.value, actual.dtype
    if not y.is_float:
        return Look(value, _if_any(_differ(actual, value)))
    room, rounded = _room(y, dtype, tolerance), None
    if dtype.itemsize > 2:
        rounded = value.astype(dtype)
        most_ulp = _most_ulp(actual, rounded)
        if most_ulp == 0.5 or most_ulp * float_limits(dtype).eps < room:
            return Look(value, None, most_ulp)
    passes: Any = np.False_
    if room:  # these tests pass no infinity or NaN, and no zero whose sign may matter
        gap = actual.astype(value.dtype)
        gap -= value
        gap = np.abs(gap, out=gap)
        gap *= 1 / room
        passes = gap < (size := np.abs(value))
        if y.floor and not tolerance and not passes.all():
            gap *= room / _SHAVED
            passes |= (gap < y.floor()) & (size > 0) & (size <= float_limits(dtype).largest)
    if not passes.all():
        rounded = value.astype(np.float32).astype(dtype) if rounded is None else rounded
        passes = passes | ~_differ(actual, rounded)
    if not passes.all():
        passes |= np.isnan(actual) & np.isnan(value)
    return Look(value, _if_any(~passes))


def _if_any(mask: Array) -> Array | None:
    return mask if mask.any() else None


def _differ(a: Array, b: Array) -> Array:
    return a.view(f"u{a.itemsize}") != b.view(f"u{a.itemsize}")


def _most_ulp(actual: Array, rounded: Array) -> float:
    """A bound for a whole block, from how many floats lie between each result and the right one."""
    steps = actual.view(f"i{actual.itemsize}") - rounded.view(f"i{actual.itemsize}")
    if not (distance := max(int(steps.max()), -int(steps.min()))):
        return 0.5
    if distance > _FAR:
        return (
            0.5 if np.isnan(rounded.flat[0]) and np.isnan(rounded).all() and np.isnan(actual).all() else inf
        )
    size, limits = np.abs(rounded), float_limits(actual.dtype)
    least, most = (
        float(size.min()) / (1 + 2 * _FAR * limits.eps),
        float(size.max()) * (1 + 2 * _FAR * limits.eps),
    )
    if not limits.smallest_normal <= least <= most <= limits.largest:
        return inf
    step = 1 if frexp(least)[1] == frexp(most)[1] else 2  # past a power of two, steps double
    return distance * step + 0.5


def _room(y: Lean, dtype: np.dtype, tolerance: Tolerance | None) -> float:
    """A relative error that the allowance is sure to admit."""
    eps = float_limits(dtype).eps
    if tolerance is not None:
        return min(max(tolerance.rtol, tolerance.ulp * eps / 2), 1) * _SHAVED
    return min(eps + y.share, 1) * _SHAVED if y.roundings == 2 else 0.0
