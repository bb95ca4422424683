"""Whether random events came about as often as they should have."""

from math import log
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.linalg.parts import value_of

# A job may raise a false alarm once in 10⁹, and makes fewer than 10⁸ of these tests.
_RISK = 1e-17
_GRAIN = 2.0**-16  # a kernel may compare with a random number of this few bits


def _divergence(share: Array, chance: Array) -> Array:
    pairs = (share, chance), (1 - share, 1 - chance)
    return np.sum([np.where(seen > 0, seen * np.log(seen / due), 0) for seen, due in pairs], 0)


def _is_plausible(share: Any, due: Any, trials: Any) -> Array:
    nearest = np.clip(share, due - 2 * _GRAIN, due + 2 * _GRAIN)
    return ~(trials * _divergence(share, nearest) > log(2 * max(np.size(trials), 1) / _RISK))


def plausible(events: Any, chance: Any, axis: Any = None, where: Any = True) -> Array:
    """Whether independent events of these chances could be true so often, in all or along some axes.

    Chernoff's bound holds for any mix of chances. Only the events under `where` count.
    """
    happened, chances, counts = np.broadcast_arrays(*(value_of(item) for item in (events, chance, where)))
    trials = np.sum(counts > 0, axis)
    share, due = (np.where(counts > 0, part, 0).sum(axis, float) / trials for part in (happened, chances))
    return _is_plausible(share, due, trials)


def independent(events: Any, chance: Any) -> bool:
    """Whether events agree with those further on no more, and no less, than by chance.

    A stream of random numbers may start anew along any axis, or in each block of a power of two.
    """
    happened, chances = np.broadcast_arrays(value_of(events) > 0, value_of(chance).astype(float))
    views = [(np.moveaxis(happened, axis, 0), np.moveaxis(chances, axis, 0)) for axis in range(happened.ndim)]
    for seen, due in [*views, (happened.ravel(), chances.ravel())]:
        for lag in (2**power for power in range(len(seen).bit_length())):
            first = np.flatnonzero(np.arange(len(seen) - lag) // lag % 2 == 0)  # so that no pairs overlap
            p, q = due[first], due[first + lag]
            agreed, expected = np.sum(seen[first] == seen[first + lag]), np.sum(1 - p - q + 2 * p * q)
            if not _is_plausible(agreed / p.size, expected / p.size, p.size):
                return False
    return True
