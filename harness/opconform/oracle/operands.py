"""How values become Tracked, and what every rule does before and after its own arithmetic."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from opconform.dtypes import DTYPES, Array, is_complex, is_float
from opconform.oracle.complex.array import Complex
from opconform.oracle.precision import Precision
from opconform.oracle.trace import current
from opconform.oracle.tracked import Origin, Tracked

Doubt = tuple[Array | None, Array | None]  # an error and a slack
_FEW = 4096
_MASKING = -1e18
_CONSTANT, _FLOATS = Origin.CONSTANT, Origin.FLOATS  # an enum is slow to look into


def peak_of(magnitudes: Array) -> Any:
    """The largest, NaN if any is, and 0 if there are none. A reduction takes three times as long to start."""
    if 0 < magnitudes.size < _FEW and magnitudes.flags.c_contiguous:
        return magnitudes.item(magnitudes.argmax())
    return magnitudes.max(initial=0)


def given(values: Array) -> Tracked:
    """An input tensor."""
    if is_complex(values.dtype):
        return Complex(given(values.real), given(values.imag))
    if not is_float(values.dtype):
        return Tracked(values, values.dtype, Origin.INTEGERS)
    precision = current().precision
    value = values.astype(precision.wide)
    magnitude = np.abs(value)
    peak = peak_of(magnitude)
    is_tame = bool(peak <= precision.largest) and not np.count_nonzero(_flushable(magnitude, precision))
    if peak != peak:  # a signalling NaN would spoil even fmax
        value = np.where(np.isnan(value), np.copysign(np.nan, value), value)
    return Tracked(
        value, values.dtype, Origin.FLOATS, is_tame=is_tame, is_whole=_is_whole(value, peak, precision)
    )


def mark_nonfinite_unspecified(x: Tracked) -> Tracked:
    """Return `x` with its NaN and infinite elements unspecified, so that results that use them are too.

    `finite_only` applies this to inputs only: an infinity that a reference introduces, such as a mask or
    the initial value of a maximum, must not relax a result of finite inputs.
    """
    if isinstance(x, Complex):
        return Complex(*map(mark_nonfinite_unspecified, x.parts))
    return x if x.is_tame else replace(x, slack=opened(x.slack, ~np.isfinite(x.value)))


def track(item: Any) -> Tracked:
    """Anything that a reference may hand to NumPy."""
    if isinstance(item, Tracked):
        return item
    if isinstance(item, (list, tuple)) and any(isinstance(member, Tracked | list | tuple) for member in item):
        return np.stack([track(member) for member in item])  # type: ignore[return-value]
    values = np.asarray(item)
    if is_complex(values.dtype):
        return Complex(track(values.real), track(values.imag))
    if not is_float(values.dtype):
        return Tracked(values, values.dtype, Origin.CONSTANT)
    trace = current()
    constant = _rounded_constant(values, Origin.CONSTANT, trace.precision, trace.default_float)
    if np.count_nonzero(is_mask := (constant.value < _MASKING) & (constant.value > -np.inf)):
        trace.masks.add(constant.value[is_mask].flat[0])
    return constant


def as_float(item: Any) -> Tracked:
    if type(item) in (int, float) and item and item > _MASKING:  # the cache could not tell 0.0 from -0.0
        return _number(item, current().precision, current().default_float)
    tracked = item if isinstance(item, Tracked) else track(item)
    if tracked.is_float:
        return tracked
    origin = Origin.FLOATS if tracked.origin else Origin.CONSTANT
    result = _rounded_constant(tracked.value, origin, current().precision, current().default_float)
    if tracked.slack is None:
        return result
    slack = tracked.slack.astype(result.value.dtype)
    if tracked.dtype.kind == "b":  # unsure, so anywhere from 0 to 1
        result.value, slack = (
            np.where(slack > 0, 0.5, result.value),
            (slack > 0) * result.value.dtype.type(0.5),
        )
    return replace(result, slack=slack, is_whole=False, is_tame=bool(np.isfinite(slack).all()))


@lru_cache(maxsize=1024)
def _number(number: float, precision: Precision, dtype: np.dtype) -> Tracked:
    return _rounded_constant(np.asarray(number, np.longdouble), Origin.CONSTANT, precision, dtype)


def _rounded_constant(values: Array, origin: Origin, precision: Precision, dtype: np.dtype) -> Tracked:
    value = values.astype(precision.wide)
    magnitude = np.abs(value)
    peak = peak_of(magnitude)
    # A double that needs more bits than float32 has stands for a real number, which a kernel may round anew.
    is_held = values.astype(DTYPES["float32"] if is_float(values.dtype) else precision.compute) == value
    error = None if is_held.all() else np.where(is_held | np.isnan(value), 0, magnitude * precision.eps / 2)
    return Tracked(
        value,
        dtype,
        origin,
        error,
        is_weak=True,
        is_tame=bool(peak <= precision.largest),
        is_whole=_is_whole(value, peak, precision),
        roundings=0 if error is None else 2,
    )


def _is_whole(value: Array, peak: Any, precision: Precision) -> bool:
    is_likely = peak <= precision.whole_limit and (not value.size or value.flat[0] % 1 == 0)
    return bool(is_likely and (value == np.rint(value)).all())


def _flushable(magnitude: Array, precision: Precision) -> Array:
    return (magnitude < precision.smallest_normal * precision.flushes) & (magnitude > 0)


def doubt(x: Tracked, meets: Sequence[Tracked] = ()) -> Doubt:
    """The error and slack of an operand as an operation takes it in."""
    if isinstance(x, Complex):
        (error, slack), (other_error, other_slack) = doubt(x.re, meets), doubt(x.im, meets)
        return in_quadrature(error, other_error), plus(slack, other_slack)
    error, slack = x.error, x.slack
    if not x.is_float:
        return None, slack
    if x.is_tame and not x.is_weak:
        return error, slack
    precision = current().precision
    if x.is_weak and precision.storage_eps and not x.is_whole and any(not other.is_weak for other in meets):
        # A constant is worked out in float32, and rounded to 16 bits where it meets a tensor.
        is_lost = (x.value.astype(precision.narrowest) != x.value) & np.isfinite(x.value)
        error = plus(error, np.where(is_lost, np.abs(x.value) * precision.storage_eps / 2, 0))
    if not x.is_tame:
        magnitude = np.abs(x.value)
        is_open = (magnitude < np.inf) & (plus(magnitude, error) > precision.largest)
        for mask in current().masks:  # it absorbs any score, and exp makes 0 of it even if it overflows
            is_open = is_open & (x.value != mask)
        if np.count_nonzero(may_flush := _flushable(magnitude, precision)):
            slack = plus(slack, np.where(may_flush, magnitude, 0))
        slack = opened(slack, is_open)
    return error, slack


def slack_of_a_pick(value: Array, slack: Array | None) -> Array | None:
    """Flushed subnormals all compare equal, so one of the other sign may be picked in a subnormal's place."""
    precision = current().precision
    if slack is None or not precision.flushes:
        return slack
    is_subnormal = np.abs(value) < precision.smallest_normal
    return slack + np.where(is_subnormal, np.minimum(slack, precision.smallest_normal), 0)


