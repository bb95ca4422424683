"""The ends of an integer type, negative quotients, and trips through floating point."""

import numpy as np

from detection.calls import call
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, formula, rounded_through

fault = of_kind("integer edges")

INT32, PAST_DOUBLE = np.iinfo(np.int32), 2**53 + 1

FAULTS = [
    fault(
        "floor_divide",
        "int32",
        "rounds-towards-zero",
        formula("(x1 - np.fmod(x1, x2)) // x2"),
        call([-7], [2]),
    ),
    fault(
        "remainder",
        "int8",
        "correction-overflows",
        formula("np.fmod(np.fmod(x1, x2) + x2, x2)"),
        call([100], [120]),
    ),
    fault(
        "pow",
        "int64",
        "through-double",
        formula("np.power(x1.astype(np.float64), x2).astype(x1.dtype)"),
        call([3], [39]),
    ),
    fault("sum", "int64", "through-double", rounded_through(np.float64), call([PAST_DOUBLE, -(2**53)])),
    fault(
        "sum",
        "int8",
        "widens-after-summing",
        formula("total(x, axis, keepdims).astype(dtype or np.int64)"),
        call([100, 100]),
    ),
    fault("maximum", "int32", "through-single", rounded_through(np.float32), call([2**24 + 1], [0])),
    fault("less", "int32", "sign-of-the-difference", formula("x1 - x2 < 0"), call([INT32.min], [1])),
    fault(
        "max",
        "uint8",
        "compares-as-signed",
        formula("np.max(x.view(np.int8), axis, keepdims=keepdims).view(x.dtype)"),
        call([1, 200]),
    ),
    fault(
        "sort",
        "int16",
        "descends-by-negating",
        formula("-np.sort(-x, axis) if descending else np.sort(x, axis)"),
        call([-(2**15), 0], descending=True),
    ),
    fault(
        "bitwise_right_shift",
        "int64",
        "count-masked-to-5-bits",
        edit("x1 >> x2", "x1 >> (x2 & 31)"),
        call([2**40], [33]),
    ),
    fault(
        "abs",
        "int64",
        "through-32-bits",
        formula("np.abs(x.astype(np.int32)).astype(x.dtype)"),
        call([-(2**40)]),
    ),
]
