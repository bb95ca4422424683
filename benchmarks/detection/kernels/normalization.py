"""Layer, RMS, batch and group normalization."""

import math

import numpy as np

from detection.kernels.axes import unbroadcast
from detection.kernels.primitives import accumulate, moments, multiply_add, quotient, stage


def _row_mean(rows):
    return quotient(accumulate(rows), rows.shape[-1])[..., None]


def _standardized(rows, eps):
    mean, squares = moments(rows)
    spread = np.sqrt(quotient(squares, rows.shape[-1]) + eps)[..., None]
    return quotient(rows - mean[..., None], spread), spread


def _standardized_grad(dy, unit, spread):
    return quotient(dy - _row_mean(dy) - unit * _row_mean(dy * unit), spread)


def layer_norm(x, weight, bias, eps=1e-5):
    return multiply_add(stage(_standardized(x, eps)[0]), weight, bias)


def layer_norm_grad(dy, x, weight, bias, eps=1e-5):
    unit, spread = _standardized(x, eps)
    dx = _standardized_grad(dy * weight, unit, spread)
    return dx, unbroadcast(dy * unit, weight), unbroadcast(dy, bias)


def _root_mean_square(x, eps):
    return np.sqrt(_row_mean(x * x) + eps)


def rms_norm(x, weight, eps=1e-6):
    return stage(quotient(x, _root_mean_square(x, eps))) * weight


def rms_norm_grad(dy, x, weight, eps=1e-6):
    root = _root_mean_square(x, eps)
    unit, weighted = quotient(x, root), dy * weight
    return quotient(weighted - unit * _row_mean(weighted * unit), root), unbroadcast(dy * unit, weight)


def _per_channel(x, *vectors):
    return [vector.reshape(vector.shape + (1,) * (x.ndim - 2)) for vector in vectors]


def _channel_total(gradient, channels):
    return unbroadcast(gradient, channels).ravel()


def batch_norm(x, mean, var, weight, bias, eps=1e-5):
    mean, var, weight, bias = _per_channel(x, mean, var, weight, bias)
    return multiply_add(stage(quotient(x - mean, np.sqrt(var + eps))), weight, bias)


def batch_norm_grad(dy, x, mean, var, weight, bias, eps=1e-5):
    mean, var, weight, bias = _per_channel(x, mean, var, weight, bias)
    spread = np.sqrt(var + eps)
    unit, dx = quotient(x - mean, spread), quotient(dy * weight, spread)
    return dx, *(_channel_total(part, mean) for part in (-dx, -0.5 * dx * unit / spread, dy * unit, dy))


def _grouped(x, groups):
    return x.reshape(len(x), groups, math.prod(x.shape[1:]) // groups)


def group_norm(x, weight, bias, groups=1, eps=1e-5):
    unit, _ = _standardized(_grouped(x, groups), eps)
    return multiply_add(stage(unit.reshape(x.shape)), *_per_channel(x, weight, bias))


def group_norm_grad(dy, x, weight, bias, groups=1, eps=1e-5):
    (weight,) = _per_channel(x, weight)
    unit, spread = _standardized(_grouped(x, groups), eps)
    dx = _standardized_grad(_grouped(dy * weight, groups), unit, spread)
    return dx.reshape(x.shape), _channel_total(dy * unit.reshape(x.shape), weight), _channel_total(dy, weight)
