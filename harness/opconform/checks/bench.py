"""One job's operator, dtype and backends."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from opconform.backend.backend import Backend
from opconform.backend.profile import Known, Shortcut, Terms
from opconform.cases.case import Case
from opconform.dtypes import REAL, is_inexact
from opconform.oracle.pointwise import is_pointwise
from opconform.oracle.precision import Accuracy
from opconform.spec.fields import Tolerance
from opconform.spec.operator import Operator


@dataclass(frozen=True, eq=False)
class Side:
    """A backend, under the terms that its profile sets for one job."""

    backend: Backend
    terms: Terms
    accuracy: Accuracy

    @classmethod
    def of(cls, backend: Backend, operator: Operator, dtype: np.dtype, accuracy: Accuracy) -> Side:
        terms = backend.profile.terms(operator.op, dtype.name, backend.namespace.device)
        return cls(backend, terms, replace(accuracy, shortcuts=terms.shortcuts, tolerance=terms.tolerance))

    def add_flags(self, flags: Iterable[Shortcut]) -> Side:
        """Return a copy with additional precision flags."""
        return replace(self, accuracy=replace(self.accuracy, shortcuts=self.accuracy.shortcuts.union(flags)))

    def admits(self, case: Case) -> bool:
        """Whether a case that was drawn for another backend is within this one's limits."""
        layouts = {case.recipe.dy_layout, *(tensor.layout for tensor in case.tensors.values())}
        return layouts <= {"contiguous", *self.terms.layouts} and case.meets(self.terms.require)


@dataclass(frozen=True)
class Bench:
    operator: Operator
    dtype: np.dtype
    side: Side
    against: Side | None = None
    must_repeat: bool = False  # a rerun must give the same bits
    is_asked_for: bool = True  # the user named this dtype, or wrote the spec

    def without_entries(self, entries: Sequence[Known]) -> Bench:
        """Return a copy in which the backend under test lacks these `known` entries."""
        known = tuple(entry for entry in self.side.terms.known if not any(entry is each for each in entries))
        return replace(self, side=replace(self.side, terms=replace(self.side.terms, known=known)))

    def lacks_operator(self, side: Side) -> str | None:
        backend, name = side.backend, self.dtype.name
        if not backend.kernel(self.operator) and not backend.is_composite(self.operator):
            return f"{backend.name} has no {self.operator.op}"
        if name not in REAL and not backend.namespace.declares_dtypes and not self.is_asked_for:
            return f"{name} is tried only if DTYPES or --dtype names it"
        has_dtype = name in backend.namespace.dtypes and side.terms.offers_dtype
        return None if has_dtype else f"{backend.name} has no {name}"

    @cached_property
    def is_pointwise(self) -> bool:
        return is_pointwise(self.operator, self.dtype)

    @cached_property
    def has_gradient(self) -> bool:
        inputs = [self.operator.inputs[name] for name in self.operator.gradient.inputs]
        return bool(inputs) and (is_inexact(self.dtype) or all(entry.dtype for entry in inputs))

    def tolerance(self, side: Side) -> Tolerance:
        return side.terms.tolerance or self.operator.tolerance.get(self.dtype.name, Tolerance())
