"""Elementwise operators of the Array API, and the core ones like them."""

import math

import numpy as np
from scipy import special

from detection.kernels.axes import unbroadcast
from detection.kernels.primitives import exponential, logistic, shares


def abs(x):
    return np.abs(x)


def abs_grad(dy, x):
    return (dy * np.sign(x),)


def negative(x):
    return -x


def sign(x):
    return np.sign(x)


def square(x):
    return x * x


def square_grad(dy, x):
    return (2 * (dy * x),)


def cube(x):
    return x * x * x


def cube_grad(dy, x):
    return (3 * (dy * x * x),)


def sqrt(x):
    return np.sqrt(x)


def sqrt_grad(dy, x):
    return (dy / (2 * np.sqrt(x)),)


def rsqrt(x):
    return 1 / np.sqrt(x)


def rsqrt_grad(dy, x):
    return (-0.5 * dy / np.sqrt(x) / x,)


def cbrt(x):
    return np.cbrt(x)


def cbrt_grad(dy, x):
    return (dy / (3 * np.cbrt(x) ** 2),)


def reciprocal(x):
    return 1 / x


def reciprocal_grad(dy, x):
    return (-dy / x / x,)


def exp(x):
    return exponential(x)


def exp_grad(dy, x):
    return (dy * exponential(x),)


def expm1(x):
    return np.expm1(x)


def expm1_grad(dy, x):
    return exp_grad(dy, x)


def log(x):
    return np.log(x)


def log_grad(dy, x):
    return (dy / x,)


def log1p(x):
    return np.log1p(x)


def log1p_grad(dy, x):
    return (dy / (1 + x),)


def log2(x):
    return np.log2(x)


def log10(x):
    return np.log10(x)


def sin(x):
    return np.sin(x)


def sin_grad(dy, x):
    return (dy * np.cos(x),)


def cos(x):
    return np.cos(x)


def cos_grad(dy, x):
    return (-dy * np.sin(x),)


def tan(x):
    return np.tan(x)


def atan(x):
    return np.arctan(x)


def acos(x):
    return np.arccos(x)


def sinh(x):
    return np.sinh(x)


def cosh(x):
    return np.cosh(x)


def tanh(x):
    return np.tanh(x)


def tanh_grad(dy, x):
    return (dy * (4 * logistic(2 * x) * logistic(-2 * x)),)


def asinh(x):
    return np.arcsinh(x)


def asinh_grad(dy, x):
    return (dy / np.hypot(x, 1),)


def acosh(x):
    return np.arccosh(x)


def atanh(x):
    return np.arctanh(x)


def erf(x):
    return special.erf(x)


def erf_grad(dy, x):
    return (dy * (2 / math.sqrt(math.pi) * exponential(-x * x)),)


def erfc(x):
    return special.erfc(x)


def erfc_grad(dy, x):
    return erf_grad(-dy, x)


def floor(x):
    return np.floor(x)


def ceil(x):
    return np.ceil(x)


def trunc(x):
    return np.trunc(x)


def round(x):
    return np.round(x)


def isnan(x):
    return np.isnan(x)


def isfinite(x):
    return np.isfinite(x)


def signbit(x):
    return np.signbit(x)


def logical_not(x):
    return np.logical_not(x)


def add(x1, x2):
    return x1 + x2


def add_grad(dy, x1, x2):
    return unbroadcast(dy, x1), unbroadcast(dy, x2)


def subtract(x1, x2):
    return x1 - x2


def subtract_grad(dy, x1, x2):
    return unbroadcast(dy, x1), unbroadcast(-dy, x2)


def multiply(x1, x2):
    return x1 * x2


def multiply_grad(dy, x1, x2):
    return unbroadcast(dy * x2, x1), unbroadcast(dy * x1, x2)


def divide(x1, x2):
    return x1 / x2


def divide_grad(dy, x1, x2):
    da, db = divide_backward(x2, x1 / x2, dy)
    return unbroadcast(da, x1), db


def divide_backward(b, c, dc):
    return dc / b, unbroadcast(-dc * (c / b), b)


def floor_divide(x1, x2):
    if x1.dtype.kind != "f":
        return x1 // x2
    # NumPy follows Python at the infinities; the standard prefers the floor of the quotient.
    return np.where(np.isinf(x1) | np.isinf(x2), np.floor(x1 / x2), x1 // x2)


def remainder(x1, x2):
    return np.remainder(x1, x2)


def pow(x1, x2):
    if x1.dtype.kind != "f":
        return np.power(x1, np.maximum(x2, 0))
    # NumPy may take a square root for an exponent of 0.5, which is wrong at −0 and −inf.
    sign_is_dropped = (x2 == 0.5) & ((x1 == 0) | np.isinf(x1))
    return np.power(np.where(sign_is_dropped, np.abs(x1), x1), x2)


def pow_grad(dy, x1, x2):
    power = pow(x1, x2)
    # Dividing avoids rounding x2 − 1, an error that a large logarithm would magnify.
    divisible = np.isfinite(power) & (np.abs(power) >= np.finfo(x1.dtype).tiny) & (x1 != 0)
    by_base = np.where(x2 == 0, 0, x2 * np.where(divisible, power / x1, pow(x1, x2 - 1)))
    by_exponent = np.where((x1 == 0) & (x2 >= 0), 0, power * np.log(x1))
    return unbroadcast(dy * by_base, x1), unbroadcast(dy * by_exponent, x2)


def maximum(x1, x2):
    return np.maximum(x1, x2)


def maximum_grad(dy, x1, x2):
    share = shares(np.stack([x1 >= x2, x2 >= x1], -1), dy.dtype)
    return unbroadcast(dy * share[..., 0], x1), unbroadcast(dy * share[..., 1], x2)


def minimum(x1, x2):
    return np.minimum(x1, x2)


def minimum_grad(dy, x1, x2):
    return maximum_grad(dy, -x1, -x2)


def hypot(x1, x2):
    return np.hypot(x1, x2)


def hypot_grad(dy, x1, x2):
    length = np.hypot(x1, x2)
    length = np.where(length == 0, 1, length)
    return unbroadcast(dy * (x1 / length), x1), unbroadcast(dy * (x2 / length), x2)


def logaddexp(x1, x2):
    return np.logaddexp(x1, x2)


def logaddexp_grad(dy, x1, x2):
    return unbroadcast(dy * logistic(x1 - x2), x1), unbroadcast(dy * logistic(x2 - x1), x2)


def atan2(x1, x2):
    return np.arctan2(x1, x2)


def copysign(x1, x2):
    return np.copysign(x1, x2)


def equal(x1, x2):
    return x1 == x2


def less(x1, x2):
    return x1 < x2


def greater_equal(x1, x2):
    return x1 >= x2


def bitwise_and(x1, x2):
    return x1 & x2


def bitwise_or(x1, x2):
    return x1 | x2


def bitwise_xor(x1, x2):
    return x1 ^ x2


def bitwise_right_shift(x1, x2):
    return x1 >> x2


def clip(x, min=None, max=None):
    return np.clip(x, min, max)


def where(condition, x1, x2):
    return np.where(condition, x1, x2)


def where_grad(dy, condition, x1, x2):
    return None, unbroadcast(np.where(condition, dy, 0), x1), unbroadcast(np.where(condition, 0, dy), x2)
