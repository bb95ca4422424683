"""Partial sums by block, split-K products, and scans that carry between tiles."""

import functools
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels import primitives
from detection.kernels.assembly import backend
from detection.kernels.tiling import blocks, tiles, unblocked


def accumulate(rows):
    lanes = blocks(rows, 8).sum(-2, dtype=rows.dtype)
    return primitives.accumulate(lanes)


def dot(a, b):
    return functools.reduce(np.add, (a[..., k] @ b[..., k, :] for k in tiles(a.shape[-1], 4, most=8)))


def running_total(rows):
    scans = primitives.running_total(blocks(rows, 32))
    scans[..., 1:, :] += primitives.running_total(scans[..., :-1, -1])[..., None]
    return unblocked(scans, rows.shape[-1])


def scatter_total(initial, index, values):
    """Atomic additions land in any order: here, last first."""
    return primitives.scatter_total(initial, index.ravel()[::-1], values.ravel()[::-1])


globals().update(
    backend(accumulate=accumulate, dot=dot, running_total=running_total, scatter_total=scatter_total)
)
