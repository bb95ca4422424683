"""Reductions and scans of the Array API."""

import numpy as np

from detection.kernels.axes import as_rows, from_rows, per_row, restore_axes, total
from detection.kernels.primitives import accumulate, load, moments, quotient, running_total, shares


def _promoted(x, dtype):
    """The standard casts before it sums, and widens integers by default."""
    if dtype is not None:
        return load(x.astype(dtype))
    return x.astype({"b": np.int64, "i": np.int64, "u": np.uint64}.get(x.dtype.kind, x.dtype))


def _spread(values, x, axis):
    rows = as_rows(x, axis)
    return from_rows(np.broadcast_to(per_row(values, rows), rows.shape), x, axis)


def _with_initial(rows, value):
    return np.concatenate([np.full((*rows.shape[:-1], 1), value, rows.dtype), rows], -1)


def sum(x, axis=None, dtype=None, keepdims=False):
    return total(_promoted(x, dtype), axis, keepdims)


def sum_grad(dy, x, axis=None, dtype=None, keepdims=False):
    return (_spread(dy, x, axis),)


def prod(x, axis=None, dtype=None, keepdims=False):
    x = _promoted(x, dtype)
    return np.prod(x, axis, dtype=x.dtype, keepdims=keepdims)


def prod_grad(dy, x, axis=None, dtype=None, keepdims=False):
    rows = as_rows(_promoted(x, dtype), axis)
    before = np.cumprod(_with_initial(rows, 1), -1)[..., :-1]
    after = np.cumprod(_with_initial(rows[..., ::-1], 1), -1)[..., :-1][..., ::-1]
    return (from_rows(per_row(dy, rows) * (before * after), x, axis),)


def mean(x, axis=None, keepdims=False):
    rows = as_rows(x, axis)
    return restore_axes(quotient(accumulate(rows), rows.shape[-1]), x, axis, keepdims)


def mean_grad(dy, x, axis=None, keepdims=False):
    return (_spread(quotient(dy, as_rows(x, axis).shape[-1]), x, axis),)


def _freedom(rows, correction):
    freedom = rows.shape[-1] - correction
    return freedom if freedom > 0 else np.nan


def var(x, axis=None, correction=0.0, keepdims=False):
    rows = as_rows(x, axis)
    _, squares = moments(rows)
    return restore_axes(quotient(squares, _freedom(rows, correction)), x, axis, keepdims)


def var_grad(dy, x, axis=None, correction=0.0, keepdims=False):
    rows = as_rows(x, axis)
    deviations = rows - moments(rows)[0][..., None]
    return (from_rows(quotient(2 * per_row(dy, rows) * deviations, _freedom(rows, correction)), x, axis),)


def std(x, axis=None, correction=0.0, keepdims=False):
    return np.sqrt(var(x, axis, correction, keepdims))


def max(x, axis=None, keepdims=False):
    return np.max(x, axis, keepdims=keepdims)


def max_grad(dy, x, axis=None, keepdims=False):
    rows = as_rows(x, axis)
    winners = rows == rows.max(-1, keepdims=True)
    return (from_rows(per_row(dy, rows) * shares(winners, x.dtype), x, axis),)


def min(x, axis=None, keepdims=False):
    return np.min(x, axis, keepdims=keepdims)


def min_grad(dy, x, axis=None, keepdims=False):
    return max_grad(dy, -x, axis, keepdims)


def all(x, axis=None, keepdims=False):
    return np.all(x, axis, keepdims=keepdims)


def any(x, axis=None, keepdims=False):
    return np.any(x, axis, keepdims=keepdims)


def count_nonzero(x, axis=None, keepdims=False):
    return np.sum(x != 0, axis, dtype=np.int64, keepdims=keepdims)


def cumulative_sum(x, axis=None, dtype=None, include_initial=False):
    axis = axis or 0
    sums = running_total(np.moveaxis(_promoted(x, dtype), axis, -1))
    return np.moveaxis(_with_initial(sums, 0) if include_initial else sums, -1, axis)


def cumulative_sum_grad(dy, x, axis=None, dtype=None, include_initial=False):
    axis = axis or 0
    rows = np.moveaxis(dy, axis, -1)[..., int(include_initial) :]
    return (np.moveaxis(running_total(rows[..., ::-1])[..., ::-1], -1, axis),)


def diff(x, axis=-1, n=1, prepend=None, append=None):
    parts = [part for part in (prepend, x, append) if part is not None]
    return np.diff(np.concatenate(parts, axis), n, axis)


def vector_norm(x, axis=None, keepdims=False, ord=2):
    sizes = np.abs(as_rows(x, axis))
    extreme = sizes.min(-1, initial=np.inf) if ord < 0 else sizes.max(-1, initial=0)
    if np.isinf(ord):
        norm = extreme
    elif ord in (0, 1):
        norm = accumulate(sizes if ord else (sizes != 0).astype(x.dtype))
    else:
        scale = np.where(np.isfinite(extreme) & (extreme > 0), extreme, 1)
        norm = scale * accumulate((sizes / scale[..., None]) ** ord) ** (1 / ord)
    return restore_axes(norm, x, axis, keepdims)
