"""The value patterns. Each is there for a kind of fault, and fills a flat tensor of any dtype."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import log, pi
from typing import Any

import numpy as np

from opconform.dtypes import (
    DTYPES,
    Array,
    FloatLimits,
    float_limits,
    from_parts,
    integer_limits,
    is_complex,
    is_float,
)

SPECIAL_FLOATS = 19
# NaN or an infinity, by its place among the special values, and where the other values lie.
MASKS = list(product(range(3), (0, -1000, 1000)))


@dataclass(frozen=True)
class Fill:
    random: np.random.Generator
    count: int
    dtype: np.dtype
    variant: int  # the plan takes each pattern's variants in turn
    place: int  # which of the call's tensors this is
    branch_points: Callable[[], Sequence[float]]

    @property
    def limits(self) -> FloatLimits:
        return float_limits(self.dtype if is_float(self.dtype) else DTYPES["float32"])

    def by_variant[T](self, *options: T) -> T:
        return options[self.variant % len(options)]

    def uniform(self, low: float, high: float) -> Array:
        return self.random.uniform(low, high, self.count)

    def signed(self, magnitudes: Array) -> Array:
        return np.where(self.random.random(self.count) < 0.5, -magnitudes, magnitudes)

    def log_uniform(self, low: float, high: float) -> Array:
        return self.signed(np.exp(self.uniform(*sorted([log(low), log(high)]))))

    def among(self, values: Array) -> Array:
        return values[self.random.integers(len(values), size=self.count)]

    def cast(self, values: Array) -> Array:
        """Ordinary numbers as the dtype, with no overflow."""
        if values.dtype == self.dtype:
            return values
        if is_float(self.dtype):
            largest = float_limits(self.dtype).largest
            raised = np.maximum(values, -largest)
            return np.minimum(raised, largest).astype(self.dtype)
        if self.dtype.kind == "b":
            return values > 0
        low, high = integer_limits(self.dtype)
        whole = np.rint(values if low else np.abs(values))
        return np.minimum(np.maximum(whole, max(low, -(2**62))), min(high, 2**62)).astype(self.dtype)


@cache
def special_values(dtype: np.dtype) -> Array:
    if not is_float(dtype):
        low, high = integer_limits(dtype)
        wanted = [high, low, 0, -1, 1, 2, -2, 3, -7, high - 1, low + 1, high // 2 + 1, 2**24 + 1, 2**53 + 1]
        return np.array([value for value in wanted if low <= value <= high], dtype)
    limits = float_limits(dtype)
    positive = [np.inf, 0, limits.largest, limits.smallest_subnormal, limits.smallest_normal, 1, 0.5, 2, 3]
    return np.array([np.nan, *(sign * value for value in map(float, positive) for sign in (1, -1))]).astype(
        dtype
    )


def neighbours(values: Array, steps: Array) -> Array:
    """The values, each moved by some units in the last place."""
    if values.dtype.kind == "b":
        return values
    if is_complex(values.dtype):
        return from_parts(neighbours(values.real.copy(), steps), values.imag)
    moved = (values.view(f"i{values.itemsize}") + steps.astype(f"i{values.itemsize}")).view(values.dtype)
    return np.where(np.isfinite(moved) & np.isfinite(values), moved, values)


def _scattered(fill: Fill, rare: Array) -> Array:
    """Rare values amid others: last, first, anywhere, here and there, or in a whole leading stretch."""
    anywhere = fill.random.integers(fill.count, size=1)
    here_and_there = fill.random.integers(fill.count, size=1 + fill.count // fill.by_variant(8, 3, 50))
    leading = slice(1 + fill.count * 2 // 3)
    positions: Any = fill.by_variant(slice(-1, None), slice(1), anywhere, here_and_there, leading)
    # The others may be far from zero, so that a maximum that the rare value spoils is missed.
    values = fill.cast(normal(fill) + (0, 0, -1000, 1000)[fill.random.integers(4)] * is_float(fill.dtype))
    values[positions] = fill.among(rare)[positions]
    return values


def whole(fill: Fill) -> Array:
    """Ties, and sums that are exact in any order."""
    return fill.random.integers(fill.by_variant(-4, -1, 0), fill.by_variant(5, 2, 3), fill.count).astype(
        float
    )


def normal(fill: Fill) -> Array:
    return fill.random.standard_normal(fill.count) * (fill.by_variant(1, 3) if is_float(fill.dtype) else 6)


def positive(fill: Fill) -> Array:
    """Long sums of one sign show a narrow accumulator."""
    return fill.uniform(0.5, 1.5) * fill.by_variant(1, 10, 0.1 if is_float(fill.dtype) else 100)


def negative(fill: Fill) -> Array:
    """A maximum that starts from zero, or padding that wins."""
    return fill.uniform(-1.5, -0.5) * fill.by_variant(1, 1000, 30, 1e6, fill.limits.largest / 2)


def unit(fill: Fill) -> Array:
    return fill.uniform(fill.by_variant(-1, 0), 1)


def near_one(fill: Fill) -> Array:
    """Zeros of log and acos; long products that stay in range."""
    values = 1 + fill.log_uniform(fill.limits.eps, fill.by_variant(0.01, 0.2))
    return fill.signed(values) if fill.variant % 3 else values


def near_zero(fill: Fill) -> Array:
    """Cancellation, as in exp(x) - 1; an epsilon in the wrong place."""
    return fill.log_uniform(fill.limits.eps / 100, 0.1) if fill.variant % 2 else normal(fill) * 1e-3


def constant(fill: Fill) -> Array:
    return np.full(fill.count, fill.by_variant(1.0, 0.1, 0.0, -3.0, fill.random.standard_normal()))


def sparse(fill: Fill) -> Array:
    """One lost element shows in a sum of any length."""
    values = np.zeros(fill.count)
    values[-1] = 1
    if fill.variant % 3:
        values[fill.random.integers(fill.count, size=min(fill.count // 4, 40))] = values[0] = 1
    return 1 - values if fill.variant % 2 and not is_float(fill.dtype) else values


def peak(fill: Fill) -> Array:
    """The deciding element at the far end, or now and then in the middle."""
    values = fill.uniform(-1, 1)
    values[fill.by_variant(-1, -1, -1, fill.count // 2)] = fill.by_variant(12, -12, 200)
    return values


def ramp(fill: Fill) -> Array:
    """A running maximum that moves with every tile."""
    return np.sort(normal(fill))[:: fill.by_variant(1, 1, -1)] * fill.by_variant(1, 8)


def offset(fill: Fill) -> Array:
    """Cancellation, as in a one-pass variance."""
    return normal(fill) + fill.by_variant(1, -0.1, 8, 0.02) / fill.limits.eps**0.5


def spread(fill: Fill) -> Array:
    return fill.log_uniform(1e-3, 1e3) if is_float(fill.dtype) else _any_bits(fill, fill.dtype.itemsize * 4)


def steep(fill: Fill) -> Array:
    """From where exp saturates to where it overflows; shifts and exponents as large as they come."""
    reach = log(fill.limits.largest) if is_float(fill.dtype) else fill.dtype.itemsize * 7
    return fill.uniform(-1.2, 1.2) * fill.by_variant(reach, 16, 100)


def wide(fill: Fill) -> Array:
    if not is_float(fill.dtype):
        return _any_bits(fill, fill.dtype.itemsize * 8)
    return fill.log_uniform(fill.limits.smallest_subnormal, fill.limits.largest)


def large(fill: Fill) -> Array:
    """Intermediates that overflow though the result does not; integers that a double cannot hold."""
    if is_float(fill.dtype):
        return fill.uniform(-1, 1) * fill.limits.largest ** fill.by_variant(0.6, 1, 0.4, 0.2, 0.9)
    low, high = integer_limits(fill.dtype)
    share = fill.by_variant(2, fill.count, 1)  # so that sums of two, or of all, stay in range
    return fill.random.integers(-(-low // share), high // share, fill.count, fill.dtype, endpoint=True)


def tiny(fill: Fill) -> Array:
    return normal(fill) * (
        fill.limits.smallest_normal ** fill.by_variant(0.6, 0.4, 1, 0.9) if is_float(fill.dtype) else 0.2
    )


def specials(fill: Fill) -> Array:
    """Every pair, where two tensors are long enough to hold them."""
    values = special_values(fill.dtype)
    if fill.count < len(values):
        in_turn = values[(fill.variant * fill.count + np.arange(fill.count)) % len(values)]
        return fill.among(values) if fill.place and fill.count > 1 else in_turn
    index = np.arange(fill.count) // (
        len(values) ** (fill.place % 2) if fill.count >= len(values) ** 2 else 1
    )
    return values[(index + fill.random.integers(len(values))) % len(values)]


def one_special(fill: Fill) -> Array:
    values = special_values(fill.dtype)[:9]
    return np.repeat(
        values[[(fill.variant + fill.place * fill.random.integers(9)) % len(values)]], fill.count
    )


def nan(fill: Fill) -> Array:
    return _scattered(fill, special_values(fill.dtype)[:1])


def infinity(fill: Fill) -> Array:
    values = special_values(fill.dtype)
    return _scattered(
        fill,
        fill.by_variant(values[2:3], values[1:2], values[2:3], values[1:3]) if len(values) > 4 else values,
    )


def masked(fill: Fill) -> Array:
    """One special value in a third of the places, so that short slices have it first, last and throughout."""
    special, centre = fill.by_variant(*MASKS)
    values = fill.cast(normal(fill) + centre * is_float(fill.dtype))
    is_masked = fill.random.random(fill.count) < 1 / 3
    if fill.count >= 8:  # alone at the start of the first row, and at the end of the last
        is_masked[:4] = is_masked[:-5:-1] = True, False, False, False
    values[is_masked] = special_values(fill.dtype)[:3].take(special, mode="wrap")
    return values


def extremes(fill: Fill) -> Array:
    """Zeros, subnormals and the largest values, amid ordinary ones."""
    values = special_values(fill.dtype)
    return _scattered(fill, fill.by_variant(values[3:5], values[3:11]) if is_float(fill.dtype) else values)


def landmarks(fill: Fill) -> Array:
    """The reference's own branch points; halves; zeros and poles of trigonometry; and their neighbours."""
    eps, largest = fill.limits.eps, fill.limits.largest
    usual = np.array(
        [0, 0.5, 1, 1.5, 2, 2.5, 3, 6, 20, pi / 2, pi, 100 * pi, 0.5 / eps, 1 / eps, log(largest)]
    )
    values = fill.signed(fill.among(usual))
    if points := fill.branch_points():
        values = np.where(fill.random.random(fill.count) < 0.6, fill.among(np.array(points)), values)
    return neighbours(fill.cast(values), fill.among(np.array([0, 0, 0, 1, -1]) * (fill.variant % 2)))


def _any_bits(fill: Fill, bits: int) -> Array:
    """Integers of every length up to `bits`."""
    low, high = integer_limits(fill.dtype)
    values = fill.random.integers(low, high, fill.count, fill.dtype, endpoint=True)
    width = fill.dtype.itemsize * 8
    return (
        values if high == 1 else values >> fill.random.integers(width - bits, width, fill.count, fill.dtype)
    )


_ORDINARY = (whole, normal, positive, unit, constant, sparse, peak, ramp, near_one, near_zero, negative)
_AWKWARD = (
    offset,
    spread,
    steep,
    landmarks,
    large,
    tiny,
    wide,
    nan,
    infinity,
    masked,
    extremes,
    one_special,
    specials,
)
PATTERNS: dict[str, Callable[[Fill], Array]] = {f.__name__: f for f in (*_ORDINARY, *_AWKWARD)}
