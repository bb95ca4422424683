"""Online softmax and flash-style attention: one pass, rescaling whenever the running maximum rises."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import FLOATS, backend
from detection.kernels.primitives import accumulate, finite_or_zero
from detection.kernels.tiling import tiles


def _one_pass(rows, values=None):
    peak = np.full(rows.shape[:-1], -np.inf, rows.dtype)
    mass = weighted = 0
    for tile in tiles(rows.shape[-1], 4):
        earlier_peak, peak = peak, np.maximum(peak, rows[..., tile].max(-1, initial=-np.inf))
        shift = finite_or_zero(peak)
        rescale = np.exp(earlier_peak - shift)
        weights = np.exp(rows[..., tile] - shift[..., None])
        # With an infinite peak the sum is infinite whatever came before, and 0·inf must not spoil it.
        mass = np.where(peak == np.inf, np.inf, mass * rescale + accumulate(weights))
        if values is not None:
            weighted = weighted * rescale[..., None] + weights @ values[..., tile, :]
    return shift, mass, weighted


def shift_and_mass(rows):
    return _one_pass(rows)[:2]


def attend(scores, values):
    _, mass, weighted = _one_pass(scores, values)
    return weighted / np.where(mass == 0, 1, mass)[..., None]


globals().update(backend(dtypes=FLOATS, shift_and_mass=shift_and_mass, _attend=attend))
