"""Changes of dtype. A cast to a narrower float is a rounding that the kernel may make."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform.dtypes import Array, compute_type, float_limits, integer_limits, is_complex, is_float
from opconform.oracle.operands import as_float, opened, plus, result_of, track
from opconform.oracle.rules.branches import as_bool
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import COMPLEX_RULES, Tracked, rule


@rule("astype", copies=True)
def astype(item: Any, dtype: Any, copy: bool = True) -> Tracked:
    x, target, trace = track(item), np.dtype(dtype), current()
    if x.is_complex or is_complex(target):
        return COMPLEX_RULES["astype"](x, target)
    if not copy and not x.is_weak and x.dtype == target:
        return x
    is_widening = x.is_float and is_float(target) and holds_all_of(target, x.dtype)
    if not x.is_weak and (x.dtype == target or is_widening):
        return widened(x, target)
    trace.steps += trace.depth == 1
    if target.kind == "b":
        return as_bool(x)
    return _to_float(as_float(x), target, not x.roundings) if is_float(target) else _to_integer(x, target)


def holds_all_of(wider: np.dtype, narrower: np.dtype) -> bool:
    """Of two floats of one size, each has either the range or the digits."""
    return wider == narrower or wider.itemsize > narrower.itemsize


def widened(x: Tracked, target: np.dtype) -> Tracked:
    """A rounding to the narrower type is then no longer the final one, but an intermediate's."""
    if x.dtype == target or x.roundings != 1:
        return replace(x, dtype=target, is_weak=False)
    stored = x.value.astype(x.dtype).astype(x.value.dtype)
    value = np.where(np.isfinite(stored), stored, x.value)
    return replace(x, value=value, dtype=target, is_weak=False, roundings=2)


def _to_float(x: Tracked, target: np.dtype, is_first_rounding: bool) -> Tracked:
    trace = current()
    if target.itemsize > 8:  # the reference's own care, which says nothing of the kernel
        return replace(x)
    if compute_type(target).itemsize < trace.precision.compute.itemsize:
        trace.narrow_casts.append(compute_type(target))
    is_finite = np.isfinite(x.value)
    if target.itemsize == 1:
        return _to_float8(x, target).record([x], lambda cotangent, *_: [cotangent])
    if x.error is None and ((x.value.astype(target) == x.value) | ~is_finite).all():
        return replace(x, dtype=target, is_weak=False)

    limits, magnitude, reach = float_limits(target), np.abs(x.value), plus(plus(x.error, x.slack), 0)
    rounding = magnitude * (limits.eps / 2) + np.minimum(magnitude, limits.smallest_subnormal)
    # Past the target's range it stays past every range, so that nothing judges what is made of it.
    is_past = is_finite & (magnitude - reach > x.value.dtype.type(limits.largest) * (1 + limits.eps / 2))
    # A constant there, such as a mask's -1e9 in float16, is meant as an infinity.
    beyond = trace.precision.widest_finite if x.origin else np.inf
    value = np.where(is_past, np.copysign(beyond, x.value), x.value)
    error = np.where(is_finite & ~is_past, plus(x.error, rounding), 0)
    may_pass = (magnitude + reach if x.origin else magnitude) > limits.largest
    slack = opened(x.slack, is_finite & ~is_past & may_pass)
    result = result_of([x], value, error, slack, is_whole=False, is_tame=False, is_weak=False)

    def backward(cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
        """The gradient passes through the narrow type too."""
        return [cotangent.times(replace(as_float(1.0), error=np.asarray(limits.eps), is_whole=False))]

    return replace(result, dtype=target, roundings=1 if is_first_rounding else 2).record([x], backward)


def _to_float8(x: Tracked, target: np.dtype) -> Tracked:
    """Its steps are so coarse that the cast is a branch: to the nearest value, or near a tie to either."""
    limits, precision = float_limits(target), current().precision

    def nearest(values: Array) -> Array:
        binade = np.maximum(np.ldexp(values.dtype.type(0.5), np.frexp(values)[1]), limits.smallest_normal)
        return np.rint(values / (binade * limits.eps)) * (binade * limits.eps)

    # A kernel may round to float32 first.
    twice = np.nan_to_num(np.abs(x.value.astype(np.float32) - x.value), posinf=0)
    reach = plus(plus(x.error, x.slack), twice)
    low, high = (nearest(np.where(reach > 0, x.value + step, x.value)) for step in (-reach, reach))
    is_past = (low > limits.largest) | (high < -limits.largest)
    is_sure = is_past | (low == high) | np.isnan(x.value)
    value = np.where(is_sure, low, (low + high) / 2)
    value = np.where(is_past & np.isfinite(x.value), np.copysign(precision.widest_finite, x.value), value)
    is_in_range = np.maximum(-low, high) <= limits.largest
    slack = opened(np.where(~is_sure & is_in_range, (high - low) / 2, 0), ~is_sure & ~is_in_range)
    slack = opened(slack, np.isinf(reach) | (np.isinf(x.value) & (not limits.has_infinity)))
    facts = {"is_whole": False, "is_tame": False, "is_weak": False, "roundings": 0}
    return replace(
        result_of([x], np.where(np.isinf(slack), x.value, value), None, slack, **facts), dtype=target
    )


def _to_integer(x: Tracked, target: np.dtype) -> Tracked:
    """Truncates. What the target cannot hold is open."""
    low, high = integer_limits(target)
    if not x.is_float:
        is_lost = x.dtype.kind != "b" and (x.value < low) | (x.value > high)
        return result_of([x], x.value.astype(target), slack=opened(x.slack, is_lost))
    whole: Any = np.trunc(x.detached())
    reach = plus(whole.error, whole.slack)
    fits = (whole.value - plus(reach, 0) >= low) & (whole.value + plus(reach, 0) < float(high + 1))
    return result_of([x], np.where(fits, whole.value, 0).astype(target), slack=opened(reach, ~fits))
