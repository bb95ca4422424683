"""How far a primitive's result moves when its operands are off by their error and slack."""

from functools import reduce
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.operands import Doubt, in_quadrature, opened, peak_of, plus
from opconform.oracle.rules.primitives import Primitive


def propagate(
    primitive: Primitive, value: Array, values: list[Array], doubts: list[Doubt], is_plain: bool
) -> Doubt:
    """Errors combine in quadrature. Slacks add up, since branches may all fall the same way."""
    radii = [plus(*pair) for pair in doubts]
    if radii[0] is None and radii[-1] is None:
        return None, None
    carried = slack = None
    moves = _moves(primitive, value, values, radii, is_plain)
    for move, radius, (error, own_slack) in zip(moves, radii, doubts, strict=True):
        if move is None:
            continue
        if primitive.is_step or error is None:
            slack = plus(slack, move)
        elif own_slack is None:
            carried = in_quadrature(carried, move)
        else:
            share = np.where(own_slack > 0, own_slack / radius, 0)
            carried, slack = in_quadrature(carried, move * (1 - share)), plus(slack, move * share)
        if own_slack is not None and not is_plain:
            slack = opened(slack, np.isinf(own_slack))
    return carried, opened(slack, primitive.has_pole(values, radii)) if primitive.has_pole else slack


def _moves(
    primitive: Primitive, value: Array, values: list[Array], radii: list[Any], is_plain: bool
) -> list[Any]:
    ends = (_to_the_ends(primitive, value, values, place, radius) for place, radius in enumerate(radii))
    if not primitive.moves:
        return list(ends)
    moves = primitive.moves(value, values, radii)
    if is_plain:
        return moves
    # A row's own rule is for finite values.
    is_finite = reduce(np.logical_and, map(np.isfinite, values), np.isfinite(value))
    if np.count_nonzero(is_finite) == value.size:
        return moves
    return [
        None if own is None else np.where(is_finite, own, end) for own, end in zip(moves, ends, strict=True)
    ]


def _to_the_ends(
    primitive: Primitive, value: Array, values: list[Array], place: int, radius: Any
) -> Array | None:
    """How far the result is from what it would be at either end of one operand's interval."""

    if radius is None:
        return None
    does_move = radius > 0

    def distance(step: Array) -> Array:
        end = np.where(does_move, values[place] + step, values[place])
        there = primitive.value(*values[:place], end, *values[place + 1 :])
        gap = np.abs(there - value)
        if peak_of(gap) < np.inf:
            return gap
        return np.where((there == value) | (np.isnan(there) & np.isnan(value)), 0, gap)

    return np.maximum(distance(radius), distance(-radius))
