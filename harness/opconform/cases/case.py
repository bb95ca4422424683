"""A case: one call to judge, and what it was made from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from opconform.backend.call import Call
from opconform.backend.conditions import evaluate_condition
from opconform.backend.memory import Guarded
from opconform.backend.profile import LAYOUTS
from opconform.dtypes import Array
from opconform.spec.expression import Expression
from opconform.spec.operator import Example
from opconform.spec.shapes import Sizes


class Rejected(Exception):
    """These choices make no valid case. The text names the condition."""


class Undrawable(Exception):
    """What the spec says of an input or attribute makes no sense, whatever the choices."""

    def __init__(self, name: str, text: str):
        super().__init__(text)
        self.name = name


@dataclass(frozen=True)
class Limits:
    """What the run and its backends ask of every case."""

    max_elements: int = 2**18
    layouts: tuple[str, ...] = LAYOUTS
    require: tuple[Expression, ...] = ()
    left_out: frozenset[str] = frozenset()  # attributes and optional inputs that a backend lacks
    index_dtype: np.dtype | None = None
    is_pointwise: bool = False  # each element of the result depends on one of each input
    cases_per_shape: int = 1  # for a backend that compiles anew for each shape and attribute

    @cached_property
    def of_layout(self) -> list[Expression]:
        """The parts of `require` that ask how a tensor lies in memory."""
        parts = (part for condition in self.require for part in condition.conjuncts)
        return [part for part in parts if re.search(r"\.(strides|flags)\b", part.source)]


@dataclass(frozen=True)
class Recipe:
    """Enough to make a case again. A shrinker edits it, and whatever it then makes is still valid."""

    choices: dict[str, int] = field(default_factory=dict)
    sizes: Sizes = field(default_factory=dict)
    draws: dict[str, Array] = field(default_factory=dict)  # each tensor's values, before its `value`
    example: Example | None = None
    dy_layout: str = "contiguous"
    keeps_tail: bool = False  # draws that are too large lose their first elements, not their last
    is_refill: bool = False  # the case before it had the same shapes, layouts and attributes


@dataclass(frozen=True, eq=False)
class Case(Call):
    recipe: Recipe = field(default_factory=Recipe)
    dy: Any = None  # only in a saved case; otherwise it is drawn once the outputs' shapes are known

    @cached_property
    def strided_scope(self) -> dict[str, Any]:
        """For a profile's conditions, which may ask how a tensor lies in memory."""
        return self.scope(lambda t: Guarded.holding(t.values, t.strides).array if t.strides else t.values)

    def meets(self, conditions: Iterable[Expression]) -> bool:
        return all(evaluate_condition(condition, self.strided_scope).all() for condition in conditions)
