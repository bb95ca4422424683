"""Measures the error and the input class of each wrong element of a violation."""

from dataclasses import dataclass, fields
from functools import reduce
from typing import Any

import numpy as np

from opconform.backend.input_classes import InputClass, classify_elements, classify_tensor
from opconform.cases.case import Case
from opconform.checks.bench import Bench
from opconform.checks.evidence import Evidence
from opconform.checks.finding import Violation
from opconform.checks.masks import project_mask
from opconform.dtypes import Array, float_limits, is_complex, is_inexact

MAX_SMALL_ERROR = 1 / 32
_LOW_PRECISION_EPS = 2.0**-6  # twice that of bfloat16


@dataclass(frozen=True)
class ElementErrors:
    """One entry for each wrong element. A violation of a whole call has one entry, without values."""

    indices: Array  # into the flattened output
    actual: Array
    expected: Array
    relative: Array  # to the output's scale; infinite where a NaN or an infinity is lost or made
    ratio: Array  # to the tolerance
    input_classes: Array  # InputClass bits

    def select(self, mask: Array) -> ElementErrors:
        return ElementErrors(*(getattr(self, each.name)[mask] for each in fields(self)))


@np.errstate(all="ignore")
def measure_errors(bench: Bench, case: Case, violation: Violation) -> ElementErrors:
    evidence, attribute_class = violation.evidence, _classify_attributes(case)
    if evidence is None:
        entry = 0, np.nan, np.nan, violation.relative_error, violation.error_ratio
        classes = np.uint8([classify_case(case) | attribute_class])
        return ElementErrors(*(np.array([value]) for value in entry), input_classes=classes)  # type: ignore[misc]
    indices, shape = np.flatnonzero(evidence.wrong), evidence.actual.shape
    if bench.is_pointwise:
        by_input = (classify_elements(tensor.values) for tensor in case.tensors.values())
        classes = _take(project_mask(np.asarray(reduce(np.bitwise_or, by_input)), shape), indices)
    else:
        classes = np.full(indices.size, classify_case(case), np.uint8)
    classes = classes | np.uint8(attribute_class)

    expected, tolerance = _take(evidence.expected.value, indices), _take(evidence.expected.allowance, indices)
    wide = expected.dtype if is_inexact(expected.dtype) else np.longdouble
    expected, actual = expected.astype(wide), _take(evidence.actual, indices).astype(wide)
    gap, ratio = _measure_gaps(actual, expected, tolerance)
    relative = gap / _get_scale(bench, case, evidence, _get_finite_magnitude(expected), tolerance)
    if is_inexact(evidence.actual.dtype):
        is_special = _is_special_result(expected, gap, evidence.actual.dtype)
        classes[is_special & (classes == 0)] = InputClass.RESULT
    return ElementErrors(indices, actual, expected, relative.astype(float), ratio.astype(float), classes)


def classify_case(case: Case) -> InputClass:
    return reduce(
        InputClass.__or__, (classify_tensor(t.values) for t in case.tensors.values()), InputClass(0)
    )


def _take(array: Any, indices: Array) -> Array:
    return np.asarray(array).reshape(-1)[indices]


def _get_finite_magnitude(values: Array) -> Array:
    return np.abs(np.nan_to_num(values, nan=0, posinf=0, neginf=0))


def _measure_gaps(actual: Array, expected: Array, tolerance: Array) -> tuple[Array, Array]:
    """Return the absolute errors, and their ratios to `tolerance`: for complex values, of the worse part."""
    gaps, ratios = [], []
    for part in (np.real, np.imag) if is_complex(actual.dtype) else (np.real,):
        a, b, limit = (
            part(actual),
            part(expected),
            part(tolerance) if np.iscomplexobj(tolerance) else tolerance,
        )
        is_exempt = (a == b) | (np.isnan(a) & np.isnan(b)) | np.isinf(limit)
        gap = np.abs(a - b)
        gap[np.isnan(gap)] = np.inf
        gap[is_exempt] = 0
        gaps.append(gap)
        ratios.append(gap / limit)
    ratio = reduce(np.fmax, ratios)
    return reduce(np.maximum, gaps), np.where(ratio > 1, ratio, np.inf)


def _get_scale(bench: Bench, case: Case, evidence: Evidence, magnitude: Array, tolerance: Array) -> Array:
    """Return the magnitude that each error is relative to: its element's, or the typical one if larger."""
    if bench.is_pointwise or not is_inexact(evidence.actual.dtype):
        typical: Any = 1
    else:
        magnitudes = _get_finite_magnitude(np.asarray(evidence.expected.value))
        magnitudes = np.where(magnitudes > float_limits(evidence.actual.dtype).largest, 0, magnitudes)
        peak = magnitudes.max()
        typical = peak * np.sqrt(np.mean((magnitudes / peak) ** 2)) if peak else 1
    scale = np.maximum(magnitude, typical)
    if not is_inexact(evidence.actual.dtype):
        return scale
    return np.fmax(scale, _estimate_cancellation(bench, case, evidence, _get_finite_magnitude(tolerance)))


def _estimate_cancellation(bench: Bench, case: Case, evidence: Evidence, tolerance: Array) -> Array:
    """Return the scale at which the error of a 16-bit evaluation of an ill-conditioned result is small.

    A derived tolerance is about eps times the number of terms times their magnitude, which gives the latter.
    """
    side, tensors = bench.side, [tensor.values for tensor in case.tensors.values()]
    floor = 2 * tolerance / MAX_SMALL_ERROR  # an error of twice the tolerance is always small
    floats = [values for values in tensors if is_inexact(values.dtype) and values.size]
    is_derived = not (side.accuracy.shortcuts or side.terms.tolerance or bench.operator.tolerance)
    if not floats or not is_derived or not bench.operator.reference:
        return floor
    term_count = 1.0
    if not bench.is_pointwise:
        term_count = max(max(values.size / evidence.actual.size, *values.shape, 1) for values in floats)
    eps = max(float_limits(values.dtype).eps for values in (evidence.actual, *floats))
    peak = max(_get_finite_magnitude(values.astype(complex)).max() for values in floats)
    amplified = tolerance * (_LOW_PRECISION_EPS / (eps * term_count) / MAX_SMALL_ERROR)
    if bench.is_pointwise:
        peak = min(peak, 64)
    capped = np.minimum(amplified, peak * term_count**0.5)
    return np.maximum(floor, capped)


def _is_special_result(expected: Array, gap: Array, dtype: np.dtype) -> Array:
    """Return where the expected value is non-finite, near overflow, subnormal or a signed zero."""
    limits = float_limits(dtype)
    magnitude = np.abs(expected)
    is_subnormal = np.maximum(magnitude / 2, gap) < limits.smallest_normal
    return ~(magnitude < limits.largest / 2) | is_subnormal | (gap == 0)


def _classify_attributes(case: Case) -> InputClass:
    """An attribute is degenerate if it is an empty tuple, or a zero or extreme value from a real range."""
    for name, value in case.attributes.items():
        attribute = case.operator.attributes[name]
        if not attribute.has_default or repr(value) == repr(attribute.default):
            continue
        is_continuous = type(value) is float and any(draw.range for draw in attribute.draws)
        if is_continuous and (not np.isfinite(value) or (value == 0 and attribute.default is not None)):
            return InputClass.ATTRIBUTE
        if isinstance(value, tuple) and not value:
            return InputClass.ATTRIBUTE
    return InputClass(0)
