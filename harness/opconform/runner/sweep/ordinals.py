"""Numbers a dtype's bit patterns in the order of their values. NaN lies beyond the infinity of its sign."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from math import isnan

import numpy as np

from opconform.dtypes import Array, is_float, show


def every_ordinal(dtype: np.dtype) -> range:
    return range(2 if dtype.kind == "b" else 256**dtype.itemsize)


@lru_cache(maxsize=4)
def _ramp(count: int) -> Array:
    return np.arange(count, dtype=np.uint32)


def values_at(ordinals: range, dtype: np.dtype) -> Array:
    bits, half = _ramp(len(ordinals)) + ordinals.start, 256**dtype.itemsize // 2
    if dtype.kind not in "bu":
        negative = max(half - ordinals.start, 0) if is_float(dtype) else 0
        bits[:negative] ^= 2 * half - 1
        bits[negative:] ^= half
    return bits.astype(f"u{dtype.itemsize}", copy=False).view(dtype)


def value_at(ordinal: int, dtype: np.dtype) -> Array:
    return values_at(range(ordinal, ordinal + 1), dtype).reshape(())


def between(ordinals: range, low: float, high: float, dtype: np.dtype) -> range:
    """Both ends are included, and NaN is not."""

    def key(ordinal: int) -> tuple[int, float]:
        with np.errstate(invalid="ignore"):
            value = float(value_at(ordinal, dtype))
        return (-1 if 2 * ordinal < len(every_ordinal(dtype)) else 1, 0) if isnan(value) else (0, value)

    return ordinals[bisect_left(ordinals, (0, low), key=key) : bisect_right(ordinals, (0, high), key=key)]


def show_at(ordinal: int, dtype: np.dtype) -> str:
    value = value_at(ordinal, dtype)
    with np.errstate(invalid="ignore"):
        bits = f" (0x{value.view(f'u{dtype.itemsize}'):0{2 * dtype.itemsize}x})" * is_float(dtype)
        return show(value[()]) + bits
