"""From a result's error and slack, or from a declared tolerance, to what a kernel's output may be."""

from dataclasses import replace

import numpy as np

from opconform.dtypes import Array, compute_type, float_limits, from_parts, is_complex, is_float, part_type
from opconform.oracle.expected import Expected
from opconform.oracle.precision import Precision
from opconform.oracle.tracked import Tracked
from opconform.spec.fields import Tolerance


def expect(
    y: Tracked, precision: Precision, tolerance: Tolerance | None, steps: int, margin: float = 1
) -> Expected:
    """`steps` counts the operations that made it, copies aside. `margin` multiplies its error."""
    if y.is_complex:
        return _expect_complex(y, precision, tolerance, steps, margin)
    if not y.is_float:
        return Expected(y.value, np.zeros(y.shape) if y.slack is None else y.slack, y.dtype)
    limits, magnitude = float_limits(y.dtype), np.abs(y.value)
    if tolerance is None:
        allowance = _derived(y, magnitude, precision, margin)
    else:
        allowance = declared_allowance(y.value, y.dtype, tolerance)
    if y.slack is not None and y.dtype.itemsize == 1 and y.error is None:  # between two float8 values
        allowance = np.where(y.slack > 0, y.slack, allowance)
    elif y.slack is not None:
        # The value is the middle of an interval, whose ends are rounded too.
        rounding = (magnitude + 2 * margin * y.slack) * limits.eps + limits.smallest_subnormal
        allowance = allowance + np.where(y.slack > 0, y.slack + rounding, 0)
    is_widened = y.dtype.itemsize > precision.compute.itemsize  # a conversion may flush, as a copy may not
    if precision.flushes and (steps or is_widened):
        may_flush = magnitude < precision.smallest_normal + allowance
        allowance = np.where(may_flush, np.maximum(allowance, magnitude), allowance)
    if precision.may_regroup:  # any of its products may have underflowed
        allowance = np.maximum(allowance, precision.smallest_normal)
    if not y.is_tame:
        is_open = False if y.slack is None else np.isinf(y.slack)
        is_open = is_open | (np.isinf(allowance) & np.isfinite(magnitude))  # a slack that only just fits
        allowance = np.where(is_open, np.inf, np.where(np.isfinite(allowance), allowance, 0))
    if precision.is_finite_only:  # a float16 result can overflow while its compute type does not
        allowance = np.where(magnitude <= limits.largest, allowance, np.inf)

    # In a longer formula, the sign of a zero is an accident of how the reference was written.
    signs_zero = None
    if y.is_signed and steps <= 1:
        signs_zero = magnitude == 0 if y.slack is None else (magnitude == 0) & (y.slack == 0)
    return Expected(y.value, np.asarray(allowance), y.dtype, signs_zero)


def _expect_complex(
    y: Tracked, precision: Precision, tolerance: Tolerance | None, steps: int, margin: float
) -> Expected:
    parts = [replace(part, dtype=part_type(y.dtype)) for part in y.parts]
    re, im = (expect(part, precision, tolerance, steps, margin) for part in parts)
    allowance = from_parts(re.allowance, im.allowance)
    if tolerance is not None:
        declared = declared_allowance(y.value, y.dtype, tolerance)
        allowance = from_parts(np.fmax(re.allowance, declared.real), np.fmax(im.allowance, declared.imag))
    signs = [np.zeros(y.shape, bool) if part.signs_zero is None else part.signs_zero for part in (re, im)]
    return Expected(y.value, allowance, y.dtype, np.stack(signs))


def _derived(y: Tracked, magnitude: Array, precision: Precision, margin: float) -> Array:
    limits = float_limits(y.dtype)
    is_exact_sum = y.is_whole and y.terms
    if is_exact_sum or (y.error is None and not y.roundings):
        return _correctly_rounded(y.value, y.dtype)
    if y.roundings == 1:  # one IEEE operation, stored to nearest
        return magnitude * (precision.eps + limits.eps / 2) + limits.smallest_subnormal
    stored = magnitude * limits.eps + limits.smallest_subnormal
    return stored if y.error is None else stored + y.error * margin


def _correctly_rounded(value: Array, dtype: np.dtype) -> Array:
    """As near as the nearest value of the dtype; or, next to a tie, as rounding twice may leave it."""
    distance = np.abs(value.astype(dtype).astype(value.dtype) - value)
    wider = compute_type(dtype)
    first_rounding = 4 * np.finfo(value.dtype).eps if wider == dtype else float_limits(wider).eps
    return np.where((distance > 0) & (distance < np.inf), distance + np.abs(value) * first_rounding, 0)


def declared_allowance(value: Array, dtype: np.dtype, tolerance: Tolerance) -> Array:
    """No tolerance asks for more than correct rounding. A complex one is relative to the modulus."""
    if is_complex(dtype):
        re, im = (declared_allowance(part, part_type(dtype), tolerance) for part in (value.real, value.imag))
        is_exact = not (tolerance.ulp or tolerance.rtol or tolerance.atol)
        shared = 0 if is_exact else declared_allowance(np.abs(value), part_type(dtype), tolerance)
        return from_parts(np.maximum(re, shared), np.maximum(im, shared))
    if not is_float(dtype):
        return np.zeros(value.shape)
    limits = float_limits(dtype)
    with np.errstate(all="ignore"):
        allowance = _correctly_rounded(value, dtype)
        if tolerance.ulp:
            binade = np.where(value == 0, 0, np.ldexp(value.dtype.type(0.5), np.frexp(value)[1]))
            allowance = np.maximum(
                allowance, tolerance.ulp * limits.eps * np.maximum(binade, limits.smallest_normal)
            )
        if tolerance.rtol or tolerance.atol:
            stated = tolerance.atol + tolerance.rtol * np.abs(value)
            allowance = np.maximum(allowance, np.where(np.isfinite(value), stated, 0))
    return allowance
