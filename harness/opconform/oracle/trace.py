"""The state of one run of a reference."""

import weakref
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np

from opconform.oracle.precision import Precision

_CALL_COST = 2000  # in elements. It is set high, since a loop over elements costs this much in most cases


class Unjudgeable(Exception):
    """This case has no one truth, or would cost too much to find it. It is skipped."""


class Untrackable(Exception):
    """The reference does something whose error cannot be followed. `advice` says what to write instead."""

    def __init__(self, cause: str, advice: str | None = None):
        super().__init__(f"{cause}; {advice}" if advice else cause)
        self.cause, self.advice = cause, advice


@dataclass(eq=False)
class Node:
    """One step on the tape. `backward` takes its result's cotangent to one for each parent."""

    parents: list[Node | None]
    backward: Callable[[Any], Any] | None = None


@dataclass(eq=False)
class Trace:
    precision: Precision
    dtype: np.dtype  # under test
    default_float: np.dtype  # of a result that no float tensor gave a type to
    largest_tensor: float = inf
    work_left: float = inf
    is_for_gradient: bool = False
    allows_if: bool = False
    # A NaN made from infinities is an accident of the formula, unless the formula is one operation.
    opens_made_nan: bool = True
    has_made_nan: bool = False
    steps: int = 0  # the reference's calls that do more than copy
    depth: int = 0
    is_elementwise: bool = True
    narrow_casts: list[np.dtype] = field(default_factory=list)  # compute types below the one assumed
    tape: list[Node] = field(default_factory=list)
    has_ties: bool = False
    masks: set[float] = field(default_factory=set)  # huge negative constants, which stand for -inf
    note: str | None = None  # for the report, on how the reference was run
    shares: np.random.Generator | None = None  # if set, picks one valid gradient at each kink
    gaps: list[float] | None = None  # if set, collects how far each branch is from turning
    # By each live view's id: a weak reference to it, its base, and the function that takes it from the base.
    views: dict[int, tuple[Any, Any, Callable[[Any], Any]]] = field(default_factory=dict)

    def note_view(self, view: Any, base: Any, move: Callable[[Any], Any]) -> None:
        views, key = self.views, id(view)
        views[key] = weakref.ref(view, lambda _: views.pop(key, None)), base, move

    def spend(self, elements: int) -> None:
        self.work_left -= elements + _CALL_COST
        if elements > self.largest_tensor or self.work_left < 0:
            raise Unjudgeable("the reference's intermediates are too large, or too many")


ACTIVE: ContextVar[Trace] = ContextVar("trace")
current = ACTIVE.get
