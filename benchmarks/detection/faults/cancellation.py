"""Formulas that are right on paper and subtract nearly equal numbers."""

import numpy as np

from detection.calls import call
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, formula, swap, vector_body, when
from detection.kernels.primitives import accumulate

fault = of_kind("cancellation")


def one_pass_moments(rows):
    mean = accumulate(rows) / rows.shape[-1]
    return mean, np.maximum(accumulate(rows * rows) - rows.shape[-1] * mean * mean, 0)


ONE_PASS = swap(moments=one_pass_moments)
OFFSET = 10000 + np.arange(8) / 8
ONES, ZEROS = np.ones(8), np.zeros(8)

FAULTS = [
    fault("var", "float32", "one-pass", ONE_PASS, call(OFFSET)),
    fault("std", "float64", "one-pass", ONE_PASS, call(OFFSET + 1e9)),
    fault(
        "layer_norm",
        "float32",
        "one-pass-for-long-rows",
        when(lambda x: x.shape[-1] >= 64, ONE_PASS),
        call(np.tile(OFFSET, 8), np.ones(64), np.zeros(64)),
    ),
    fault("group_norm", "float32", "one-pass", ONE_PASS, call(OFFSET.reshape(1, 2, 4), [1, 1], [0, 0])),
    fault("layer_norm_grad", "float32", "one-pass", ONE_PASS, call(np.eye(8)[0], OFFSET, ONES, ZEROS)),
    fault("expm1", "float32", "exp-minus-one", formula("np.exp(x) - 1"), call([1e-8])),
    fault(
        "log1p",
        "float64",
        "series-only-below-1e-12",
        formula("np.where(np.abs(x) < 1e-12, x, np.log(1 + x))"),
        call([3e-12]),
    ),
    fault("elu", "float32", "exp-minus-one", edit("np.expm1(x)", "(np.exp(x) - 1)"), call([-1e-8])),
    fault(
        "selu",
        "float32",
        "vector-exp-minus-one",
        vector_body(16, edit("np.expm1(x)", "(np.exp(x) - 1)")),
        call(np.full(16, -1e-8)),
    ),
    fault(
        "sinh",
        "float32",
        "difference-of-exponentials",
        formula("np.where(np.abs(x) < 1, (np.exp(x) - np.exp(-x)) / 2, np.sinh(x))"),
        call([1e-9]),
    ),
    fault("tanh", "float32", "from-sigmoid", formula("2 * logistic(2 * x) - 1"), call([1e-9])),
    fault(
        "asinh",
        "float32",
        "negative-side-cancels",
        formula("np.where((x < -1) & (x > -1e6), np.log(x + np.hypot(x, 1)), np.arcsinh(x))"),
        call([-3000]),
    ),
    fault("atanh", "float64", "log-of-a-ratio", formula("0.5 * np.log((1 + x) / (1 - x))"), call([1e-17])),
    fault(
        "acos",
        "float32",
        "right-angle-minus-asin",
        formula("math.pi / 2 - np.arcsin(x)"),
        call(1 - np.arange(1, 9) * 2**-24),
    ),
    fault(
        "sin",
        "float32",
        "reduces-by-a-rounded-period",
        formula("np.sin(np.fmod(x, 2 * math.pi))"),
        call([1e6]),
    ),
    fault(
        "softplus",
        "float32",
        "log-of-one-plus",
        edit("np.log1p(exponential(-np.abs(x)))", "np.log(1 + exponential(-np.abs(x)))"),
        call([-20]),
    ),
    fault(
        "log_softmax",
        "float32",
        "subtracts-logsumexp",
        edit("shift[..., None] - np.log(mass)[..., None]", "(shift + np.log(mass))[..., None]"),
        call([1e8, 1e8]),
    ),
]