def plus(a: Any, b: Any) -> Any:
    """A sum in which None is zero."""
    return b if a is None else a if b is None else a + b


def in_quadrature(a: Any, b: Any) -> Any:
    """How independent rounding errors combine. A type wider than the kernel's has room for their squares."""
    if a is None or b is None:
        return plus(a, b)
    return np.sqrt(a * a + b * b) if current().precision.is_wider else np.hypot(a, b)


def radius(x: Tracked, meets: Sequence[Tracked] = ()) -> Array | None:
    return plus(*doubt(x, meets))


def result_of(
    operands: Sequence[Tracked], value: Any, error: Any = None, slack: Any = None, **facts: Any
) -> Tracked:
    """A result, with what it inherits from its operands. Facts about it override those."""
    value = np.asarray(value)
    if value.dtype.kind == "c":
        parts = [part for operand in operands for part in operand.parts]
        return Complex(*(result_of(parts, part, error, slack, **facts) for part in (value.real, value.imag)))
    trace = current()
    trace.spend(value.size)
    slack = _spread(slack, value) if slack is not None and np.count_nonzero(slack) else None
    if value.dtype.kind != "f":
        origin = max([operand.origin for operand in operands])
        return Tracked(value, value.dtype, origin, None, None if slack is None else slack.astype(float))
    error = None if error is None else _spread(error, value)
    result = Tracked(value, trace.default_float, _CONSTANT, error, slack, is_weak=True, is_whole=True)
    strong = set()
    for operand in operands:
        result.origin = _FLOATS if operand.origin else result.origin
        result.is_tame &= operand.is_tame
        result.is_signed &= operand.is_signed
        result.is_whole &= operand.is_whole
        result.roundings = max(result.roundings, operand.roundings)
        if not operand.is_weak and operand.is_float:
            strong.add(operand.parts[0].dtype)
    if len(strong) > 1:  # a rounding to the narrower type is not the final one
        result.is_weak, result.dtype, result.roundings = False, _promoted(strong), 2 * bool(result.roundings)
    elif strong:
        result.is_weak, result.dtype = False, strong.pop()
    for name, fact in facts.items():
        setattr(result, name, fact)
    return result


def _spread(doubts: Any, value: Array) -> Array:
    return np.asarray(doubts) if doubts.shape == value.shape else np.broadcast_to(doubts, value.shape)


def _promoted(dtypes: set[np.dtype]) -> np.dtype:
    if len(wider := {dtype for dtype in dtypes if dtype.itemsize > 1}) == 1:  # float8 gives way
        return wider.pop()
    return DTYPES["float64" if DTYPES["float64"] in dtypes else "float32"]


def computed(
    operands: Sequence[Tracked], value: Any, own: Any, carried: Any, slack: Any, **facts: Any
) -> Tracked:
    """A float result with its own rounding error and that carried from its operands.

    An error or slack that is not finite leaves the element open. A value that is not finite has no error.
    """
    error, precision = in_quadrature(own, carried), current().precision
    peak = peak_of(plus(plus(np.abs(value), error), slack))
    is_tame = bool(peak <= precision.largest)
    if not is_tame:
        is_open = ~np.isfinite(plus(plus(carried, slack), np.zeros(np.shape(value))))
        if error is not None:
            is_open = is_open | (~np.isfinite(error) & (np.abs(value) <= precision.largest))
            error = np.where(np.isfinite(error) & np.isfinite(value), error, 0)
        slack = np.where(is_open, np.inf, plus(slack, 0))
    facts["is_whole"] = facts.get("is_whole", False) and bool(peak <= precision.whole_limit)
    return result_of(operands, value, error, slack, is_tame=is_tame, **facts)


def opened(slack: Any, where: Any) -> Any:
    """A slack that leaves these elements open too."""
    return plus(slack, np.where(where, np.inf, 0)) if np.count_nonzero(where) else slack


def open_made_nan(slack: Any, value: Array, had_nan: Any, had_infinity: Any) -> Any:
    is_made = np.isnan(value) & ~had_nan & had_infinity
    trace = current()
    trace.has_made_nan |= bool(np.count_nonzero(is_made))
    return opened(slack, is_made) if trace.opens_made_nan else slack
