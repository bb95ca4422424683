"""Convolution, interpolation, differences and polynomials, written with sums and products."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opconform.oracle.operands import as_float, track
from opconform.oracle.rules.sums import axes_of
from opconform.oracle.trace import Untrackable
from opconform.oracle.tracked import rule


def correlated(x: Any, kernel: Any) -> Any:
    """At each place where the kernel lies wholly inside."""
    return np.tensordot(sliding_window_view(x, kernel.shape), kernel, kernel.ndim)


@rule("convolve", takes_complex=True)
def _convolve(a: Any, v: Any, mode: str = "full") -> Any:
    kernel, x = sorted((np.atleast_1d(track(v)), np.atleast_1d(track(a))), key=len)
    if not (k := len(kernel)):
        raise ValueError("convolve takes no empty array")
    widths = {"full": (k - 1, k - 1), "same": (k // 2, (k - 1) // 2), "valid": (0, 0)}[mode]
    return correlated(np.pad(x, widths), kernel[::-1])


@rule("correlate", takes_complex=True)
def _correlate(a: Any, v: Any, mode: str = "valid") -> Any:
    if len(a) < len(v):
        return np.conj(_correlate(v, a, mode))[::-1]
    return _convolve(a, np.conj(track(v))[::-1], mode)


@rule("interp")
def _interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    """By the pieces on both sides of the nearest knot, since a kernel may find itself on either."""
    at, knots, levels = as_float(x), as_float(xp), as_float(fp)
    last = len(knots) - 1
    nearest = np.searchsorted((knots.value[:-1] + knots.value[1:]) / 2, at.value)

    def piece(first: Any) -> Any:
        low, high = np.clip(first, 0, last), np.clip(first + 1, 0, last)
        width = np.where(knots.value[low] < knots.value[high], knots[high] - knots[low], 1.0)
        share = (at - knots[low]) / width
        return np.where(low < high, levels[low] * (1 - share) + levels[high] * share, levels[low])

    is_before, sides = at < knots[nearest], (piece(nearest - 1), piece(nearest))
    y: Any = np.where(is_before, *sides)
    if not (at.node or knots.node):  # in the levels, there is no kink
        y = replace(y, node=np.where(is_before.value, *sides).node)
    y = y if left is None else np.where(at < knots[0], left, y)
    y = y if right is None else np.where(at > knots[last], right, y)
    return np.where(np.isnan(at), at, y)


@rule("gradient")
def _gradient(f: Any, *spacings: Any, axis: Any = None) -> Any:
    axes = axes_of(track(f), axis)
    if any(map(np.ndim, spacings)):
        raise Untrackable("np.gradient has coordinates", "write it with np.diff")

    def along(axis: int, spacing: Any) -> Any:
        x = np.moveaxis(f, axis, 0)
        if len(x) < 2:
            raise ValueError("np.gradient needs two elements along an axis")
        steps = np.concatenate([x[1:2] - x[:1], (x[2:] - x[:-2]) / 2, x[-1:] - x[-2:-1]])
        return np.moveaxis(steps / spacing, 0, axis)

    slopes = tuple(
        map(along, axes, spacings if len(spacings) > 1 else (spacings or (1,)) * len(axes), strict=False)
    )
    return slopes if len(slopes) > 1 else slopes[0]


@rule("trapezoid")
def _trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    heights = np.moveaxis(y, axis, -1)
    widths = dx if x is None else np.diff(np.moveaxis(x, axis, -1) if np.ndim(x) > 1 else x)
    return (widths * (heights[..., 1:] + heights[..., :-1]) / 2).sum(-1)


rule("ediff1d")(lambda ary: np.diff(np.ravel(ary)))
rule("polyval")(lambda p, x: reduce(lambda y, c: y * x + c, p, np.zeros_like(as_float(x))))


@rule("vander")
def _vander(x: Any, N: int | None = None, increasing: bool = False) -> Any:
    powers = np.arange(len(x) if N is None else N)
    y = np.cumprod(np.where(powers > 0, x[:, None], 1), 1)
    return y if increasing else y[:, ::-1]
