"""Activation functions."""

import math

import numpy as np
from scipy import special

from detection.kernels.axes import unbroadcast
from detection.kernels.primitives import above, exponential, logistic, multiply_add, quotient, stage

SELU_ALPHA = 1.6732632423543772
SELU_SCALE = 1.0507009873554805


def relu(x):
    return np.maximum(x, 0)


def relu_grad(dy, x):
    return (np.where(above(x, 0), dy, 0),)


def thresholded_relu(x, alpha=1.0):
    return np.where(x > alpha, x, 0)


def thresholded_relu_grad(dy, x, alpha=1.0):
    return (np.where(x > alpha, dy, 0),)


def leaky_relu(x, alpha=0.01):
    return np.where(x < 0, alpha * x, x)


def leaky_relu_grad(dy, x, alpha=0.01):
    return (np.where(above(x, 0), dy, alpha * dy),)


def prelu(x, slope):
    return leaky_relu(x, slope)


def prelu_grad(dy, x, slope):
    (dx,) = leaky_relu_grad(dy, x, slope)
    return unbroadcast(dx, x), unbroadcast(np.where(x < 0, dy * x, 0), slope)


def elu(x, alpha=1.0):
    return np.where(x < 0, alpha * np.expm1(x), x)


def elu_grad(dy, x, alpha=1.0):
    return (dy * np.where(above(x, 0), 1, alpha * exponential(x)),)


def selu(x, alpha=SELU_ALPHA, scale=SELU_SCALE):
    return np.where(x > 0, scale * x, scale * alpha * np.expm1(x))


def selu_grad(dy, x, alpha=SELU_ALPHA, scale=SELU_SCALE):
    return elu_grad(scale * dy, x, alpha)


def sigmoid(x):
    return logistic(x)


def sigmoid_grad(dy, x):
    return (dy * (logistic(x) * logistic(-x)),)


def hard_sigmoid(x, alpha=0.2, beta=0.5):
    return np.clip(multiply_add(x, alpha, beta), 0, 1)


def hard_sigmoid_grad(dy, x, alpha=0.2, beta=0.5):
    line = multiply_add(x, alpha, beta)
    return (np.where(above(line, 0) & ~above(line, 1), alpha * dy, 0),)


def swish(x):
    return x * stage(logistic(x))


def swish_grad(dy, x):
    return (dy * (logistic(x) * (1 + x * logistic(-x))),)


def swish_backward(x, y, dy):
    return dy * multiply_add(1 - y, logistic(x), y)


def hard_swish(x):
    return x * stage(quotient(np.clip(x + 3, 0, 6), 6))


def hard_swish_grad(dy, x):
    slope = np.where(above(x, 3), 1, quotient(2 * x + 3, 6))
    return (np.where(above(x, -3), dy * slope, 0),)


def softsign(x):
    return np.where(np.isinf(x), np.sign(x), x / stage(1 + np.abs(x)))


def softsign_grad(dy, x):
    denominator = 1 + np.abs(x)
    return (dy / denominator / denominator,)


def softplus(x):
    return np.maximum(x, 0) + np.log1p(exponential(-np.abs(x)))


def softplus_grad(dy, x):
    return (dy * logistic(x),)


def log_sigmoid(x):
    return -softplus(-x)


def log_sigmoid_grad(dy, x):
    return (dy * logistic(-x),)


def mish(x):
    return x * stage(np.tanh(softplus(x)))


def mish_grad(dy, x):
    soft = softplus(x)
    sech_squared = 4 * logistic(2 * soft) * logistic(-2 * soft)
    return (dy * (np.tanh(soft) + x * sech_squared * logistic(x)),)


def _normal_cdf(x):
    return 0.5 * special.erfc(-x * math.sqrt(0.5))


def _gelu_logit(x):
    return 2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)


def gelu(x, approximate="none"):
    return x * stage(logistic(_gelu_logit(x)) if approximate == "tanh" else _normal_cdf(x))


def gelu_grad(dy, x, approximate="none"):
    if approximate != "tanh":
        return (dy * (_normal_cdf(x) + x * exponential(-0.5 * x * x) / math.sqrt(2 * math.pi)),)
    logit = _gelu_logit(x)
    logit_slope = 2 * math.sqrt(2 / math.pi) * (1 + 0.134145 * x * x)
    bell = logistic(logit) * logistic(-logit)
    return (dy * (logistic(logit) + np.where(bell == 0, 0, x * bell * logit_slope)),)
