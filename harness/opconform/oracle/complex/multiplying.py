"""Products: with a real number, of matrices, along an axis, and whole powers."""

from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.functions import apply
from opconform.oracle.complex.results import as_complex, entangled, gradient_of, normwise
from opconform.oracle.operands import as_float, doubt, opened, plus, result_of
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.products import multiplied, product_before
from opconform.oracle.rules.sums import axes_of, from_here_on
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, complex_rule

_LOW_POWERS = range(1, 5)  # which a reference means as products
_PER_FACTOR = 2.5  # a complex product's error is √5 times a real one's


@complex_rule("multiply")
def _multiply(left: Any, right: Any) -> Complex:
    z, x = sorted(map(as_float, (left, right)), key=lambda operand: not operand.is_complex)
    if x.is_complex:
        return apply("multiply", z, x)
    return entangled(Complex(*(part * x for part in z.parts)))


@complex_rule("divide")
def _divide(left: Any, right: Any) -> Complex:
    z, x = as_float(left), as_float(right)
    if x.is_complex:
        return apply("divide", z, x)
    return entangled(Complex(*(part / x for part in z.parts)), ulps=2)


@complex_rule("power")
def _power(base: Any, exponent: Any) -> Any:
    if type(exponent) is int and exponent in _LOW_POWERS:
        return reduce(np.multiply, [+base] * exponent)
    return apply("power", base, exponent)


@complex_rule("matmul", "linalg.matmul")
def _matmul(left: Any, right: Any) -> Complex:
    """Each part is one real dot product of twice the length."""
    a, b = as_complex(left), as_complex(right)
    if not a.ndim or not b.ndim or a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ValueError(f"matmul cannot take the shapes {a.shape} and {b.shape}")
    current().steps += 1  # the tape takes it apart, and a backward kernel adds the parts in another order
    rows: Any = np.concatenate(a.parts, -1)
    inner = -min(b.ndim, 2)
    y = Complex(rows @ np.concatenate([b.re, -b.im], inner), rows @ np.concatenate([b.im, b.re], inner))
    if a.is_tame and b.is_tame:
        return entangled(y)
    return entangled(
        y, is_open=(np.isinf(a.value) @ np.ones(b.shape) + np.ones(a.shape) @ np.isinf(b.value)) > 0
    )


@complex_rule("vecdot", "linalg.vecdot")
def _vecdot(a: Any, b: Any, axis: int = -1) -> Any:
    return RULES["vecdot"](np.conj(a), b, axis)


def _folded(z: Complex, fold: Callable[..., Array], count: Any) -> Complex:
    """The real rule, on the moduli, gives the error and says where the order decides."""
    values = z.value
    moduli = result_of(z.parts, np.abs(values), *doubt(z), is_whole=False)
    bound = multiplied(moduli, fold, count * _PER_FACTOR, None)
    slack = opened(bound.slack, fold(np.logical_or, ~np.isfinite(values)))
    # A partial product may be far inside the range while its smaller part underflows.
    precision = current().precision
    least = np.maximum(fold(np.multiply, np.fmin(moduli.value, 1)), precision.smallest_normal)
    lost = np.nan_to_num(bound.value * (precision.underflow / least), posinf=0) * (count - 1) * _PER_FACTOR
    error = plus(bound.error, np.maximum(lost, 0))
    return normwise([z], np.asarray(fold(np.multiply, values)), error, None, [slack, slack])


def _cotangents(gradient: Any, is_open: Any) -> list[Cotangent]:
    return [Cotangent(part).open(is_open) for part in gradient.parts]


@complex_rule("prod")
def _prod(item: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False) -> Complex:
    z = as_complex(item if dtype is None else astype(item, dtype))
    axes = axes_of(z, axis)
    x: Any = z.detached()
    count, kept = prod(z.shape[a] for a in axes), [1 if a in axes else size for a, size in enumerate(z.shape)]
    y = _folded(
        z, lambda ufunc, array, **options: ufunc.reduce(array, axes, keepdims=keepdims, **options), count
    )
    is_open = np.broadcast_to(np.isinf(plus(y.slack, 0)), y.shape).reshape(kept)

    def backward(arrived: dict[int, Cotangent]) -> Any:
        last = tuple(range(-len(axes), 0))
        moved = np.moveaxis(x, axes, last)
        rows = moved.reshape((*moved.shape[: x.ndim - len(axes)], count))
        others = product_before(rows) * np.flip(product_before(np.flip(rows, -1)), -1)
        slope = np.moveaxis(others.reshape(moved.shape), last, axes)
        return _cotangents(gradient_of(arrived).reshape(kept) * np.conj(slope), is_open)

    return y.join_tape([z], backward)


@complex_rule("cumprod")
def _cumprod(item: Any, axis: int | None = None, dtype: Any = None) -> Complex:
    z = as_complex(item if dtype is None else astype(item, dtype))
    z, axis = (z.reshape(-1), 0) if axis is None or not z.ndim else (z, axis % z.ndim)
    count = np.arange(1, z.shape[axis] + 1).reshape(-1, *[1] * (z.ndim - 1 - axis))
    y = _folded(z, lambda ufunc, array, **options: ufunc.accumulate(array, axis, **options), count)
    x, is_open = z.detached(), np.broadcast_to(np.isinf(plus(y.slack, 0)), y.shape).any(axis, keepdims=True)

    def backward(arrived: dict[int, Cotangent]) -> Any:
        """As for real numbers: Σ g·y / x from each element on, with the first zero taken as 1."""
        g, is_zero = np.conj(gradient_of(arrived)), x.value == 0
        zeros_so_far = np.cumsum(is_zero, axis)
        slope = np.where(zeros_so_far == 0, from_here_on(g * np.cumprod(x, axis), axis) / x, 0.0)
        if is_zero.any():
            is_first_zero = is_zero & (zeros_so_far == 1)
            without_zero = np.cumprod(np.where(is_first_zero, 1.0, x), axis)
            slope = np.where(is_first_zero, from_here_on(g * without_zero, axis), slope)
        return _cotangents(np.conj(slope), is_open)

    return y.join_tape([z], backward)
