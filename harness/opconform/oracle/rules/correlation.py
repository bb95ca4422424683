"""Roundings to 16 bits that a sum's terms have in common, and that add up where others would cancel.

In wider types, the sum's own error covers these.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any

import numpy as np

from opconform.dtypes import Array, Shape
from opconform.oracle.operands import Doubt
from opconform.oracle.trace import current
from opconform.oracle.tracked import Drift, Tracked

_FEW = 32  # distinct values in a tensor, or terms in a sum
_MOST_DRIFTS, _MOST_STEPS = 4, 8  # each keeps its arrays alive
_SAMPLED_PLACES = np.arange(64) * 0.6180339887 % 1  # which no period of a tensor matches


def repeats(count: Any, *factors: Array) -> Any:
    """How many of a sum's terms equal a given one, and so are rounded alike."""
    if not current().precision.storage_eps or np.max(count, initial=0) <= _FEW:
        return 1
    share = prod(map(_share_of_equals, factors))
    return 1 + share * count if share * _FEW >= 1 else 1


def _share_of_equals(values: Array) -> float:
    """Less that of opposites, whose errors cancel."""
    sample = values.flat[(_SAMPLED_PLACES * values.size).astype(np.intp)] if values.size else values
    rounded = sample[sample != 0]
    equal, opposite = (int(np.count_nonzero(rounded[:, None] == others)) for others in (rounded, -rounded))
    return max(equal - opposite - rounded.size, 0) / max(rounded.size * (sample.size - 1), 1)


def drifts_of(
    name: str, operands: Sequence[Tracked], doubts: Sequence[Doubt], value: Array
) -> tuple[Drift, ...]:
    """Those that a sum or product of elements inherits, and those that it starts."""
    a, b = operands[0], operands[-1]
    if name in ("multiply", "divide"):
        pairs = [(a, b), (b, a)] if name == "multiply" else [(a, b)]
        drifts = [
            Drift(partial(_scaled, getattr(np, name), moves, other.value), source, steps + 1)
            for x, other in pairs
            for moves, source, steps in x.drifts
            if steps < _MOST_STEPS
        ]
    elif name in ("add", "subtract"):
        drifts = [*a.drifts, *b.drifts, Drift(partial(_rounded_off, a.value, b.value, value))]
        for x, (error, _) in zip(operands, doubts, strict=True):
            if error is not None and x.origin and x.size < value.size:  # broadcast, as a mean is
                drifts.append(Drift(partial(np.asarray, error), x.shape))
    else:
        return a.drifts if name in ("negative", "positive") else ()
    return tuple(drifts[-_MOST_DRIFTS:])


def _scaled(scale: np.ufunc, moves: Callable[[], Array], factor: Array) -> Array:
    return scale(moves(), factor)


def _rounded_off(a: Array, b: Array, total: Array) -> Array:
    """The last bits of the smaller term, or all of it. Where it is the same throughout, so is the loss."""
    unit = np.ldexp(current().precision.storage_eps / 2, np.frexp(total)[1])
    smaller = np.where(np.abs(a) < np.abs(b), a, b)
    return smaller - np.rint(smaller / unit) * unit


def copied_drifts(sources: Sequence[Tracked], move: Callable[[Array], Array], size: int) -> tuple[Drift, ...]:
    """A copy may mix up the axes, so it keeps only what all elements share."""
    x = sources[0]
    if not x.drifts or len(sources) > 1 or 2 * size < x.size:  # a small slice would work out all of x's
        return ()
    return tuple(
        Drift(partial(_moved, move, moves, x.shape), (), steps + 1)
        for moves, source, steps in x.drifts
        if prod(source) == 1 and steps < _MOST_STEPS
    )


def _moved(move: Callable[[Array], Array], moves: Callable[[], Array], shape: Shape) -> Array:
    return move(np.broadcast_to(moves(), shape))


def squares_of_drifting(x: Tracked, add_up: Callable[[Array], Array], count: Any, axes: Shape = ()) -> Any:
    """The squared error that its drifts give a sum. `axes` are those of the sum, if it is along any."""
    squares: Any = 0
    for moves, source, _ in x.drifts if x.drifts and np.max(count, initial=0) > _FEW else ():
        spread = np.broadcast_to(np.nan_to_num(moves(), posinf=0, neginf=0), x.shape)
        sizes = (1,) * (x.ndim - len(source)) + source
        if prod(source) == 1:
            squares = squares + add_up(spread) ** 2
        elif shared := tuple(axis for axis in axes if sizes[axis] < x.shape[axis]):
            squares = squares + add_up(spread.sum(shared, keepdims=True) ** 2)
    return squares
