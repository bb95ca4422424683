"""Gradients that are wrong only at a zero, a tie or a kink, where no one-sided derivative excuses them."""

import numpy as np

from detection.calls import call
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, formula, swap

fault = of_kind("gradients at exact points")


def sum_of_shares(*gradients):
    return np.array([gradient.sum() for gradient in gradients], gradients[0].dtype).sum()


EVERY_WINNER_TAKES_ALL = swap(shares=lambda winners, dtype: winners.astype(dtype))

FAULTS = [
    fault(
        "abs_grad",
        "float32",
        "nan-at-zero",
        edit("np.sign(x)", "(x / np.abs(x))"),
        call([1], [0]).judged_by(np.isnan),
    ),
    fault(
        "max_grad",
        "float32",
        "every-tie-takes-all",
        EVERY_WINNER_TAKES_ALL,
        call(1.0, [2, 2]).judged_by(sum_of_shares),
    ),
    fault(
        "maximum_grad",
        "float32",
        "ties-get-nothing",
        edit("shares(np.stack([x1 >= x2, x2 >= x1], -1), dy.dtype)", "np.stack([x1 > x2, x2 > x1], -1)"),
        call([1], [2], [2]).judged_by(sum_of_shares),
    ),
    fault(
        "max_pool2d_grad",
        "bfloat16",
        "every-tie-takes-all",
        EVERY_WINNER_TAKES_ALL,
        call([[[[1]]]], [[[[2, 2]]]], kernel=(1, 2)).judged_by(sum_of_shares),
    ),
    fault(
        "prod_grad",
        "float32",
        "divides-by-a-zero-factor",
        edit("before * after", "rows.prod(-1, keepdims=True) / rows"),
        call(1.0, [0, 2]),
    ),
    fault(
        "elu_grad",
        "float32",
        "neither-branch-at-zero",
        formula("(dy * ((x > 0) + (x < 0) * alpha * np.exp(np.minimum(x, 0))),)"),
        call([1], [0]),
    ),
    fault(
        "softplus_grad",
        "float64",
        "differentiates-the-stable-form",
        formula("(dy * ((x > 0) - np.sign(x) * logistic(-np.abs(x))),)"),
        call([1], [0]),
    ),
]
