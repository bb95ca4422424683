"""Formulas that the references of several pools and normalisations share."""

from math import frexp
from typing import Any

import numpy as np


def untracked(x: Any) -> Any:
    """The values with no error and no gradient, to make a choice on which the true result does not depend."""
    return getattr(x, "value", x)


def magnitudes(x: Any) -> Any:
    """Of the finite elements. A sum of these overflows if a sum of x in some order may."""
    return np.where(np.isfinite(x), np.abs(x), 0)


def scaled(x: Any, axis: Any) -> tuple[Any, Any]:
    """x over its largest magnitude along an axis, so that its powers stay in range; and that divisor."""
    peak = np.max(np.abs(untracked(x)), axis, keepdims=True)
    peak = np.where(np.isfinite(peak) & (peak > 0), peak, 1)
    return x / peak, peak


def with_rounded_root(norm: Any, p: float) -> Any:
    """The same values. A kernel raises a sum to a rounded 1/p, and that error grows with log(norm)."""
    if abs(frexp(p)[0]) == 0.5:
        return norm
    size = untracked(norm)
    rounding = (np.ones_like(norm, shape=()) / p * p - 1) / 2
    return norm * (1 + rounding * np.log(np.where(np.isfinite(size) & (size > 0), size, 1)))


def lp_norm(x: Any, axis: Any, p: int) -> Any:
    if p == 1:
        return np.sum(np.abs(x), axis)
    unit, peak = scaled(x, axis)
    return with_rounded_root(np.linalg.vector_norm(unit, axis=axis, ord=p) * np.squeeze(peak, axis), p)


def moments(x: Any, axis: Any) -> tuple[Any, Any, Any]:
    """The mean, x less its mean, and the biased variance, in two passes."""
    mean = np.mean(x, axis, keepdims=True)
    # A kernel may fold the mean into a shift, as x·scale + (bias - mean·scale), and so round it twice more.
    centred = x - mean / 3 * 3
    return mean, centred, np.mean(centred * centred, axis, keepdims=True)


def by_channel(vector: Any, x: Any) -> Any:
    """The vector, laid along axis 1 of x."""
    return vector.reshape(-1, *[1] * (x.ndim - 2))
