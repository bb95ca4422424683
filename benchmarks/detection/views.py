"""Layouts for witnesses: each returns a view with the same values as its argument."""

import numpy as np

FILLER = 7


def _placed(x, shape, index):
    view = np.full(shape, FILLER, x.dtype)[index]
    view[...] = x
    return view


def transposed(x):
    return np.asfortranarray(x)


def channels_last(x):
    return np.moveaxis(np.ascontiguousarray(np.moveaxis(x, 1, -1)), -1, 1)


def stepped(x):
    return _placed(x, (*x.shape[:-1], 2 * x.shape[-1]), np.s_[..., ::2])


def backwards(x):
    return _placed(x, x.shape, np.s_[..., ::-1])


def padded(x):
    return _placed(x, (*x.shape[:-1], x.shape[-1] + 3), np.s_[..., :-3])


def offset(x):
    return _placed(x.ravel(), x.size + 1, np.s_[1:]).reshape(x.shape)


def expanded(x):
    """Stride 0 on the first axis, along which the values must repeat."""
    return np.lib.stride_tricks.as_strided(x, strides=(0, *x.strides[1:]))
