"""An intermediate that leaves the range, though the result is ordinary."""

import numpy as np

from detection.calls import call, indices
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, formula, swap

fault = of_kind("intermediate overflow")


def product_stored_as_half(a, b):
    return (a @ b).astype(np.float16).astype(a.dtype)


LARGE_HEAD = np.full((1, 1, 2, 4), 200.0)

FAULTS = [
    fault(
        "hypot", "float32", "unscaled-squares", formula("np.sqrt(x1 * x1 + x2 * x2)"), call([3e20], [4e20])
    ),
    fault(
        "vector_norm",
        "float32",
        "scales-only-large-values",
        edit("(extreme > 0)", "(extreme > 1)"),
        call([3e-25, 4e-25]),
    ),
    fault("softplus", "float32", "no-linear-branch", formula("np.log1p(np.exp(x))"), call([100])),
    fault("sigmoid", "float32", "exp-over-one-plus-exp", formula("np.exp(x) / (1 + np.exp(x))"), call([100])),
    fault(
        "tanh",
        "float64",
        "ratio-of-exponentials",
        formula("np.expm1(2 * x) / (np.expm1(2 * x) + 2)"),
        call([400]),
    ),
    fault(
        "cosh", "float32", "halves-after-the-exponential", formula("(np.exp(x) + np.exp(-x)) / 2"), call([89])
    ),
    fault(
        "acosh",
        "float32",
        "squares-its-argument",
        formula("np.log1p(x - 1 + np.sqrt((x - 1) * (x + 1)))"),
        call([1e20]),
    ),
    fault(
        "softmax",
        "float32",
        "shift-never-negative",
        edit("initial=-np.inf", "initial=0", "shift_and_mass"),
        call([-200, -201]),
    ),
    fault(
        "log_softmax",
        "float32",
        "one-shift-for-all-rows",
        edit(
            "rows.max(-1, initial=-np.inf)",
            "np.full(rows.shape[:-1], rows.max(initial=-np.inf))",
            "shift_and_mass",
        ),
        call([[0, 1], [200, 201]]),
    ),
    fault(
        "cross_entropy",
        "float32",
        "log-of-softmax",
        edit("log_softmax(logits)", "np.log(softmax(logits))"),
        call([[0, 120]], indices(0)),
    ),
    fault("hard_swish", "float32", "divides-last", formula("x * np.clip(x + 3, 0, 6) / 6"), call([1e38])),
    fault(
        "logaddexp",
        "float64",
        "unshifted",
        formula("np.where(np.maximum(x1, x2) > 0, np.log(np.exp(x1) + np.exp(x2)), np.logaddexp(x1, x2))"),
        call([800], [800]),
    ),
    fault(
        "rms_norm",
        "float16",
        "squares-in-half",
        edit("x * x", "(x * x).astype(np.float16).astype(x.dtype)", "_root_mean_square"),
        call([300, 400], [1, 1]),
    ),
    fault(
        "mean",
        "float16",
        "sum-stored-before-dividing",
        edit("accumulate(rows)", "accumulate(rows).astype(np.float16).astype(x.dtype)"),
        call([40000, 40000]),
    ),
    fault(
        "attention",
        "float16",
        "scores-stored-before-scaling",
        swap(dot=product_stored_as_half),
        call(LARGE_HEAD, LARGE_HEAD, LARGE_HEAD, None),
    ),
    fault(
        "std",
        "float16",
        "variance-stored-before-the-root",
        edit("var(x, axis, correction, keepdims)", "var(x, axis, correction, keepdims).astype(np.float16)"),
        call([-300, 300]),
    ),
    fault(
        "divide_grad",
        "float32",
        "squares-the-divisor",
        edit("-dc * (c / b)", "-dc * (c * b) / (b * b)", "divide_backward"),
        call([1], [1e20], [1e20]),
    ),
    fault(
        "asinh_grad",
        "float16",
        "square-in-half",
        edit("np.hypot(x, 1)", "np.sqrt((x * x + 1).astype(np.float16))"),
        call([1], [300]),
    ),
    fault(
        "softplus_grad",
        "float32",
        "exp-over-one-plus-exp",
        edit("logistic(x)", "np.exp(x) / (np.exp(x) + 1)"),
        call([1], [100]),
    ),
]
