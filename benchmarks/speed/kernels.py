"""The kernels that both sides test. On float64 arrays they are the peers' references too."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def exp(x):
    return np.exp(x)


def tanh(x):
    return np.tanh(x)


def add(x1, x2):
    return x1 + x2


def swish(x):
    return x / (1 + np.exp(-x))


def softmax(x, axis=-1):
    e = np.exp(x - x.max(axis, keepdims=True))
    return e / e.sum(axis, keepdims=True)


def layer_norm(x, weight, bias, eps=1e-5):
    centred = x - x.mean(-1, keepdims=True)
    return centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + eps) * weight + bias


def matmul(x1, x2):
    return x1 @ x2


def conv2d(x, w):
    windows = sliding_window_view(x, w.shape[2:], (2, 3))
    return np.einsum("nchwij,ocij->nohw", windows, w)
