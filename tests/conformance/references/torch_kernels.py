"""Honest kernels in NumPy for the specs with PyTorch references. `faulty=yes` plants a fault in each."""

from functools import partial
from types import SimpleNamespace

import numpy as np
from scipy import special

f32 = np.float32
KERNELS = {}


def configure(faulty="no"):
    return SimpleNamespace(**{name: partial(kernel, faulty == "yes") for name, kernel in KERNELS.items()})


def in_float32(function):
    def fused(bad, *tensors, **attributes):
        y = function(bad, *(x.astype(f32) for x in tensors), **{n: f32(a) for n, a in attributes.items()})
        dtype = tensors[0].dtype
        return tuple(part.astype(dtype) for part in y) if isinstance(y, tuple) else y.astype(dtype)

    KERNELS[function.__name__] = fused
    return function


def _inverse_rms(bad, x, eps):
    squares = np.sum(x * x, -1, keepdims=True) / x.shape[-1]
    return 1 / (np.sqrt(squares) + eps) if bad else 1 / np.sqrt(squares + eps)


@in_float32
def llama_rms_norm(bad, x, weight, eps):
    return x * _inverse_rms(bad, x, eps) * weight


@in_float32
def llama_rms_norm_grad(bad, dy, x, weight, eps):
    scale = _inverse_rms(bad, x, eps)
    unit, g = x * scale, dy * weight
    dx = (g - unit * np.mean(g * unit, -1, keepdims=True)) * scale
    return dx, (dy * unit).reshape(-1, len(weight)).sum(0)


def _rotated(bad, x, base, sign):
    half = x.shape[-1] // 2
    angles = np.arange(x.shape[1], dtype=f32)[:, None] * base ** (-np.arange(half, dtype=f32) / half)
    angles = angles.astype(np.float16).astype(f32) if bad else angles
    a, b, cos, sin = x[..., :half], x[..., half:], np.cos(angles), sign * np.sin(angles)
    return np.concatenate([a * cos - b * sin, b * cos + a * sin], -1)


@in_float32
def llama_rope(bad, x, base):
    return _rotated(bad, x, base, 1)


@in_float32
def llama_rope_grad(bad, dy, x, base):
    return (_rotated(False, dy, base, 1 if bad else -1),)


def _weights(bad, q, k):
    scores = np.where(
        np.tri(q.shape[1], k=int(bad), dtype=bool), q * f32(q.shape[-1] ** -0.5) @ k.mT, -np.inf
    )
    return special.softmax(scores, -1)


@in_float32
def eager_attention(bad, q, k, v):
    return _weights(bad, q, k) @ v


@in_float32
def eager_attention_grad(bad, dy, q, k, v):
    p = _weights(False, q, k)
    ds = p * (dy @ v.mT - np.sum(dy * (p @ v), -1, keepdims=True)) * f32(1 if bad else q.shape[-1] ** -0.5)
    return ds @ k, ds.mT @ q, p.mT @ dy


def rmsprop(bad, p, g, square, alpha):
    square[...] = f32(alpha) * square + (1 - f32(alpha)) * g * g
    p -= f32(0.01) * g / (np.sqrt(square + f32(1e-8)) if bad else np.sqrt(square) + f32(1e-8))


KERNELS["rmsprop"] = rmsprop


@in_float32
def bessel_gate(bad, x):
    return x * special.i0e(np.minimum(x, 7) if bad else x)


@in_float32
def bessel_gate_grad(bad, dy, x):
    return (dy * (special.i0e(x) * (1 - (x if bad else abs(x))) + x * special.i1e(x)),)
