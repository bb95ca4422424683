"""Interpolation, for the references that sample an image between its pixels.

A kernel's coordinate is rounded, so it may fall in the next cell. The filters are continuous, and a
reference weighs one pixel more than the exact coordinate needs, so that the allowance covers that too.
"""

from typing import Any

import numpy as np
from opconform_specs._norms import magnitudes, untracked

REACH = {"nearest": 1, "linear": 1, "cubic": 2}  # how far from a coordinate a pixel can count


def weights(offset: Any, mode: str, a: Any) -> Any:
    """Of the pixels at these offsets from a coordinate: a triangle, or Keys' cubic with coefficient `a`."""
    d = np.abs(offset)
    if mode == "linear":
        return np.maximum(1 - d, 0)
    inner = ((a + 2) * d - (a + 3)) * d * d + 1
    outer = (((d - 5) * d + 8) * d - 4) * a
    return np.where(d <= 1, inner, np.where(d < 2, outer, 0))


def may_overflow(x: Any) -> Any:
    """Whether a filter's overshoot, or a difference of two pixels, may overflow in some order of axes."""
    return np.isinf(4 * magnitudes(x).max(initial=0))


def some_near_pixel(coordinate: Any) -> Any:
    """Where to centre a stencil. Either side of a tie will do, so the coordinate's error is dropped."""
    return np.rint(np.nan_to_num(untracked(coordinate))).astype(np.int64)


def reflected(index: Any, size: int, about_centres: bool) -> Any:
    """Mirrors indices into an axis, about its first and last pixels' centres or about their outer edges."""
    period = max(2 * size - 2, 1) if about_centres else 2 * size
    index = index % period
    return np.where(index < size, index, period - index - (not about_centres))
