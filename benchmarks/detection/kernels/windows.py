"""Convolution and pooling. A window is a row of indices into a flat image, whose extra slot is padding."""

import math

import numpy as np

from detection.kernels.axes import total
from detection.kernels.primitives import accumulate, dot, quotient, scatter_total, shares


def _taps(size, kernel, stride, padding, dilation, ceil_mode):
    """The coordinates that each window reads along one axis."""
    room = size + 2 * padding - dilation * (kernel - 1) - 1
    count = (room + (stride - 1 if ceil_mode else 0)) // stride + 1
    if ceil_mode and (count - 1) * stride >= size + padding:
        count -= 1
    return np.arange(count)[:, None] * stride - padding + np.arange(kernel) * dilation


def _windows(x, kernel, stride, padding, dilation=(1, 1), ceil_mode=False):
    height, width = x.shape[2:]
    rows = _taps(height, kernel[0], stride[0], padding[0], dilation[0], ceil_mode)[:, None, :, None]
    columns = _taps(width, kernel[1], stride[1], padding[1], dilation[1], ceil_mode)[None, :, None, :]
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    windows = np.where(inside, rows * width + columns, height * width)
    return windows.reshape(*windows.shape[:2], math.prod(kernel))


def _pixels(x):
    return math.prod(x.shape[2:])


def _gathered(x, windows, fill):
    padding = np.full((*x.shape[:2], 1), fill, x.dtype)
    return np.concatenate([x.reshape(*x.shape[:2], _pixels(x)), padding], -1)[..., windows]


def _scattered(values, x, windows):
    planes = np.zeros((*x.shape[:2], _pixels(x) + 1), x.dtype)
    index = np.arange(planes.size).reshape(planes.shape)[..., windows]
    planes = scatter_total(planes, index, np.broadcast_to(values, index.shape)).reshape(planes.shape)
    return planes[..., :-1].reshape(x.shape)


def _filters(w, groups):
    return w.reshape(groups, len(w) // groups, math.prod(w.shape[1:]))


def _patches(x, w, windows, groups):
    patches = np.moveaxis(_gathered(x, windows, 0), -1, 2)
    return patches.reshape(len(x), groups, math.prod(w.shape[1:]), math.prod(windows.shape[:2]))


def conv2d(x, w, bias=None, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    windows = _windows(x, w.shape[2:], stride, padding, dilation)
    y = dot(_filters(w, groups), _patches(x, w, windows, groups)).reshape(len(x), len(w), *windows.shape[:2])
    return y if bias is None else y + bias[:, None, None]


def conv2d_grad(dy, x, w, bias=None, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    windows = _windows(x, w.shape[2:], stride, padding, dilation)
    grouped = dy.reshape(len(x), groups, len(w) // groups, _pixels(dy))
    dpatches = dot(_filters(w, groups).mT, grouped).reshape(*x.shape[:2], _pixels(w), *dy.shape[2:])
    dw = total(dot(grouped, _patches(x, w, windows, groups).mT), 0).reshape(w.shape)
    dbias = None if bias is None else total(dy, (0, 2, 3))
    return _scattered(np.moveaxis(dpatches, 2, -1), x, windows), dw, dbias


def max_pool2d(x, kernel, stride=(1, 1), padding=(0, 0), ceil_mode=False):
    lowest = -np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min
    return _gathered(x, _windows(x, kernel, stride, padding, ceil_mode=ceil_mode), lowest).max(-1)


def max_pool2d_grad(dy, x, kernel, stride=(1, 1), padding=(0, 0), ceil_mode=False):
    windows = _windows(x, kernel, stride, padding, ceil_mode=ceil_mode)
    values = _gathered(x, windows, -np.inf)
    winners = (values == values.max(-1, keepdims=True)) & (windows < _pixels(x))
    return (_scattered(dy[..., None] * shares(winners, x.dtype), x, windows),)


def _window_sizes(x, windows, count_include_pad):
    return windows.shape[-1] if count_include_pad else (windows < _pixels(x)).sum(-1).astype(x.dtype)


def avg_pool2d(x, kernel, stride=(1, 1), padding=(0, 0), count_include_pad=False):
    windows = _windows(x, kernel, stride, padding)
    return quotient(accumulate(_gathered(x, windows, 0)), _window_sizes(x, windows, count_include_pad))


def avg_pool2d_grad(dy, x, kernel, stride=(1, 1), padding=(0, 0), count_include_pad=False):
    windows = _windows(x, kernel, stride, padding)
    return (_scattered(quotient(dy, _window_sizes(x, windows, count_include_pad))[..., None], x, windows),)
