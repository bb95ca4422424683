"""Long tensors that repeat one stretch of values, so that a pointwise truth costs only that stretch."""

from math import prod

import numpy as np

from opconform.dtypes import Array, Shape

PERIOD = 8191  # a prime, so that an index that wraps, or a tile that is taken twice, lands on other values


def is_long(size: int) -> bool:
    return size > 3 * PERIOD


def repeated(period: Array, shape: Shape) -> Array:
    """Along the last axis of `period`."""
    count = prod(shape)
    return np.tile(period, -(-count // PERIOD))[..., :count].reshape(*period.shape[:-1], *shape)


def departures(flat: Array) -> Array:
    """The places that do not hold the bits of one period before."""
    bits = np.ascontiguousarray(flat).view(f"u{min(flat.itemsize, 8)}").reshape(len(flat), -1)
    return np.flatnonzero(bits[PERIOD:] != bits[:-PERIOD]) // bits.shape[1] + PERIOD


def repeats(flat: Array) -> bool:
    return flat[PERIOD : PERIOD + 64].tobytes() == flat[:64].tobytes() and not departures(flat).size
