"""Matrix products."""

import math

import numpy as np

from detection.kernels.axes import total, unbroadcast
from detection.kernels.primitives import dot, stage


def _as_matrices(x1, x2):
    """Both operands with vectors made matrices, and the axes that this adds to their product."""
    added = (-2,) * (x1.ndim == 1) + (-1,) * (x2.ndim == 1)
    return x1[None] if x1.ndim == 1 else x1, x2[:, None] if x2.ndim == 1 else x2, added


def matmul(x1, x2):
    a, b, added = _as_matrices(x1, x2)
    return dot(a, b).squeeze(added)


def matmul_grad(dy, x1, x2):
    a, b, added = _as_matrices(x1, x2)
    dy = np.expand_dims(dy, added)
    return unbroadcast(dot(dy, b.mT), a).reshape(x1.shape), unbroadcast(dot(a.mT, dy), b).reshape(x2.shape)


def vecdot(x1, x2, axis=-1):
    a, b = np.moveaxis(x1, axis, -1), np.moveaxis(x2, axis, -1)
    if a.shape[-1] != b.shape[-1]:
        raise ValueError("the vectors differ in length")
    return dot(a[..., None, :], b[..., None])[..., 0, 0]


def _flattened(x, axis):
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))


def fc(x, w, b, axis=1, axis_w=1):
    y = stage(dot(_flattened(x, axis), _flattened(w, axis_w).T)) + b
    return y.reshape(x.shape[:axis] + y.shape[1:])


def fc_backward(x, w, dy, axis=1, axis_w=1):
    dy = _flattened(dy, -1)
    dw = dot(dy.T, _flattened(x, axis))
    dx = dot(dy, _flattened(w, axis_w))
    return dw.reshape(w.shape), total(dy, 0), dx.reshape(x.shape)


def fc_grad(dy, x, w, b, axis=1, axis_w=1):
    dw, db, dx = fc_backward(x, w, dy, axis, axis_w)
    return dx, dw, db
