"""Where windows fall on an image, for the references of convolutions and pools.

An image has a batch axis, a channel axis, and any number of spatial ones. Nothing here rounds but `fold`.
"""

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import Any

import numpy as np

Sizes = Sequence[int]


def _places(extents: Sizes, counts: Sizes, kernel: Sizes, stride: Sizes, dilation: Sizes) -> np.ndarray:
    """The flat position of each tap of each window, as (taps, *counts)."""
    pitches = [prod(extents[axis + 1 :]) for axis in range(len(extents))]
    axes = zip((*kernel, *counts), (*dilation, *stride), pitches * 2, strict=True)
    places = reduce(np.add.outer, [np.arange(size) * (step * pitch) for size, step, pitch in axes])
    return places.reshape(prod(kernel), *counts)


def window_counts(extents: Sizes, kernel: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes) -> list[int]:
    axes = zip(extents, kernel, stride, padding, dilation, strict=True)
    return [(size + 2 * p - gap * (k - 1) - 1) // step + 1 for size, k, step, p, gap in axes]


def unfold(x: Any, kernel: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes) -> Any:
    """The windows of a zero-padded image, as (n, c, taps, *counts)."""
    counts = window_counts(x.shape[2:], kernel, stride, padding, dilation)
    padded = np.pad(x, [(p, p) for p in (0, 0, *padding)]) if any(padding) else x
    extents = padded.shape[2:]
    flat = padded.reshape(*x.shape[:2], prod(extents))
    return np.take(flat, _places(extents, counts, kernel, stride, dilation), 2)


def fold(windows: Any, extents: Sizes, kernel: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes) -> Any:
    """The transpose of `unfold`: each tap is added into its place in an image of these extents."""
    padded = [size + 2 * p for size, p in zip(extents, padding, strict=True)]
    places = _places(padded, windows.shape[3:], kernel, stride, dilation)
    image = np.zeros_like(windows, shape=(*windows.shape[:2], prod(padded)))
    np.add.at(image, (slice(None), slice(None), places), windows)
    inside = [slice(p, p + size) for size, p in zip(extents, padding, strict=True)]
    return image.reshape(*windows.shape[:2], *padded)[..., *inside]


def pool(reduction: Any, x: Any, kernel: Sizes, stride: Sizes) -> Any:
    """Applies `reduction(windows, axis)` along one spatial axis after another, which costs far less."""
    for axis, (k, step) in enumerate(zip(kernel, stride, strict=True), 2):
        places = np.arange(k)[:, None] + np.arange(0, x.shape[axis] - k + 1, step)
        x = reduction(np.take(x, places, axis), axis)
    return x


def adaptive_windows(x: Any, axis: int, count: int, filler: float) -> tuple[Any, np.ndarray]:
    """`count` windows that cover an axis, filled up to one length on a new axis before it; their lengths."""
    size, window = x.shape[axis], np.arange(count)
    starts, stops = window * size // count, -(-(window + 1) * size // count)
    places = starts + np.arange((stops - starts).max(initial=1))[:, None]
    trailing = (1,) * (x.ndim - axis - 1)
    is_inside = (places < stops).reshape(places.shape + trailing)
    windows = np.take(x, np.minimum(places, size - 1), axis)
    return np.where(is_inside, windows, filler), (stops - starts).reshape(count, *trailing)
