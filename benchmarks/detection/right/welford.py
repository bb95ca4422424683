"""Welford's updates for mean and variance, with Chan's merge between lanes."""

import functools
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels import primitives
from detection.kernels.assembly import FLOATS, backend

SERIAL_STEPS = 16


def _merged(left, right):
    (left_count, left_mean, left_squares), (right_count, right_mean, right_squares) = left, right
    count, gap = left_count + right_count, right_mean - left_mean
    step = gap * (right_count / count)
    return np.stack([count, left_mean + step, left_squares + right_squares + gap * step * left_count])


def moments(rows):
    if rows.shape[-1] == 0:
        return primitives.moments(rows)
    # x − x is NaN for an infinity, as its deviation from the mean must be.
    states = np.stack([np.ones_like(rows), rows, rows - rows])
    while states.shape[-1] > SERIAL_STEPS:
        half = states.shape[-1] // 2
        pairs = _merged(states[..., :half], states[..., half : 2 * half])
        states = np.concatenate([pairs, states[..., 2 * half :]], -1)
    _, mean, squares = functools.reduce(_merged, np.moveaxis(states, -1, 0))
    return mean, squares


globals().update(backend(dtypes=FLOATS, moments=moments))
