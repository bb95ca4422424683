"""What np.linalg has that is written with other functions, and gets its allowance and gradient from those."""

from typing import Any

import numpy as np

from opconform.cases.matrices import scale_of
from opconform.oracle.linalg.parts import radius_of, rule, value_of
from opconform.oracle.linalg.stack import MATRIX, Stack
from opconform.oracle.operands import as_float
from opconform.oracle.trace import current

rule("linalg.diagonal", copies=True)(lambda x, offset=0: np.diagonal(x, offset, -2, -1))
rule("linalg.trace")(lambda x, offset=0, dtype=None: np.diagonal(x, offset, -2, -1).sum(-1, dtype))


@rule("cross", "linalg.cross")
def _cross(left: Any, right: Any, *, axis: int = -1) -> Any:
    a, b, following, last = np.moveaxis(left, axis, -1), np.moveaxis(right, axis, -1), [1, 2, 0], [2, 0, 1]
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError("a cross product takes vectors of 3 elements")
    current().steps += 1  # no single operation, so the signs of its zeros are open
    return np.moveaxis(a[..., following] * b[..., last] - a[..., last] * b[..., following], -1, axis)


def _by_squaring(x: Any, n: int) -> Any:
    if n == 1:
        return x.copy()
    half = _by_squaring(x, n // 2)
    return half @ half @ x if n % 2 else half @ half


@rule("linalg.matrix_power")
def _matrix_power(x: Any, n: int) -> Any:
    if x.ndim < 2 or x.shape[-2] != x.shape[-1]:
        raise ValueError(f"shape {x.shape} is not that of square matrices")
    if n == 0:
        return np.where(np.eye(x.shape[-1], dtype=bool), np.ones_like(x), np.zeros_like(x))
    current().steps += 1
    base, count = np.linalg.inv(x) if n < 0 else x, abs(n)
    y = _by_squaring(base, count)
    if count <= 2 or not y.is_float:
        return y
    # A kernel may group the factors in any way. A rounding may recur in each, and any power overflow.
    a = Stack(base)
    scale = a.scale.astype(np.longdouble)
    size = np.minimum(_by_squaring(np.abs(a.unit), count), a.norm**count) * scale**count
    error = size * count * (a.order / 2 + 1) * (a.precision.product_eps + a.precision.storage_eps)
    is_open = ~((size <= a.precision.largest) & np.isfinite(radius_of(y))).all(MATRIX, keepdims=True)
    return y + a.result(np.zeros_like(a.unit), error, is_open)


def _frobenius(x: Any) -> Any:
    """Scaled, so that no square leaves the range when the norm does not."""
    value, precision = value_of(x), current().precision
    scale = np.maximum(scale_of(np.where(np.isfinite(value), value, 0)), precision.smallest_normal)
    return np.linalg.vector_norm(x / scale, axis=MATRIX) * scale[..., 0, 0]


@rule("linalg.matrix_norm")
def _matrix_norm(item: Any, *, keepdims: bool = False, ord: Any = "fro") -> Any:
    x, order = as_float(item), ord if ord is None or isinstance(ord, str) else float(ord)
    current().steps += 1
    if order in ("fro", None):
        y = _frobenius(x)
    elif order == "nuc":
        y = np.linalg.svdvals(x).sum(-1)
    elif order in (2, -2):
        y = np.linalg.svdvals(x)[..., 0 if order == 2 else -1]
    elif order in (1, -1, np.inf, -np.inf):
        sums = abs(x).sum(-2 if order in (1, -1) else -1)
        y = sums.max(-1) if order in (1, np.inf) else sums.min(-1)
    else:
        raise ValueError(f"a matrix has no norm of order {ord}")
    return y[..., None, None] if keepdims else y
