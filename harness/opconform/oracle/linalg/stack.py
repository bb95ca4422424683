"""A stack of matrices as LAPACK can take it, and how far from it a stable kernel's own may be."""

from functools import cached_property
from typing import Any

import numpy as np

from opconform.cases.matrices import as_double, mirrored, scale_of
from opconform.dtypes import Array, float_limits
from opconform.oracle.linalg.parts import estimate, radius_of, value_of
from opconform.oracle.operands import as_float
from opconform.oracle.trace import current

MATRIX = (-2, -1)
ANY_DIRECTION = 2.0  # how far apart two unit vectors can be
_GROWTH = 16  # of elements, in elimination with pivoting and in reflections


def backward_error(rows: int, columns: int) -> float:
    """As a share of the matrix's norm. For float64 it is doubled, since the truth is no better."""
    precision = current().precision
    eps = float_limits(precision.compute).eps * (2 if precision.compute == np.float64 else 1)
    return (16 + 3 * min(rows, columns) + max(rows, columns)) * eps


def length(x: Array, axis: Any = MATRIX) -> Array:
    return np.sqrt(np.sum(np.abs(x) ** 2, axis, keepdims=True))


class Stack:
    """Each matrix is `unit * scale`. Numbers about a whole matrix have its two axes, of size 1."""

    def __init__(self, item: Any, is_square: bool = False, is_hermitian: bool = False):
        self.x = x = as_float(item)
        if x.ndim < 2 or ((is_square or is_hermitian) and x.shape[-2] != x.shape[-1]):
            raise ValueError(f"shape {x.shape} is not that of {'square ' * (x.ndim > 1)}matrices")
        self.rows, self.columns = x.shape[-2:]
        self.order, self.precision = min(x.shape[-2:]), current().precision
        current().steps += 1  # never one operation, so a backward kernel has a formula of its own

        value, blur = value_of(x), radius_of(x)
        if is_hermitian:
            value, blur = mirrored(value), mirrored(blur)
        self.is_open = ~(np.isfinite(value) & np.isfinite(blur)).all(MATRIX, keepdims=True)
        value = np.where(self.is_open, np.eye(self.rows, self.columns), value)
        self.scale = scale_of(value)
        self.unit = as_double(value / self.scale)
        self.share = backward_error(self.rows, self.columns)
        # A kernel may lose what underflows, in each of the steps that change an element.
        lost = np.minimum(length(self.unit), 4 * max(x.shape[-2:]) * self.precision.underflow / self.scale)
        self.blur = as_double(length(np.where(self.is_open, 0, blur) / self.scale) + lost)

    @cached_property
    def singular(self) -> Array:
        """The singular values, as a row."""
        return np.linalg.svdvals(self.unit)[..., None, :]

    @cached_property
    def norm(self) -> Array:
        return self.singular.max(-1, keepdims=True, initial=0)

    @cached_property
    def least(self) -> Array:
        return self.singular.min(-1, keepdims=True, initial=np.inf)

    @cached_property
    def reach(self) -> Array:
        """The norm of the change that a kernel may make."""
        return self.share * self.norm + self.blur

    def overflows(self, size: Array) -> Array:
        """Whether elimination may leave the range, on numbers of this size."""
        return ~(size * _GROWTH <= self.precision.largest)

    def result(self, value: Array, error: Any, is_open: Any = False) -> Any:
        return estimate([self.x], value, error, self.is_open | is_open)

    def row(self, value: Array, error: Any, is_open: Any = False) -> Any:
        """A result with one axis for each matrix, from a row."""
        return self.result(value, error, is_open)[..., 0, :]

    def number(self, value: Array, error: Any, is_open: Any = False) -> Any:
        return self.result(value, error, is_open)[..., 0, 0]

    def turn(self, gap: Array) -> Array:
        """How far a unit vector may move, if this gap sets it apart from the others."""
        bound = 2 * self.reach / (gap - 2 * self.reach) + self.share
        return np.where(gap > 4 * self.reach, np.minimum(bound, ANY_DIRECTION), ANY_DIRECTION)
