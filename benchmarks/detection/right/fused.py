"""Fused multiply-add, emulated by rounding once from a wider type."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import FLOATS, backend
from detection.kernels.primitives import accumulate
from detection.kernels.tiling import blocks

LONGEST_CHAIN = 256


def multiply_add(a, b, c):
    wide = np.float64 if a.dtype == np.float32 else np.longdouble
    a_wide, b_wide, c_wide = (np.asarray(term, a.dtype).astype(wide) for term in (a, b, c))
    return (a_wide * b_wide + c_wide).astype(a.dtype)


def dot(a, b):
    """Long products run as several interleaved chains, as a vector kernel's do."""
    lanes = a.shape[-1] // LONGEST_CHAIN + 1
    left, right = blocks(a, lanes)[..., :, None, :, :], blocks(b.mT, lanes)[..., None, :, :, :]
    chains = np.zeros((*np.broadcast_shapes(left.shape[:-2], right.shape[:-2]), lanes), a.dtype)
    for step in range(left.shape[-2]):
        chains = multiply_add(left[..., step, :], right[..., step, :], chains)
    return accumulate(chains)


globals().update(backend(dtypes=FLOATS, multiply_add=multiply_add, dot=dot))
