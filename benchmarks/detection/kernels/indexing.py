"""Operators that move elements, and their gradients, which add them up."""

import numpy as np

from detection.kernels.primitives import scatter_total


def _positions(x):
    return np.arange(x.size).reshape(x.shape)


def _added_at(x, positions, values):
    return scatter_total(x, positions, values).reshape(x.shape)


def take(x, indices, axis=None):
    return np.take(x, indices, axis)


def take_grad(dy, x, indices, axis=None):
    return _added_at(np.zeros_like(x), take(_positions(x), indices, axis), dy), None


def take_along_axis(x, indices, axis=-1):
    return np.take_along_axis(x, indices, axis)


def take_along_axis_grad(dy, x, indices, axis=-1):
    return _added_at(np.zeros_like(x), take_along_axis(_positions(x), indices, axis), dy), None


def embedding(table, indices):
    return table[indices]


def embedding_grad(dy, table, indices):
    return take_grad(dy, table, indices, axis=0)


def _destinations(indices, axis):
    grid = list(np.indices(indices.shape, sparse=True))
    grid[axis] = indices
    return tuple(grid)


def scatter_add(x, indices, updates, axis=0):
    return _added_at(x, _positions(x)[_destinations(indices, axis)], updates)


def scatter_add_grad(dy, x, indices, updates, axis=0):
    return dy, None, dy[_destinations(indices, axis)]


def concat(arrays, axis=0):
    return np.concatenate(arrays, axis)


def concat_grad(dy, arrays, axis=0):
    sizes = [part.size if axis is None else part.shape[axis] for part in arrays]
    pieces = split(dy, sizes, axis or 0)
    return ([piece.reshape(part.shape) for piece, part in zip(pieces, arrays, strict=True)],)


def stack(arrays, axis=0):
    return np.stack(arrays, axis)


def concat_with_sizes(arrays, axis=0, add_axis=False):
    parts = [np.expand_dims(part, axis) for part in arrays] if add_axis else arrays
    return np.concatenate(parts, axis), np.array([part.shape[axis] for part in parts], np.int32)


def split(x, sizes, axis=0):
    return tuple(np.split(x, np.cumsum(sizes)[:-1], axis))


def split_grad(dy, x, sizes, axis=0):
    return (np.concatenate(dy, axis),)


def split_by(x, sizes, axis=0):
    return split(x, sizes, axis)


def flip(x, axis=None):
    return np.flip(x, axis)


def roll(x, shift, axis=None):
    return np.roll(x, shift, axis)


def tril(x, k=0):
    return np.tril(x, k)


def triu(x, k=0):
    return np.triu(x, k)
