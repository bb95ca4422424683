"""What one output may be, and how an actual one compares."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from opconform.cases.periods import PERIOD, departures, repeated
from opconform.dtypes import Array, Shape, compute_type, float_limits, is_complex, is_float, part_type, show

_ORDINARY = 1e6


class Comparison(NamedTuple):
    wrong: Array | None  # None if every element conforms
    worst: float  # the largest error, as a share of its allowance
    judged: int
    unjudged: int  # with an allowance of a quarter of their value or more
    is_telling: bool  # some ordinary value had to be right; zeros, NaN and extremes alone prove little


@dataclass(eq=False)
class Expected:
    value: Array
    allowance: Array  # infinite where any answer is right; if complex, one for each part
    dtype: np.dtype
    signs_zero: Array | None = None  # where a zero must have the value's sign; if complex, a stack of two
    period: Expected | None = None  # its first elements, if the rest repeat them

    @np.errstate(all="ignore")
    def compare(self, actual: Array) -> Comparison:
        """The shape and dtype must already be right."""
        if self.period and (quick := self._compare_by_period(self.period, actual.reshape(-1))):
            return quick
        if self.dtype.kind in "biu":
            return self._compare_integers(actual)
        if self.dtype.kind == "c":
            return self._compare_complex(actual)
        wrong, worst = self._faults(actual)
        return Comparison(wrong, worst, *self._coverage(self.allowance))

    def part(self, places: slice | Array, shape: Shape) -> Expected:
        """Of a vector."""
        signs = self.signs_zero
        signs = None if signs is None else signs[..., places].reshape(signs.shape[:-1] + shape)
        return Expected(
            self.value[places].reshape(shape), self.allowance[places].reshape(shape), self.dtype, signs
        )

    def repeated(self, shape: Shape) -> Expected:
        signs = None if self.signs_zero is None else repeated(self.signs_zero, shape)
        return Expected(repeated(self.value, shape), repeated(self.allowance, shape), self.dtype, signs, self)

    @staticmethod
    def _compare_by_period(period: Expected, actual: Array) -> Comparison | None:
        """An element with the bits of the one a period before is as right as that. None if any is wrong."""
        others = departures(actual)
        first = period.compare(actual[:PERIOD])
        rest = period.part(others % PERIOD, others.shape).compare(actual[others])
        if first.wrong is not None or rest.wrong is not None:
            return None
        unjudged = first.unjudged * actual.size // PERIOD
        return Comparison(
            None, max(first.worst, rest.worst), actual.size - unjudged, unjudged, first.is_telling
        )

    @property
    def parts(self) -> tuple[Expected, Expected]:
        """Of a complex output. A real allowance is that of both."""
        dtype, room = part_type(self.dtype), self.allowance
        signs = (None, None) if self.signs_zero is None else self.signs_zero
        return (
            Expected(self.value.real, room.real, dtype, signs[0]),
            Expected(self.value.imag, room.imag if is_complex(room.dtype) else room, dtype, signs[1]),
        )

    def _compare_complex(self, actual: Array) -> Comparison:
        re, im = self.parts
        faults = re._faults(actual.real), im._faults(actual.imag)
        wrong, shares = [mask for mask, _ in faults if mask is not None], [share for _, share in faults]
        coverage = self._coverage(np.minimum(re.allowance, im.allowance))
        return Comparison(wrong[0] | wrong[-1] if wrong else None, max(shares), *coverage)

    def _faults(self, actual: Array) -> tuple[Array | None, float]:
        got = actual.astype(self.value.dtype)
        gap = abs(got - self.value)
        is_right = gap <= self.allowance
        is_all_right = np.count_nonzero(is_right) == got.size
        if not is_all_right:
            is_exempt = self._is_exempt(got)
            is_right, gap = is_right | is_exempt, np.where(is_exempt, 0, gap)
        if self.signs_zero is not None and np.count_nonzero(self.signs_zero):
            has_other_sign = (got == 0) & (np.signbit(got) != np.signbit(self.value))
            is_right, is_all_right = is_right & ~(self.signs_zero & has_other_sign), False

        shares = gap / self.allowance
        wrong = None if is_all_right or is_right.all() else ~is_right
        if wrong is not None:
            shares = np.where(wrong & ~(shares > 1), np.inf, shares)
        return wrong, float(np.fmax.reduce(shares, None, initial=0))

    def _coverage(self, allowance: Array) -> tuple[int, int, bool]:
        magnitude = abs(self.value)
        is_tight = allowance * 4 < magnitude
        unjudged = 0
        if np.count_nonzero(is_tight) < magnitude.size:
            unjudged = int(np.count_nonzero(~is_tight & (allowance > self._negligible)))
        return magnitude.size - unjudged, unjudged, bool(np.count_nonzero(is_tight & (magnitude < _ORDINARY)))

    @property
    def _negligible(self) -> float:
        """An allowance this small still pins a value to zero."""
        flushed = max(float_limits(compute_type(self.dtype)).smallest_normal ** 0.5, 1e-120)
        return 16 * max(flushed, float_limits(self.dtype).smallest_subnormal)

    def _is_exempt(self, got: Array) -> Array:
        """Right, though the distance does not say so. An infinity stands for all past the largest value."""
        limits = float_limits(self.dtype)
        is_past = np.sign(got) * self.value + self.allowance > limits.largest
        may_overflow = np.isinf(got) & is_past
        if not limits.has_infinity:  # it saturates, or becomes NaN
            is_lost = np.isnan(got) & (np.abs(self.value) + self.allowance > limits.largest)
            may_overflow = is_lost | ((np.abs(got) == limits.largest) & is_past)
        is_same = (got == self.value) | (np.isnan(got) & np.isnan(self.value))
        return is_same | may_overflow | np.isinf(self.allowance)

    def _compare_integers(self, actual: Array) -> Comparison:
        is_bool = self.dtype.kind == "b"
        got = actual.view(np.uint8) if is_bool else actual  # a boolean's byte must be 0 or 1
        differs = got != self.value
        if differs.any():
            gap = np.abs(got.astype(np.longdouble) - self.value)
            differs = differs & ((self.allowance == 0) | (gap > self.allowance))
        wrong = differs if differs.any() else None
        unjudged = int(np.count_nonzero(self.allowance > (0 if is_bool else 2)))
        return Comparison(
            wrong, 0.0 if wrong is None else np.inf, got.size - unjudged, unjudged, got.size > unjudged
        )

    def describe(self, index: tuple[Any, ...]) -> str:
        if is_complex(self.dtype):
            re, im = (
                "any" if np.isinf(part.allowance[index]) else part.describe(index) for part in self.parts
            )
            return f"({re}) + ({im})j"
        value, allowance = self.value[index], self.allowance[index]
        if not is_float(self.dtype):
            return show(value) + (f" ± {allowance:.0f}" if allowance else "")
        with np.errstate(all="ignore"):
            rounded = np.asarray(value).astype(compute_type(self.dtype))[()]
            if not np.isfinite(rounded) or allowance <= abs(rounded - value) * 1.01:
                return show(rounded)
        return f"{show(rounded)} ± {np.format_float_scientific(allowance, 0, trim='-')}"
