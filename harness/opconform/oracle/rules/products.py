"""Products along an axis, in whatever order a kernel takes their factors."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from opconform.dtypes import Array, integer_limits
from opconform.oracle.operands import computed, open_made_nan, opened, plus, radius, result_of, track
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.sums import axes_of, from_here_on
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import Tracked, rule


def multiplied(x: Tracked, fold: Callable[..., Array], count: Any, dtype: Any) -> Tracked:
    """`fold(ufunc, array)` reduces or accumulates."""
    precision = current().precision
    value = np.asarray(fold(np.multiply, x.value, dtype=None if x.is_float else dtype))
    size, reach = np.abs(x.value if x.is_float else x.value.astype(np.longdouble)), radius(x)
    usable = np.where((size > 0) & (size < np.inf), size, 1)
    most = fold(np.multiply, np.maximum(usable, 1))
    if not x.is_float:
        low, high = np.array(integer_limits(value.dtype), size.dtype)
        is_least = (most == -low) & (fold(np.multiply, np.sign(x.value)) < 0)
        slack = opened(None, (most > high) & ~is_least & ((value != 0) | (most > -low)))
        slack = slack if reach is None else opened(slack, fold(np.logical_or, reach > 0))
        return result_of([x], value, slack=slack)
    least, magnitude = fold(np.multiply, np.minimum(usable, 1)), np.abs(value)
    may_underflow = (least < 2 * precision.smallest_normal) & ((magnitude > 0) | (most > 1))
    slack = opened(None, may_underflow | (most > precision.largest / 2))
    carried = None
    if reach is not None:
        carried = magnitude * np.expm1(fold(np.add, reach / usable))
        carried = np.where(np.isfinite(value), carried, 0)
        slack = opened(slack, fold(np.logical_or, (reach > 0) & ~(reach < size)))
    if not x.is_tame:
        slack = open_made_nan(slack, value, fold(np.logical_or, np.isnan(size)), True)
    own = magnitude * (np.maximum(count - 1, 0) * precision.accumulator_eps / 2 + precision.storage_eps)
    return computed([x], value, own, carried, slack, roundings=2)


@rule("prod")
def _prod(
    item: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False, initial: Any = None
) -> Tracked:
    if initial is not None:
        return _prod(item, axis, dtype, keepdims) * initial
    x = track(item) if dtype is None else astype(item, dtype)
    axes = axes_of(x, axis)
    count = prod(x.shape[a] for a in axes)

    def backward(cotangent: Cotangent, y: Tracked, x: Any) -> Any:
        """The product of all the others, which dividing y by x loses at a zero or an underflow."""
        last = tuple(range(-len(axes), 0))
        moved = np.moveaxis(x, axes, last)
        rows = moved.reshape((*moved.shape[: x.ndim - len(axes)], count))
        others = product_before(rows) * np.flip(product_before(np.flip(rows, -1)), -1)
        kept = [1 if a in axes else size for a, size in enumerate(x.shape)]
        spread = cotangent.mapped(lambda array: np.broadcast_to(array.reshape(kept), x.shape))
        # If no factor is above 1, an underflow on the way is an underflow of the gradient too.
        depends_on_order = np.isinf(plus(y.slack, 0)) & (np.abs(x.value) > 1).any(axes).reshape(y.shape)
        is_open = (depends_on_order | ~np.isfinite(y.value)).reshape(kept)
        return [spread.open(is_open).times(np.moveaxis(others.reshape(moved.shape), last, axes))]

    def fold(ufunc: np.ufunc, array: Array, **options: Any) -> Array:
        return ufunc.reduce(array, axes, keepdims=keepdims, **options)

    return multiplied(x, fold, count, dtype).record([x], backward)


def product_before(rows: Any) -> Any:
    return np.cumprod(np.concatenate([np.ones((*rows.shape[:-1], 1)), rows], -1), -1)[..., :-1]


@rule("cumprod")
def _cumprod(item: Any, axis: int | None = None, dtype: Any = None) -> Tracked:
    x = track(item) if dtype is None else astype(item, dtype)
    x, axis = (x.reshape(-1), 0) if axis is None or not x.ndim else (x, axis % x.ndim)
    count = np.arange(1, x.shape[axis] + 1).reshape(-1, *[1] * (x.ndim - 1 - axis))

    def backward(cotangent: Cotangent, y: Any, x: Any) -> Any:
        """Σ dy·y / x from each element on, with the first zero taken as 1. Past that zero, it is 0."""
        is_zero = x.value == 0
        zeros_so_far = np.cumsum(is_zero, axis)
        is_first_zero = is_zero & (zeros_so_far == 1)
        g: Any = cotangent.collapsed()

        slope = np.where(zeros_so_far == 0, from_here_on(g * y, axis) / x, 0.0)
        if is_zero.any():
            without_zero = np.cumprod(np.where(is_first_zero, 1.0, x), axis)
            slope = np.where(is_first_zero, from_here_on(g * without_zero, axis), slope)
        is_wild = ~np.isfinite(x.value) if y.slack is None else ~np.isfinite(x.value) | np.isinf(y.slack)
        return [Cotangent(slope).open(is_wild.any(axis, keepdims=True))]

    def fold(ufunc: np.ufunc, array: Array, **options: Any) -> Array:
        return ufunc.accumulate(array, axis, **options)

    return multiplied(x, fold, count, dtype).record([x], backward)
