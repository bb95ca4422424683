"""Less precision than the dtype promises: in an accumulator, a multiplier, a constant or the final store."""

import ml_dtypes
import numpy as np

from detection.calls import call, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, rounded_through, swap, when
from detection.kernels import primitives
from detection.kernels.rounding import to_bits
from detection.kernels.tiling import blocks

fault = of_kind("narrow accumulators")

BFLOAT16 = ml_dtypes.bfloat16


def narrow_scan(dtype):
    return lambda rows: primitives.running_total(rows.astype(dtype)).astype(rows.dtype)


def narrow_sum(dtype, block=1):
    """Blocks are summed rightly, and their sums added up in `dtype`."""
    return lambda rows: narrow_scan(dtype)(primitives.accumulate(blocks(rows, block)))[..., -1:].sum(-1)


def narrow_scatter(dtype):
    def scatter_total(initial, index, values):
        return primitives.scatter_total(initial.astype(dtype), index, values.astype(dtype))

    return swap(scatter_total=scatter_total)


def dot_with_half_partials(a, b):
    product = np.matmul(a[..., :0], b[..., :0, :])
    for start in range(0, a.shape[-1], 16):
        product = to_bits(product + a[..., start : start + 16] @ b[..., start : start + 16, :], 11)
    return product


TF32 = swap(dot=lambda a, b: to_bits(a, 11) @ to_bits(b, 11))
TRUNCATING_STORE = swap(store=lambda y, dtype: to_bits(y, 8, np.trunc).astype(dtype))
ONES, FIRST = np.ones(4096), np.zeros(4096, np.int64)

FAULTS = [
    fault("sum", "float16", "accumulates-in-half", swap(accumulate=narrow_sum(np.float16)), call(ONES)),
    fault(
        "mean",
        "bfloat16",
        "block-sums-added-in-bfloat16",
        swap(accumulate=narrow_sum(BFLOAT16, 32)),
        call(np.ones(32768)),
    ),
    fault("sum", "float64", "accumulates-in-single", swap(accumulate=narrow_sum(np.float32)), call(noise(5))),
    fault(
        "cumulative_sum",
        "bfloat16",
        "carries-the-stored-value",
        swap(running_total=narrow_scan(BFLOAT16)),
        call(ONES),
    ),
    fault(
        "softmax", "bfloat16", "denominator-in-bfloat16", swap(accumulate=narrow_sum(BFLOAT16)), call(ONES)
    ),
    fault("scatter_add", "bfloat16", "atomics-in-bfloat16", narrow_scatter(BFLOAT16), call([0], FIRST, ONES)),
    fault(
        "embedding_grad",
        "float16",
        "atomics-in-half",
        narrow_scatter(np.float16),
        call(ONES[:, None], [[0]], FIRST),
    ),
    fault(
        "avg_pool2d_grad",
        "bfloat16",
        "accumulates-in-the-output",
        narrow_scatter(BFLOAT16),
        call(np.ones((1, 1, 1, 1024)), np.ones((1, 1, 1, 2047)), kernel=(1, 1024)),
    ),
    fault("matmul", "float32", "tf32", TF32, call(noise(2, 3), noise(3, 2))),
    fault(
        "conv2d",
        "float32",
        "tf32-from-8-channels",
        when(lambda x: x.shape[1] >= 8, TF32),
        call(noise(1, 8, 2, 2), noise(2, 8, 1, 1), None),
    ),
    fault("fc_grad", "float32", "tf32", TF32, call(noise(2, 2), noise(2, 3), noise(2, 3, seed=1), noise(2))),
    fault(
        "matmul",
        "float16",
        "partial-products-in-half",
        swap(dot=dot_with_half_partials),
        call([np.full(8192, 0.1)], np.ones((8192, 1))),
    ),
    fault("erf", "float64", "argument-through-single", rounded_through(np.float32), call([0.1])),
    fault(
        "gelu",
        "float64",
        "constant-in-single",
        edit("math.sqrt(0.5)", "float(np.float32(math.sqrt(0.5)))", "_normal_cdf"),
        call([-2]),
    ),
    fault("add", "bfloat16", "truncating-store", TRUNCATING_STORE, call([1], [255 / 2**15])),
    fault("multiply", "bfloat16", "truncating-store", TRUNCATING_STORE, call([158], [209])),
]
