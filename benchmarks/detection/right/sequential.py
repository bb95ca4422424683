"""One accumulator, one term after another."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import backend
from detection.kernels.primitives import running_total


def accumulate(rows):
    return running_total(rows)[..., -1] if rows.shape[-1] else rows.sum(-1, dtype=rows.dtype)


def dot(a, b):
    product = np.matmul(a[..., :0], b[..., :0, :])
    if a.shape[-1] > product.size:
        return accumulate(a[..., :, None, :] * b.mT[..., None, :, :])
    for k in range(a.shape[-1]):
        product += a[..., :, k, None] * b[..., None, k, :]
    return product


globals().update(backend(accumulate=accumulate, dot=dot))
