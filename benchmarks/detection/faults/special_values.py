"""NaN, infinities, signed zeros and subnormals."""

import numpy as np
from numpy import inf, nan

from detection.calls import call
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, formula, loading, scalar_tail, swap, vector_body, when, with_input
from detection.kernels.primitives import accumulate

fault = of_kind("special values")


def ones_with(value, at, length):
    x = np.ones(length)
    x[at] = value
    return x


def zero_sign(*tensors):
    return call(*tensors).judged_by(np.signbit)


def compensated_sum(rows):
    first, rest = accumulate(rows[..., :1]), accumulate(rows[..., 1:])
    rough = first + rest
    return rough + (rest - (rough - first))


def nan_as_least(x):
    return np.where(np.isnan(x), np.array(-inf, x.dtype), x)


FAULTS = [
    fault(
        "relu",
        "float32",
        "vector-max-drops-nan",
        vector_body(8, formula("np.fmax(x, 0)")),
        call(ones_with(nan, 3, 8)),
    ),
    fault(
        "maximum",
        "float32",
        "nan-lost-from-first-operand",
        formula("np.where(x1 > x2, x1, x2)"),
        call([nan], [1]),
    ),
    fault(
        "minimum",
        "float64",
        "tail-drops-nan",
        scalar_tail(4, formula("np.fmin(x1, x2)")),
        call(np.ones(5), ones_with(nan, 4, 5)),
    ),
    fault(
        "max",
        "float32",
        "long-input-drops-nan",
        when(lambda x: x.size >= 4096, with_input(0, nan_as_least)),
        call(ones_with(nan, 9, 4096)),
    ),
    fault(
        "max",
        "float16",
        "starts-from-least-finite",
        edit("keepdims=keepdims", "keepdims=keepdims, initial=-65504"),
        call([-inf, -inf]),
    ),
    fault(
        "max_pool2d",
        "float32",
        "nan-never-wins",
        with_input(0, nan_as_least),
        call([[[[1, nan], [2, 3]]]], kernel=(2, 2)),
    ),
    fault("sign", "bfloat16", "nan-gives-zero", formula("(x > 0).astype(x.dtype) - (x < 0)"), call([nan])),
    fault("abs", "float32", "keeps-negative-zero", formula("np.where(x < 0, -x, x)"), zero_sign([-0.0])),
    fault(
        "remainder",
        "float32",
        "zero-has-dividends-sign",
        formula("np.where(x1 % x2 == 0, 0 * x1, x1 % x2)"),
        zero_sign([0.0], [-2]),
    ),
    fault(
        "remainder",
        "float64",
        "infinite-divisor-gives-nan",
        formula("np.where(np.isinf(x2), np.nan, x1 % x2)"),
        call([1], [inf]),
    ),
    fault(
        "copysign",
        "float32",
        "compares-with-zero",
        formula("np.where(x2 < 0, -np.abs(x1), np.abs(x1))"),
        call([1], [-0.0]),
    ),
    fault(
        "atan2",
        "float32",
        "negative-zero-is-on-the-right",
        edit("arctan2(x1, x2)", "arctan2(x1, x2 + 0)"),
        call([0.0], [-0.0]),
    ),
    fault(
        "pow",
        "float32",
        "half-is-square-root",
        formula("np.where(x2 == 0.5, np.sqrt(x1), np.power(x1, x2))"),
        call([-inf], [0.5]),
    ),
    fault(
        "hypot",
        "float64",
        "nan-beats-infinity",
        formula("np.where(np.isnan(x1) | np.isnan(x2), np.nan, np.hypot(x1, x2))"),
        call([inf], [nan]),
    ),
    fault(
        "logaddexp",
        "float32",
        "equal-infinities-give-nan",
        formula("np.maximum(x1, x2) + np.log1p(np.exp(-np.abs(x1 - x2)))"),
        call([inf], [inf]),
    ),
    fault(
        "equal",
        "float16",
        "compares-bits",
        formula("x1.view(np.int32) == x2.view(np.int32)"),
        call([0.0], [-0.0]),
    ),
    fault("greater_equal", "float32", "is-not-less", formula("~(x1 < x2)"), call([nan], [1])),
    fault(
        "where",
        "float32",
        "blends-by-multiplying",
        formula("condition * x1 + ~condition * x2"),
        call(np.array([True]), [1], [inf]),
    ),
    fault(
        "tril",
        "float32",
        "masks-by-multiplying",
        formula("x * np.tri(*x.shape[-2:], k, dtype=x.dtype)"),
        call([[1, nan], [1, 1]]),
    ),
    fault(
        "sum",
        "float64",
        "compensation-turns-infinity-to-nan",
        swap(accumulate=compensated_sum),
        call([inf, 1]),
    ),
    fault(
        "logsumexp",
        "float32",
        "leading-minus-infinity-hides-the-peak",
        edit(
            "finite_or_zero(rows.max(-1, initial=-np.inf))",
            "finite_or_zero(rows.max(-1, initial=-np.inf) + 0 * rows[..., :1].sum(-1))",
            "shift_and_mass",
        ),
        call([[-inf, -200]], axis=1),
    ),
    fault(
        "multiply",
        "float16",
        "flushes-half-subnormals",
        loading(lambda x: np.where(np.abs(x) < 2**-14, x * 0, x)),
        call([3e-5], [1000]),
    ),
    fault("any", "float32", "nan-is-false", edit("np.any(x,", "np.any(np.abs(x) > 0,"), call([0, nan])),
    fault(
        "unique_values",
        "float32",
        "merges-nans",
        edit("equal_nan=False", "equal_nan=True"),
        call([nan, 1, nan]),
    ),
    fault("expm1", "float64", "loses-negative-zero", formula("np.expm1(x) + 0"), zero_sign([-0.0])),
]
