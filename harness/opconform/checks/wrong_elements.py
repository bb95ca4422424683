"""Counts what is wrong in a large call, part by part."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opconform.checks.comparing import first_of
from opconform.checks.pieces import Piece
from opconform.dtypes import Array, Shape
from opconform.oracle.expected import Expected
from opconform.oracle.truth import Truth


class Misfit(Exception):
    """A part's outputs are not like its truths, so that only the whole can say what is wrong."""


@dataclass(frozen=True)
class First:
    at: Shape
    expected: str
    value: Any = field(compare=False)


class WrongElements:
    """How many each output has, and which is the first."""

    def __init__(self, sample: Truth):
        self.sample = sample
        self.counts = [0] * len(sample.outputs)
        self.firsts: dict[int, First] = {}
        self.judged = self.unjudged = 0
        self.breaks_property = False

    def compare(self, place: int, expected: Expected, actual: Array) -> Array | None:
        if (actual.shape, actual.dtype) != (expected.value.shape, expected.dtype):
            raise Misfit
        result = expected.compare(actual)
        self.judged, self.unjudged = self.judged + result.judged, self.unjudged + result.unjudged
        self.counts[place] += 0 if result.wrong is None else int(np.count_nonzero(result.wrong))
        return result.wrong

    def note(self, place: int, index: Shape, expected: Expected, within: Any) -> None:
        """`index` is in the whole output, and `within` in the part."""
        if place not in self.firsts or index < self.firsts[place].at:
            self.firsts[place] = First(index, expected.describe(within), expected.value[within])

    def add(self, piece: Piece, truth: Truth) -> None:
        if len(truth.outputs) != len(piece.outputs):
            raise Misfit
        for place, (expected, actual) in enumerate(zip(truth.outputs, piece.outputs, strict=True)):
            if (wrong := self.compare(place, expected, actual)) is not None:
                index = first_of(wrong)
                self.note(place, tuple(np.add(index, piece.corners[place]).tolist()), expected, index)
