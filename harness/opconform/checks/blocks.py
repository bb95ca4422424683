"""Judges a large call of a pointwise operator in blocks that fit the cache."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from opconform.backend.call import Call
from opconform.dtypes import Array, Shape
from opconform.oracle.pointwise import with_inputs
from opconform.oracle.screening.screen import Look, Screen

BLOCK = 2**16  # elements
_POOL = 2**13  # the oracle keeps many more arrays than the screen does

# Until it has freed a large buffer, glibc returns each block's arrays to the system and faults them in anew.
np.empty(2**24, np.uint8)


@dataclass(frozen=True)
class Block:
    """Some elements of a call, as vectors."""

    positions: range | Array  # in the walk that they come from
    inputs: dict[str, Array]
    outputs: Sequence[Array]

    def __len__(self) -> int:
        return len(self.positions)

    def as_call(self, like: Call) -> Call:
        return with_inputs(like, self.inputs.__getitem__)

    def positions_of(self, places: Array) -> Array:
        return places + self.positions.start if isinstance(self.positions, range) else self.positions[places]

    def part(self, places: slice | Array) -> Block:
        return Block(
            self.positions[places] if isinstance(places, slice) else self.positions_of(places),
            {name: x[places] for name, x in self.inputs.items()},
            [y[places] for y in self.outputs],
        )

    def split(self, size: int) -> Iterator[Block]:
        return (self.part(slice(start, start + size)) for start in range(0, len(self), size))


class Walk:
    """Through a call's tensors and its outputs together, in the order of the first output's memory."""

    def __init__(self, call: Call, outputs: Sequence[Array]):
        self._names = list(call.tensors)
        self._arrays = [*(tensor.values for tensor in call.tensors.values()), *outputs]
        self._shape = shape = outputs[0].shape
        self._axes = sorted(range(len(shape)), key=lambda axis: -abs(outputs[0].strides[axis]))

    def __iter__(self) -> Iterator[Block]:
        """Each block is good only until the next."""
        arrays = [np.broadcast_to(array, self._shape).transpose(self._axes) for array in self._arrays]
        # NumPy copies a type that is not its own far more slowly than it does integers.
        views = [array.view(f"u{array.itemsize}") if array.itemsize < 4 else array for array in arrays]
        modes: Any = [["readonly", "contig"]] * len(views)
        start, count = 0, len(self._names)
        for chunk in np.nditer(views, ["external_loop", "buffered"], modes, order="C", buffersize=BLOCK):
            parts = [part.view(array.dtype) for part, array in zip(chunk, arrays, strict=True)]
            stop = start + len(parts[0])
            yield Block(range(start, stop), dict(zip(self._names, parts, strict=False)), parts[count:])
            start = stop

    def first_of(self, positions: Array) -> tuple[int, Shape]:
        """Which of these comes first in row-major order, and its index."""
        walked = np.unravel_index(positions, [self._shape[axis] for axis in self._axes])
        indices = [walked[self._axes.index(axis)] for axis in range(len(self._shape))]
        place = int(np.argmin(np.ravel_multi_index(indices, self._shape)))
        return place, tuple(int(index[place]) for index in indices)


def in_doubt(
    blocks: Iterable[Block],
    like: Call,
    screen: Screen | None,
    watch: Callable[[Block, list[Look]], None] = lambda *_: None,
) -> Iterator[Block]:
    """The elements that the screen does not pass, in order, pooled for the oracle."""
    pool: list[Block] = []
    waiting = 0
    for block in blocks:
        looks = screen.look(block.as_call(like), block.outputs) if screen else None
        if looks is None:
            yield from _pooled(pool)
            yield from block.split(_POOL)
            pool, waiting = [], 0
            continue
        watch(block, looks)
        if masks := [look.doubtful for look in looks if look.doubtful is not None]:
            pool.append(block.part(np.flatnonzero(reduce(np.logical_or, masks))))
            waiting += len(pool[-1])
        if waiting >= _POOL:
            yield from _pooled(pool)
            pool, waiting = [], 0
    yield from _pooled(pool)


def _pooled(blocks: list[Block]) -> Iterator[Block]:
    if blocks:
        positions = np.concatenate([block.positions for block in blocks])
        inputs = {name: np.concatenate([block.inputs[name] for block in blocks]) for name in blocks[0].inputs}
        outputs = [np.concatenate(parts) for parts in zip(*(block.outputs for block in blocks), strict=True)]
        yield from Block(positions, inputs, outputs).split(2 * _POOL)
