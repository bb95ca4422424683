"""The other side of each open choice: slopes at kinks, the winner of a tie, the order of ties."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import backend


def above(x, kink):
    return x >= kink


def last_winner_takes_all(winners, dtype):
    winners_from_here = np.cumsum(winners[..., ::-1], -1)[..., ::-1]
    return (winners & (winners_from_here == 1)).astype(dtype)


def ties_reversed(x, axis, descending):
    falling = np.flip(np.argsort(x, axis, stable=True), axis)
    return falling if descending else x.shape[axis] - 1 - np.argsort(np.flip(x, axis), axis, stable=True)


def abs_grad_from_the_right(dy, x):
    return (np.where(x < 0, -dy, dy),)


def unique_values_descending(x):
    return np.unique(x.ravel(), equal_nan=False)[::-1]


globals().update(
    backend(
        above=above,
        shares=last_winner_takes_all,
        _any_order=ties_reversed,
        abs_grad=abs_grad_from_the_right,
        unique_values=unique_values_descending,
    )
)
