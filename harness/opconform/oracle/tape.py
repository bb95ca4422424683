"""The backward pass. It runs in the forward pass's arithmetic, so a gradient has an allowance too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from opconform.dtypes import Array, Shape
from opconform.oracle.operands import as_float, opened, plus, radius
from opconform.oracle.trace import Node, current
from opconform.oracle.tracked import Tracked


@dataclass(frozen=True)
class Cotangent:
    """The gradient is `centre + Σ t·kink`, with each t anywhere in [-1, 1].

    A kink keeps its sign until it passes a sum, so that the two sides of one `where` cancel as they should.
    """

    centre: Any
    kinks: dict[object, Array] = field(default_factory=dict)
    reached: Array | None = None  # false where no gradient flows: an exact zero, which no NaN can spoil

    def collapsed(self) -> Tracked:
        if not self.kinks:
            return self.centre
        room = np.nan_to_num(sum(map(np.abs, self.kinks.values())), nan=np.inf, posinf=np.inf)
        is_tame = self.centre.is_tame and bool(np.isfinite(room).all())
        return replace(self.centre, slack=plus(self.centre.slack, room), is_tame=is_tame, is_whole=False)

    def __neg__(self) -> Cotangent:
        return Cotangent(-self.centre, {key: -kink for key, kink in self.kinks.items()}, self.reached)

    def __add__(self, other: Cotangent) -> Cotangent:
        kinks = {key: plus(self.kinks.get(key), other.kinks.get(key)) for key in self.kinks | other.kinks}
        if self.reached is None or other.reached is None:
            return Cotangent(self.centre + other.centre, kinks)
        if (self.reached & other.reached).any():
            return Cotangent(self.centre + other.centre, kinks, self.reached | other.reached)
        # Nothing is added to anything, so nothing is rounded.
        return Cotangent(
            np.where(self.reached, self.centre, other.centre), kinks, self.reached | other.reached
        )

    def times(self, slope: Any) -> Cotangent:
        if isinstance(slope, int) and abs(slope) == 1:
            return self if slope == 1 else -self
        slope = as_float(slope)
        centre = self.centre * slope
        if self.kinks and (blur := radius(slope)) is not None:
            centre = Cotangent(
                centre, {key: np.where(k == 0, 0, k * blur) for key, k in self.kinks.items()}
            ).collapsed()
        kinks = {key: np.where(kink == 0, 0, kink * slope.value) for key, kink in self.kinks.items()}
        return Cotangent(centre, kinks).only(self.reached)

    def only(self, mask: Array | None) -> Cotangent:
        if mask is None or (self.reached is None and mask.all()):
            return self
        reached = np.broadcast_to(mask if self.reached is None else mask & self.reached, self.centre.shape)
        kinks = {key: np.where(reached, kink, 0) for key, kink in self.kinks.items()}
        return Cotangent(np.where(reached, self.centre, 0.0), kinks, reached)

    def open(self, mask: Any) -> Cotangent:
        """Any gradient is right here, if one flows."""
        mask = mask if self.reached is None else mask & self.reached
        if not np.any(mask):
            return self
        slack = np.broadcast_to(opened(self.centre.slack, mask), self.centre.shape)
        return replace(self, centre=replace(self.centre, slack=slack, is_tame=False, is_whole=False))

    def split(self, takes_first: Array, is_unsure: Array | None) -> tuple[Cotangent, Cotangent]:
        """For the two sides of a branch. Where it is too close to call, they share in any way."""
        if is_unsure is None or not is_unsure.any():
            return self.only(takes_first), self.only(~takes_first)
        whole, key, shares = self.collapsed(), object(), current().shares
        share = shares.random(whole.shape) if shares else 0.5
        sides = []
        for is_taken, part, sign in ((takes_first, share, 1), (~takes_first, 1 - share, -1)):
            # The error stays whole, since either side may take all.
            centre = replace(
                whole, value=whole.value * np.where(is_unsure, part, 1), is_whole=False, factors=()
            )
            kinks = {} if shares else {key: np.where(is_unsure, whole.value * (sign / 2), 0)}
            if kinks and whole.slack is not None:
                centre, kinks = (
                    _any_share(centre, whole, is_unsure),
                    {key: np.where(whole.slack > 0, 0, kinks[key])},
                )
            sides.append(Cotangent(centre, kinks, self.reached).only(is_taken | is_unsure))
        return sides[0], sides[1]

    def mapped(self, move: Callable[[Any], Any]) -> Cotangent:
        """Through a function that only copies."""
        reached = None if self.reached is None else move(self.reached)
        return Cotangent(move(self.collapsed()), {}, reached)

    def summed_to(self, shape: Shape) -> Cotangent:
        """Undoes broadcasting."""
        full = self.centre.shape
        if full == shape:
            return self
        extra = len(full) - len(shape)
        axes = tuple(a for a, size in enumerate(full) if size != 1 and (a < extra or shape[a - extra] == 1))
        if not axes:
            return self.mapped(lambda array: array.reshape(shape))
        reached = None if self.reached is None else np.reshape(self.reached.any(axes), shape)
        return Cotangent(self.collapsed().sum(axes).reshape(shape), {}, reached)


def _any_share(half: Tracked, whole: Tracked, is_unsure: Array) -> Tracked:
    """Where the whole is itself an interval, a share of it lies between zero and its ends."""
    room = plus(whole.slack, 0)
    is_interval = is_unsure & (room > 0) & np.isfinite(room)
    low, high = np.minimum(whole.value - room, 0), np.maximum(whole.value + room, 0)
    value, slack = (
        np.where(is_interval, (low + high) / 2, half.value),
        np.where(is_interval, (high - low) / 2, room),
    )
    return replace(half, value=value, slack=slack)


def backward(outputs: Sequence[tuple[Tracked, Tracked]], leaves: Sequence[Node]) -> list[Tracked | None]:
    """The gradient at each leaf, given each output with its dy."""
    cotangents: dict[Node, Cotangent] = {}

    def deliver(node: Node | None, cotangent: Any) -> None:
        if node is not None and cotangent is not None:
            cotangent = cotangent() if callable(cotangent) else cotangent
            cotangents[node] = cotangents[node] + cotangent if node in cotangents else cotangent

    for output, dy in outputs:
        deliver(output.node, Cotangent(dy))
    for node in reversed(current().tape):
        if node in cotangents and node.backward:
            # A rule may return functions, so that a parent with no gradient costs nothing.
            for parent, cotangent in zip(node.parents, node.backward(cotangents.pop(node)), strict=True):
                deliver(parent, cotangent)
    return [cotangents[leaf].collapsed() if leaf in cotangents else None for leaf in leaves]
