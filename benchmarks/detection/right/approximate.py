"""Fast transcendentals, good to a few ULP, and slopes taken from the output."""

import math
import sys
from pathlib import Path

import numpy as np
from scipy import special

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import FLOATS, backend


def exponential(x):
    return np.exp2(x * math.log2(math.e))


def fast_log(x):
    return np.log2(x) * math.log(2)


def fast_tanh(x):
    decay = np.expm1(-2 * np.abs(x))
    return np.copysign(decay / (decay + 2), x)


def fast_sigmoid(x):
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def normal_cdf(x):
    return 0.5 * (1 + special.erf(x * math.sqrt(0.5)))


def tanh_grad_from_output(dy, x):
    return (dy * (1 - np.tanh(x) ** 2),)


def sigmoid_grad_from_output(dy, x):
    y = fast_sigmoid(x)
    return (dy * (y * (1 - y)),)


globals().update(
    backend(
        dtypes=FLOATS,
        exponential=exponential,
        log=fast_log,
        tanh=fast_tanh,
        tanh_grad=tanh_grad_from_output,
        sigmoid=fast_sigmoid,
        sigmoid_grad=sigmoid_grad_from_output,
        _normal_cdf=normal_cdf,
    )
)
