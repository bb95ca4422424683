"""Cuts a large call into pieces that the oracle can judge one by one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from opconform.backend.call import Call
from opconform.dtypes import Array, Shape
from opconform.oracle.cuts import Dimension, as_cut, dimensions
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable

IN_CACHE, IN_MEMORY = 2**18, 2**23  # the elements of a piece's tensors, or of one intermediate
_AMORTISED = 4  # what every piece takes in anew should be no more than this share of it
_MOST_DOUBLINGS = 12

Plan = list[tuple[Dimension, int]]  # cuts, each with the units in a piece


@dataclass(frozen=True)
class Piece:
    call: Call
    outputs: Sequence[Array]
    corners: Sequence[Shape]  # where each output starts in the whole

    @classmethod
    def whole(cls, call: Call, outputs: Sequence[Array]) -> Piece:
        return cls(call, outputs, [(0,) * y.ndim for y in outputs])

    def window(self, cut: Dimension, start: int, stop: int) -> Piece:
        outputs, corners = [], []
        for y, corner, axis in zip(self.outputs, self.corners, cut.output_axes, strict=True):
            span = cut.span(y.shape, axis, start, stop)
            outputs.append(y[span])
            corners.append(tuple(at + span[-1].start * (a == axis) for a, at in enumerate(corner)))
        return Piece(cut.window(self.call, start, stop), outputs, corners)

    def cut_by(self, plan: Plan) -> Iterator[Piece]:
        if not plan:
            yield self
            return
        cut, step = plan[0]
        for start in range(0, cut.count, step):
            yield from self.window(cut, start, min(start + step, cut.count)).cut_by(plan[1:])

    def shared_along(self, cut: Dimension) -> int:
        """The elements that a cut leaves whole."""
        return sum(t.values.size for label, t in self.call.tensors.items() if label not in cut.axes)


class Planner:
    def __init__(self, whole: Piece, dtype: np.dtype, accuracy: Accuracy):
        self._whole, self._dtype, self._accuracy = whole, dtype, accuracy
        self._tried: dict[object, Dimension | None] = {}

    def plan[T](self, size: int, examine: Callable[..., T]) -> tuple[Plan, T]:
        """Halves the piece until it has about this size, or until that would only repeat work.

        With the plan comes what `examine` makes of its first piece. That takes the limits of a Trace.
        """
        steps: dict[object, tuple[Dimension, int]] = {}
        coarser: list[tuple[Plan, Piece]] = []  # too large only by an intermediate
        while cut := self._best_cut(piece := next(self._whole.cut_by(plan := list(steps.values())))):
            shared = piece.shared_along(cut)
            room = max(size, shared, min(_AMORTISED * shared, IN_MEMORY))
            if piece.call.elements - shared + sum(y.size for y in piece.outputs) <= room:
                with suppress(Unjudgeable):  # it stops before it makes a larger intermediate
                    return plan, examine(piece, largest_tensor=room)
                coarser += [(plan, piece)] if shared else []
            steps[cut.name] = steps.get(cut.name, [cut])[0], ceil(cut.count / 2)
        # If the last cuts did not shrink that intermediate, they would only have it made again and again.
        for room in (size << doublings for doublings in range(_MOST_DOUBLINGS) if coarser):
            with suppress(Unjudgeable):
                examined = examine(piece, largest_tensor=room)
                for other_plan, other in coarser:
                    with suppress(Unjudgeable):
                        return other_plan, examine(other, largest_tensor=room)
                return plan, examined
        return plan, examine(piece)

    def _best_cut(self, piece: Piece) -> Dimension | None:
        """The one that shares least, and of those the outermost."""
        for dimension in sorted(dimensions(piece.call).values(), key=piece.shared_along):
            # The heads within a group can be cut only once there is one group.
            units = [
                piece.call.tensors[t].values.shape[a] // dimension.count for t, a in dimension.axes.items()
            ]
            if (key := (dimension.name, *units)) not in self._tried:
                self._tried[key] = as_cut(piece.call, dimension, self._dtype, self._accuracy)
            if (cut := self._tried[key]) and _divides(dimension.count, cut.output_axes, piece.outputs):
                return replace(dimension, output_axes=cut.output_axes)
        return None


def _divides(count: int, axes: Sequence[int], outputs: Sequence[Array]) -> bool:
    return len(axes) == len(outputs) and all(
        axis < y.ndim and y.shape[axis] >= count and y.shape[axis] % count == 0
        for axis, y in zip(axes, outputs, strict=True)
    )
