"""Tensors between guard zones, so that a stray or missing write shows."""

from ctypes import addressof, c_char
from math import prod

import numpy as np

from opconform.dtypes import Array, Shape

GUARD_BYTES = 256
ALIGNMENT = 64
# Inputs and outputs differ, or a loop that runs one too far would copy one guard onto the other unseen.
_INPUT_POISON = 0x7F


def _output_poison(dtype: np.dtype) -> int:
    return 0xA5 if dtype.kind in "biu" else 0xFF  # an integer that is seldom a right answer, or NaN


def _is_all(zone: Array, byte: int) -> bool:
    return zone.tobytes() == bytes([byte]) * len(zone)


def extent(shape: Shape, strides: Shape | None) -> tuple[int, int]:
    """How many elements lie below the first one, and how many the tensor spans."""
    if strides is None or 0 in shape:
        return 0, prod(shape)
    reach = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    return -sum(r for r in reach if r < 0), 1 + sum(map(abs, reach))


def in_bytes(shape: Shape, dtype: np.dtype, strides: Shape | None) -> Shape | None:
    return None if strides is None or 0 in shape else tuple(stride * dtype.itemsize for stride in strides)


class Guarded:
    """An array inside a larger poisoned buffer, which is the array's `base`.

    Strides and offset count elements. With no offset, the lowest element is aligned to 64 bytes.
    """

    def __init__(self, shape: Shape, dtype: np.dtype, poison: int, strides: Shape | None, offset: int):
        before, span = extent(shape, strides)
        self._shape, self._dtype, self._poison = shape, dtype, poison
        self._strides = in_bytes(shape, dtype, strides)
        self.buffer = np.empty((offset + span) * dtype.itemsize + 2 * GUARD_BYTES + ALIGNMENT, np.uint8)
        self.buffer.fill(poison)
        misalignment = -addressof(c_char.from_buffer(self.buffer)) % ALIGNMENT
        self._start = GUARD_BYTES + misalignment + (offset + before) * dtype.itemsize
        self._low = self._start - before * dtype.itemsize
        self._high = self._low + span * dtype.itemsize
        self.array: Array = np.ndarray(shape, dtype, self.buffer, self._start, self._strides)

    @classmethod
    def holding(cls, values: Array, strides: Shape | None = None, offset: int = 0) -> Guarded:
        guarded = cls(values.shape, values.dtype, _INPUT_POISON, strides, offset)
        guarded.array[...] = values
        return guarded

    @classmethod
    def poisoned(
        cls, shape: Shape, dtype: np.dtype, strides: Shape | None = None, offset: int = 0
    ) -> Guarded:
        return cls(shape, dtype, _output_poison(dtype), strides, offset)

    def overrun(self) -> str | None:
        """Where something was written outside the elements, as in "past the end of"."""
        if not _is_all(self.buffer[self._high :], self._poison):
            return "past the end of"
        if not _is_all(self.buffer[: self._low], self._poison):
            return "before the start of"
        if self._strides is None:
            return None
        gaps = self.buffer.copy()
        elements = np.ndarray(self._shape, self._dtype, gaps, self._start, self._strides)
        elements[...] = np.ndarray((), self._dtype, gaps)
        return "between the elements of" if not _is_all(gaps, self._poison) else None


class Overrun(Exception):
    """A call read or wrote outside its tensors."""


def is_unwritten(element: Array) -> bool:
    """Whether an element of an output still holds its poison."""
    return set(element.tobytes()) == {_output_poison(element.dtype)}
