"""What a sweep has found, or one stretch of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from opconform.dtypes import Array

MOST_SPANS = 12


class Span(NamedTuple):
    """Inputs that fail, by their ordinals. Some that pass may lie among them."""

    first: int
    last: int
    wrong: int
    fault: str  # of the first


class Error(NamedTuple):
    ulp: float
    ordinal: int


def groups(firsts: Array, lasts: Array) -> list[tuple[int, int]]:
    """The start and stop of each group of some spans in order. They part only at the widest gaps."""
    gaps = firsts[1:] - lasts[:-1]
    breaks = np.flatnonzero(gaps > 1)
    edges = np.sort(breaks[np.argsort(-gaps[breaks], stable=True)[: MOST_SPANS - 1]]) + 1
    return list(zip([0, *edges.tolist()], [*edges.tolist(), len(firsts)], strict=True))


def merged(spans: Iterable[Span]) -> list[Span]:
    ordered = sorted(spans)
    firsts, lasts = np.array([s.first for s in ordered]), np.maximum.accumulate([s.last for s in ordered])
    return [
        ordered[start]._replace(last=int(lasts[stop - 1]), wrong=sum(s.wrong for s in ordered[start:stop]))
        for start, stop in groups(firsts, lasts)
    ]


@dataclass
class Swept:
    answered: int = 0
    declined: int = 0  # by the backend, or by a condition of its profile or the spec
    has_floats: bool = False  # among the results
    # By whether the input or the result is subnormal, since flushing those would hide every other error.
    worst: dict[bool, Error] = field(default_factory=dict)
    spans: dict[str | None, list[Span]] = field(default_factory=dict)  # by the known entry's reason
    end: str | None = None  # what stopped it: a crash, or a fault of a whole call

    def note_error(self, is_subnormal: bool, error: Error) -> None:
        errors = (self.worst.get(is_subnormal, error), error)
        self.worst[is_subnormal] = max(errors, key=lambda each: (each.ulp, -each.ordinal))

    def note_spans(self, reason: str | None, spans: list[Span]) -> None:
        self.spans[reason] = merged([*self.spans.get(reason, ()), *spans])

    def add(self, other: Swept) -> None:
        self.answered += other.answered
        self.declined += other.declined
        self.has_floats |= other.has_floats
        self.end = self.end or other.end
        for is_subnormal, error in other.worst.items():
            self.note_error(is_subnormal, error)
        for reason, spans in other.spans.items():
            self.note_spans(reason, spans)
