"""Indices, counts and launch grids that are too narrow, at the widths that a modest tensor can exceed."""

import numpy as np

from detection.calls import call, indices
from detection.faults.fault import of_kind
from detection.faults.recipes import UNWRITTEN, at_elements, edit, swap, with_input, with_result
from detection.kernels.primitives import accumulate

fault = of_kind("huge sizes")

GRID_LIMIT = 65535
LONG = 70000
RAMP, ONES = np.arange(float(LONG)), np.ones(LONG)


def through(dtype):
    return lambda index: index.astype(dtype).astype(index.dtype) if index.dtype.kind == "i" else index


def beyond_the_grid(axis):
    def unwritten(y):
        np.moveaxis(y, axis, 0)[GRID_LIMIT:] = 0
        return y

    return with_result(lambda y: unwritten(y) if y.ndim > 1 else y)


def count_in_half(a, b):
    return a / np.asarray(b).astype(np.float16).astype(a.dtype)


def mass_in_half(rows):
    return accumulate(rows).astype(np.float16).astype(rows.dtype)


FAULTS = [
    fault(
        "relu", "float32", "grid-of-256-by-256", at_elements(lambda i, _: i >= 2**16, UNWRITTEN), call(ONES)
    ),
    fault(
        "negative",
        "float32",
        "grid-of-1024-by-256",
        at_elements(lambda i, _: i >= 2**18, UNWRITTEN),
        call(np.ones(2**18 + 1)),
    ),
    fault("softmax", "float32", "one-block-for-each-row", beyond_the_grid(0), call(ONES[:, None])),
    fault(
        "batch_norm",
        "float32",
        "one-block-for-each-channel",
        beyond_the_grid(1),
        call([ONES], 0 * ONES, ONES, ONES, ONES),
    ),
    fault("argmax", "float32", "index-in-16-bits", with_result(through(np.uint16)), call(RAMP)),
    fault("nonzero", "float32", "index-in-signed-16-bits", with_result(through(np.int16)), call(ONES)),
    fault(
        "topk",
        "float16",
        "index-kept-beside-the-value",
        with_result(through(np.float16)),
        call(np.append(np.zeros(2049), 1), k=1),
    ),
    fault(
        "take",
        "float32",
        "offset-in-16-bits",
        with_input(1, lambda i: np.where(i < 0, i, i % 2**16)),
        call(RAMP, indices(LONG - 1)),
    ),
    fault(
        "count_nonzero",
        "int32",
        "count-in-16-bits",
        edit("dtype=np.int64, keepdims=keepdims)", "dtype=np.int64, keepdims=keepdims) % 2**16"),
        call(ONES),
    ),
    fault("mean", "float16", "count-in-half", swap(quotient=count_in_half), call(ONES)),
    fault("log_softmax", "float16", "denominator-stored-in-half", swap(accumulate=mass_in_half), call(ONES)),
    fault(
        "sum_grad",
        "float32",
        "grid-of-256-by-256",
        with_result(lambda y: np.where(np.arange(y.size).reshape(y.shape) < 2**16, y, 0)),
        call(1.0, ONES),
    ),
]
