"""The arithmetic that an honest kernel is assumed to have."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from opconform.backend.profile import Shortcut
from opconform.dtypes import Array, compute_type, float_limits, is_inexact
from opconform.spec.fields import Tolerance

_TF32_EPS = 2.0**-10
_SIXTEEN_BIT_FLAGS: frozenset[Shortcut] = frozenset({"narrow_accumulator", "narrow_range"})
_DOUBLE_HOLDS_SQUARES = 1e120  # of values up to this, and of their errors


@dataclass(frozen=True)
class Accuracy:
    """What the run and the backend's profile allow."""

    is_strict: bool = False
    shortcuts: frozenset[Shortcut] = frozenset()
    tolerance: Tolerance | None = None  # the profile's, which overrides the spec's
    max_elements: int | None = None  # bounds the reference's work
    may_regroup: bool = False  # the kernel has a formula of its own, and so other intermediates

    def restrict_to_outputs(self, dtypes: Iterable[np.dtype]) -> Accuracy:
        """Drop the flags for 16-bit arithmetic if every float output is wider; otherwise return `self`.

        `sum(x, dtype=float32)` is a float32 sum even if `x` is float16.
        """
        if self.shortcuts.isdisjoint(_SIXTEEN_BIT_FLAGS):
            return self
        is_wider = min((dtype.itemsize for dtype in dtypes if is_inexact(dtype)), default=0) > 2
        return replace(self, shortcuts=self.shortcuts - _SIXTEEN_BIT_FLAGS) if is_wider else self


class Precision:
    """The constants of the error rules, for an operator whose narrowest float is `narrowest`."""

    def __init__(
        self, narrowest: np.dtype, is_strict: bool, shortcuts: frozenset[Shortcut], may_regroup: bool
    ):
        self.narrowest = narrowest
        self.compute = compute_type(narrowest)
        limits, narrow_eps = float_limits(self.compute), float_limits(narrowest).eps
        self.is_lenient = not is_strict
        self.largest, self.smallest_normal = limits.largest, limits.smallest_normal
        # Production kernels round intermediates to 16 bits; their accumulators and range stay float32.
        self.storage_eps = narrow_eps if self.is_lenient and narrowest != self.compute else 0.0
        self.flushes = self.is_lenient or "flush_subnormals" in shortcuts
        if "narrow_range" in shortcuts and narrowest == np.float16:
            self.largest = float_limits(narrowest).largest
        self.may_regroup = may_regroup
        if may_regroup:
            # It multiplies values that the reference never does. Within these bounds, that stays in range.
            self.largest = min(self.largest**0.5, _DOUBLE_HOLDS_SQUARES)
            least = 1 / min(limits.largest**0.5, _DOUBLE_HOLDS_SQUARES)
            self.smallest_normal, self.flushes = max(least, self.smallest_normal), True
        self.underflow = self.smallest_normal if self.flushes else limits.smallest_subnormal
        self.accumulator_underflow = self.underflow
        if "flush_subnormals" in shortcuts:  # those of float16 too, which are normal in its compute type
            self.smallest_normal = max(self.smallest_normal, float_limits(narrowest).smallest_normal)
            self.underflow = self.smallest_normal
            if "narrow_accumulator" in shortcuts:  # otherwise partial sums are in the compute type
                self.accumulator_underflow = self.underflow
        self.is_finite_only = "finite_only" in shortcuts
        # For float64 the truth is wider where the platform allows, so that NumPy is not compared with itself.
        # A regrouped formula is no such risk, and doubling its allowance is several times quicker.
        is_extended = self.compute == np.float64 and not may_regroup
        self.wide: np.dtype[Any] = np.dtype(np.longdouble if is_extended else np.float64)
        self.is_wider = bool(np.finfo(self.wide).eps < limits.eps)
        self.eps = limits.eps * (1 if self.is_wider else 2)
        self.accumulator_eps = max(self.eps, narrow_eps) if "narrow_accumulator" in shortcuts else self.eps
        is_narrow = "narrow_accumulator" in shortcuts
        self.largest_total = min(self.largest, float_limits(narrowest).largest) if is_narrow else self.largest
        # TF32 cuts both factors to 11 bits, by truncation on some hardware.
        self.product_eps = 2 * _TF32_EPS if "tf32" in shortcuts and narrowest == np.float32 else self.eps
        # Integers up to here are exact in every type that a kernel may hold them in.
        self.whole_limit = 2 / max(self.accumulator_eps, self.storage_eps)
        self.max_exact_factor = min(self.whole_limit, 2 / self.product_eps)  # of a matrix product

    @cached_property
    def widest_finite(self) -> Array:
        return np.asarray(np.finfo(self.wide).max)

    def rounding(self, magnitude: Array, ulps: float) -> Array:
        """The error of one operation whose result has this magnitude."""
        error = magnitude * (ulps * self.eps + self.storage_eps)
        if not np.count_nonzero(is_tiny := magnitude < self.smallest_normal):
            return error
        lost = magnitude if self.flushes else np.minimum(magnitude, self.wide.type(self.underflow) * ulps)
        # No less than this, or its square would underflow in the oracle's own arithmetic.
        lost = np.maximum(lost, (magnitude > 0) * (self.wide.type(self.underflow) * 2.0**-100))
        return np.where(is_tiny, error + lost, error)


precision_for = cache(Precision)
