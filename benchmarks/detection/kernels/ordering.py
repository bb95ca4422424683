"""Searching and sorting."""

import numpy as np


def argmax(x, axis=None, keepdims=False):
    return np.argmax(x, axis, keepdims=keepdims)


def argmin(x, axis=None, keepdims=False):
    return np.argmin(x, axis, keepdims=keepdims)


def nonzero(x):
    return np.nonzero(x)


def searchsorted(x1, x2, side="left", sorter=None):
    return np.searchsorted(x1 if sorter is None else x1[sorter], x2, side)


def _stable_order(x, axis, descending):
    if not descending:
        return np.argsort(x, axis, stable=True)
    # Negating would overflow the least integer, and reversing the order alone would reverse its ties.
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, stable=True), axis)


def _any_order(x, axis, descending):
    """For callers that leave the order of ties open."""
    return _stable_order(x, axis, descending)


def argsort(x, axis=-1, descending=False, stable=True):
    return _stable_order(x, axis, descending) if stable else _any_order(x, axis, descending)


def sort(x, axis=-1, descending=False, stable=True):
    return np.take_along_axis(x, argsort(x, axis, descending, stable), axis)


def topk(x, k, axis=-1, largest=True):
    indices = np.take(_any_order(x, axis, largest), np.arange(k), axis)
    return np.take_along_axis(x, indices, axis), indices


def topk_grad(dy, x, k, axis=-1, largest=True):
    dx = np.zeros(x.shape, x.dtype)
    np.put_along_axis(dx, topk(x, k, axis, largest)[1], dy[0], axis)
    return (dx,)


def unique_values(x):
    return np.unique(x.ravel(), equal_nan=False)


def isin(x1, x2, invert=False):
    return np.isin(x1, x2, invert=invert)
