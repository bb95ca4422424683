"""Subnormals of the compute type become zeros on the way in and on the way out."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels import primitives
from detection.kernels.assembly import FLOATS, backend

ARITHMETIC = [
    *("add", "subtract", "multiply", "divide", "square", "cube", "sqrt", "rsqrt", "reciprocal", "hypot"),
    *(
        "exp",
        "expm1",
        "log",
        "log1p",
        "sin",
        "tanh",
        "erfc",
        "relu",
        "leaky_relu",
        "sigmoid",
        "swish",
        "gelu",
    ),
    *("softplus", "sum", "mean", "matmul", "fc", "softmax", "layer_norm", "conv2d", "avg_pool2d"),
]


def _flushed(x):
    return np.where(np.abs(x) < np.finfo(x.dtype).tiny, x * 0, x) if x.dtype.kind == "f" else x


def load(x):
    return _flushed(primitives.load(x))


def store(y, dtype):
    return primitives.store(_flushed(y), dtype)


globals().update(backend(ARITHMETIC, FLOATS, load=load, store=store))
