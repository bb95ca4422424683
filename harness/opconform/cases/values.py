"""Fills a case's tensors: a pattern for each, held to its range."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from opconform.cases.case import Rejected
from opconform.cases.choices import Choices, generator
from opconform.cases.complex_values import complex_values
from opconform.cases.patterns import PATTERNS, Fill, neighbours
from opconform.dtypes import Array, Shape, float_limits, from_parts, integer_limits, is_complex, is_float

Range = tuple[Any, Any]
# Who gets the case's pattern. A rare value in one input must not always be hidden by one in another.
MIXES = ("all", "one", "twins", "each its own")
_SPREAD_OVER_RANGE = {
    "normal",
    "unit",
    "offset",
    "spread",
    "steep",
    "large",
    "wide",
    "nan",
    "near_one",
    "peak",
}
EVERY_VALUE = "every value"  # the label of a row that sweeps a narrow type
_PATTERN_NAMES = tuple(PATTERNS)


def every_value(dtype: np.dtype, place: int, shape: Shape) -> Array:
    """65,536 elements hold each bit pattern of a 16-bit type; and over two tensors, each pair of bytes."""
    bits = np.arange(prod(shape)) >> (8 * (place % 2) if dtype.itemsize == 1 else 0)
    return (bits % 2 == 1 if dtype.kind == "b" else bits.astype(f"u{dtype.itemsize}").view(dtype)).reshape(
        shape
    )


class Filler:
    def __init__(self, choices: Choices, inputs: int):
        self._choices = choices
        self._inputs = inputs
        self._random = generator(choices.integer("seed", 0, 2**32))
        self._first: Array | None = None

    def fill(
        self,
        place: int,
        shape: Shape,
        dtype: np.dtype,
        allowed: Range | None,
        branch_points: Callable[[], Sequence[float]],
    ) -> Array:
        if 0 in shape:
            return np.empty(shape, dtype)
        choices = self._choices
        pattern, mix = choices.pick("pattern", _PATTERN_NAMES), choices.pick("mix", MIXES)
        if mix in ("one", "each its own") and place != choices.integer("mix turn", 0, self._inputs - 1):
            pattern = "normal" if mix == "one" else choices.pick(f"pattern {place}", _PATTERN_NAMES)
        fill = Fill(self._random, prod(shape), dtype, choices.integer("variant", 0, 59), place, branch_points)
        values = complex_values(pattern, fill) if is_complex(dtype) else fill.cast(PATTERNS[pattern](fill))
        if self._first is None:
            self._first = values
        elif mix == "twins" and self._first.dtype == dtype:
            values = _twinned(fill, values, self._first)
        if allowed:
            values = self.within(values, allowed, spreads=pattern in _SPREAD_OVER_RANGE)
        return np.ascontiguousarray(values).reshape(shape)

    def within(self, values: Array, allowed: Range, spreads: bool = False) -> Array:
        """Values out of range change sign if that is enough, and are drawn anew if not."""
        if not values.size:
            return values
        if is_complex(values.dtype):  # the range is that of each part
            return from_parts(*(self.within(part, allowed, spreads) for part in (values.real, values.imag)))
        dtype, (low, high) = values.dtype, _rounded_inward(allowed, values.dtype)
        is_narrow = float(high) - float(low) <= (1e4 if is_float(dtype) else 2**25)
        fresh = self._anywhere(low.item(), high.item(), is_narrow, values.shape, dtype)
        if spreads and is_narrow:
            for end in (low, high)[: values.size] if self._random.random() < 0.7 else ():
                fresh.flat[self._random.integers(values.size)] = end if values.size > 1 else high
            return fresh
        mirrored = -values if is_float(dtype) or dtype.kind == "i" else values
        fresh = np.where((low <= mirrored) & (mirrored <= high), mirrored, fresh)
        if is_float(dtype):
            fresh = np.where(np.isinf(values), np.where(values > 0, high, low), fresh)
        return np.where((low <= values) & (values <= high), values, fresh)

    def _anywhere(self, low: Any, high: Any, is_narrow: bool, shape: Shape, dtype: np.dtype) -> Array:
        if not is_narrow and is_float(dtype) and 0 < low * high < np.inf:
            least, most = sorted(np.log(np.abs([low, high])))
            magnitudes = np.exp(self._random.uniform(least, most, shape))
            return (np.sign(low) * magnitudes).clip(low, high).astype(dtype)
        if not is_narrow:  # near the end that is nearest to zero
            low, high = max(low, min(-4, high - 8, high * 2)), min(high, max(4, low + 8, low * 2))
        if is_float(dtype):
            return self._random.uniform(low, high, shape).astype(dtype)
        return self._random.integers(low, high, shape, dtype, endpoint=True)


def _twinned(fill: Fill, values: Array, first: Array) -> Array:
    """Half of the elements equal those of the first input, or nearly so."""
    twins = neighbours(np.resize(first, fill.count), fill.among(np.array([0, 0, 0, 1])))
    return np.where(fill.random.random(fill.count) < 0.5, twins, values)


def _rounded_inward(allowed: Range, dtype: np.dtype) -> Array:
    low, high = allowed
    if is_float(dtype):
        limits = float_limits(dtype)
        reach = np.inf if limits.has_infinity else limits.largest
        ends = np.array([low, high], float).clip(-reach, reach).astype(dtype)
        is_outside = np.array([float(ends[0]) < low, float(ends[1]) > high])
        directions = np.array([reach, -reach], dtype)
        inner = np.nextafter(ends, directions)
        ends = np.where(is_outside, inner, ends)
        is_empty = not ends[0] <= ends[1]
    else:
        least, most = integer_limits(dtype)
        low, high = -(-max(low, least) // 1), min(high, most) // 1
        is_empty = low > high
        ends = np.array([0, 0] if is_empty else [low, high], dtype)
    if is_empty:
        raise Rejected(f"the range {list(allowed)} holds a {dtype}")
    return ends
