"""Cuts the last axis into pieces, for the styles and faults that work a piece at a time."""

import numpy as np


def tiles(length, smallest, most=32):
    """Slices that cover an axis; long axes get longer tiles, which keeps a Python loop over them short."""
    size = max(smallest, -(-length // most))
    return [slice(start, start + size) for start in range(0, max(length, 1), size)]


def blocks(rows, size):
    """The rows padded with zeros and reshaped to (..., count, size)."""
    count = -(-rows.shape[-1] // size)
    padding = np.zeros((*rows.shape[:-1], count * size - rows.shape[-1]), rows.dtype)
    return np.concatenate([rows, padding], -1).reshape(*rows.shape[:-1], count, size)


def unblocked(blocked, length):
    return blocked.reshape(*blocked.shape[:-2], blocked.shape[-2] * blocked.shape[-1])[..., :length]
