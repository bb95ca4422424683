"""Turns work over any axes into work along the last one, and back."""

import math

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from detection.kernels.primitives import accumulate


def reduced_axes(x, axis):
    return sorted(normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim))


def kept_axes(x, axis):
    return [i for i in range(x.ndim) if i not in reduced_axes(x, axis)]


def as_rows(x, axis):
    kept, reduced = kept_axes(x, axis), reduced_axes(x, axis)
    length = math.prod(x.shape[i] for i in reduced)
    return x.transpose(kept + reduced).reshape([*(x.shape[i] for i in kept), length])


def from_rows(rows, x, axis):
    order = kept_axes(x, axis) + reduced_axes(x, axis)
    return rows.reshape([x.shape[i] for i in order]).transpose([order.index(i) for i in range(x.ndim)])


def per_row(dy, rows):
    """One value for each row, shaped to broadcast along it."""
    return np.reshape(dy, (*rows.shape[:-1], 1))


def restore_axes(y, x, axis, keepdims):
    return np.expand_dims(y, reduced_axes(x, axis)) if keepdims else y


def total(x, axis=None, keepdims=False):
    return restore_axes(accumulate(as_rows(x, axis)), x, axis, keepdims)


def unbroadcast(gradient, x):
    """Sums a gradient down to the shape of `x`."""
    extra = gradient.ndim - x.ndim
    axes = [i for i in range(gradient.ndim) if i < extra or x.shape[i - extra] == 1]
    return total(gradient, axes).reshape(x.shape)
