"""Sums and dot products, in whatever order a kernel takes their terms."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from opconform.dtypes import Array, float_limits, integer_limits
from opconform.oracle.operands import (
    Doubt,
    as_float,
    computed,
    doubt,
    in_quadrature,
    open_made_nan,
    opened,
    peak_of,
    plus,
    result_of,
    track,
)
from opconform.oracle.rules import integers
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.correlation import repeats, squares_of_drifting
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import Tracked, rule

AddUp = Callable[[Array], Array]
# Independent errors within ±e/2 add up to more than 1.5·√Σe² about once in 10¹² sums.
_SCATTER = 1.5


def axes_of(x: Tracked, axis: Any) -> tuple[int, ...]:
    if type(axis) is int:
        return (normalize_axis_index(axis, x.ndim),)
    return tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)


def _own_error(count: Any, mass: Array, total: Array) -> Array:
    """At worst every addition errs the same way. That takes terms of one sign; others err at random."""
    precision = current().precision
    roundings = np.minimum((count - (count > 0)) * mass, 2 * count**0.5 * mass + count * total)
    underflow = np.minimum(mass, count * mass.dtype.type(precision.accumulator_underflow))
    return roundings * (precision.accumulator_eps / 2) + total * precision.storage_eps + underflow


def _terms_error(linear: Array, squares: Array, aligned: Array) -> Array:
    """The terms' errors are independent, but for a part that they may share, as from a common factor."""
    underflow = np.finfo(linear.dtype).tiny
    return np.minimum(linear, np.sqrt(squares * _SCATTER**2 + aligned * aligned + underflow))


def _finite(x: Tracked) -> Array:
    return x.value if x.is_tame else np.where(np.isfinite(x.value), x.value, 0)


def _may_overflow(mass: Array, total: Array, value: Array) -> Array:
    """Whether a partial sum may leave the range, though the order decides what comes of that."""
    precision = current().precision
    is_past = (mass + total) / 2 > precision.largest_total * (1 - 2**-8)
    return is_past & ((mass > total) | ~np.isfinite(value) | (precision.largest_total < precision.largest))


def accumulate(x: Tracked, add_up: AddUp, count: Any, axes: tuple[int, ...] = ()) -> Tracked:
    """`add_up` is any function that sums elements, and `count` how many go into each result."""
    value = np.asarray(add_up(x.value))
    error, slack = doubt(x)
    slack = None if slack is None else add_up(slack)
    if not x.is_float:
        floats, (low, high) = (
            x.value.astype(np.longdouble),
            np.array(integer_limits(value.dtype), np.longdouble),
        )
        # The order is the kernel's, so the positive and the negative terms must each fit.
        for part, end in ((np.maximum(floats, 0), high), (np.minimum(floats, 0), low)):
            slack = opened(slack, np.abs(add_up(part)) > abs(end))
        return result_of([x], value, slack=slack)

    finite = _finite(x)
    mass, total = add_up(np.abs(finite)), np.abs(value if x.is_tame else add_up(finite))
    carried = None
    if error is not None:
        squares = add_up(error * error) * repeats(count, finite) + squares_of_drifting(x, add_up, count, axes)
        carried = _terms_error(add_up(error), squares, add_up(np.sign(finite) * error))
    count = count * max(x.terms, 1)  # a kernel may take a sum of sums as one
    peak = peak_of(mass)
    if peak > current().precision.largest_total / 2:
        slack = opened(slack, _may_overflow(mass, total, value))
    if not x.is_tame:
        had_nan = add_up(np.isnan(x.value).astype(np.float64)) > 0
        slack = open_made_nan(slack, value, had_nan, True)
    is_whole = x.is_whole and peak <= current().precision.whole_limit
    facts = {
        "is_whole": is_whole,
        "is_signed": False,
        "roundings": 2,
        "terms": max(count, 1) if type(count) is int else int(np.max(count, initial=1)),
    }
    return computed([x], value, _own_error(count, mass, total), carried, slack, **facts)


def _in_type(item: Any, dtype: Any) -> Tracked:
    return track(item) if dtype is None else astype(item, dtype)


@rule("sum")
def _sum(item: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False, initial: Any = None) -> Any:
    x = _in_type(item, dtype)
    axes = axes_of(x, axis)
    exact_type = {} if dtype is None or x.is_float else {"dtype": dtype}

    def add_up(array: Array) -> Array:
        return np.add.reduce(array, axes, keepdims=keepdims, **(exact_type if array is x.value else {}))

    def backward(cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
        kept = [1 if a in axes else size for a, size in enumerate(x.shape)]
        return [cotangent.mapped(lambda array: np.broadcast_to(array.reshape(kept), x.shape))]

    result = accumulate(x, add_up, prod(x.shape[a] for a in axes), axes).record([x], backward)
    return result if initial is None else result + initial


@rule("cumsum")
def _cumsum(item: Any, axis: int | None = None, dtype: Any = None) -> Tracked:
    x = _in_type(item, dtype)
    x, axis = (x.reshape(-1), 0) if axis is None or not x.ndim else (x, axis % x.ndim)
    count = np.arange(1, x.shape[axis] + 1).reshape(-1, *[1] * (x.ndim - 1 - axis))

    def add_up(array: Array) -> Array:
        return np.cumsum(array, axis, dtype if array is x.value and not x.is_float else None)

    def backward(cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
        flows = None if cotangent.reached is None else from_here_on(cotangent.reached, axis) > 0
        return [Cotangent(from_here_on(cotangent.collapsed(), axis)).only(flows)]

    return accumulate(x, add_up, count).record([x], backward)


def from_here_on(x: Any, axis: int) -> Any:
    """The sum of each element and all after it."""
    return np.flip(np.cumsum(np.flip(x, axis), axis), axis)


def scatter(x: Tracked, positions: Array, counts: Array) -> Tracked:
    """Adds each element of a flat array into its position. `counts` says how many each one gets."""

    def add_up(array: Array) -> Array:
        total = np.zeros(len(counts), array.dtype)
        np.add.at(total, positions, array)
        return total

    return accumulate(x, add_up, counts).record(
        [x], lambda cotangent, y, x: [cotangent.mapped(lambda a: a[positions])]
    )


@rule("matmul", "linalg.matmul")
def matmul(left: Any, right: Any) -> Any:
    a, b = track(left), track(right)
    if not a.ndim or not b.ndim:
        raise ValueError("matmul takes no scalar")
    if a.ndim == 1:
        return matmul(a[None], b)[..., 0, :] if b.ndim > 1 else matmul(a[None], b[:, None])[0, 0]
    if b.ndim == 1:
        return matmul(a, b[:, None])[..., 0]
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    current().spend(prod(batch) * a.shape[-2] * b.shape[-1])
    if integers.are_integers((a, b)):
        return _integer_matmul(a, b)
    a, b = as_float(a), as_float(b)
    return _float_matmul(a, b).record([a, b], _matmul_backward)


def _matmul_backward(cotangent: Cotangent, y: Tracked, a: Tracked, b: Tracked) -> Any:
    if not y.is_tame:
        cotangent = cotangent.open(~np.isfinite(y.value))
    g, reached = cotangent.collapsed(), cotangent.reached

    def to(x: Tracked, gradient: Any, along: int) -> Cotangent:
        flows: Any = None if reached is None else reached.any(along, keepdims=True)
        return Cotangent(gradient).only(flows).summed_to(x.shape)

    return [lambda: to(a, g @ b.mT, -1), lambda: to(b, a.mT @ g, -2)]


def _in_row_or_column(in_a: Array, in_b: Array) -> Any:
    return in_a.any(-1, keepdims=True) | in_b.any(-2, keepdims=True)


def _bounded(slack: Array | None) -> Any:
    return None if slack is None else np.where(slack < np.inf, slack, 0)


def _integer_matmul(a: Tracked, b: Tracked) -> Tracked:
    value = a.value @ b.value
    wide: Any = np.longdouble if value.itemsize == 8 else np.float64
    left, right, (low, high) = (
        a.value.astype(wide),
        b.value.astype(wide),
        np.array(integer_limits(value.dtype), wide),
    )
    mass, total = np.abs(left) @ np.abs(right), left @ right
    is_open = (mass / 2 + total / 2 > high) | (total / 2 - mass / 2 < low)
    is_unsure = _in_row_or_column(
        *(np.zeros(x.shape, bool) if x.slack is None else x.slack > 0 for x in (a, b))
    )
    return result_of([a, b], value, slack=opened(None, (is_open & (value.dtype.kind != "b")) | is_unsure))


def _as_factor(x: Tracked, other: Tracked) -> Doubt:
    """Matrix units take 16-bit factors, so a computed one, such as a probability, may underflow."""
    (error, slack), precision = doubt(x, [other]), current().precision
    if error is None or not precision.storage_eps:
        return error, slack
    magnitude = np.abs(_finite(x))
    underflow = np.minimum(magnitude, float_limits(precision.narrowest).smallest_subnormal / 2)
    return error + underflow, slack


def _get_product_underflow(size_a: Array, size_b: Array, mass: Array) -> Array | None:
    """Return the error from flushing float16 products, or None if no product can be subnormal.

    `size_a` and `size_b` are the factors' magnitudes, and `mass` is their matrix product.
    """
    precision = current().precision
    if precision.underflow == precision.accumulator_underflow:  # the error of the sum includes it
        return None
    min_a, min_b = (np.min(size, where=size > 0, initial=np.inf) for size in (size_a, size_b))
    if min_a * min_b >= precision.smallest_normal:
        return None
    return np.minimum(mass, size_a.shape[-1] * precision.underflow)


def _float_matmul(a: Tracked, b: Tracked) -> Tracked:
    precision, count = current().precision, a.shape[-1]
    (error_a, slack_a), (error_b, slack_b) = _as_factor(a, b), _as_factor(b, a)
    left, right = _finite(a), _finite(b)
    size_a, size_b = np.abs(left), np.abs(right)
    value, mass = a.value @ b.value, size_a @ size_b
    is_tame = a.is_tame and b.is_tame
    total = np.abs(value if is_tame else left @ right)

    own = _own_error(count, mass, total) + mass * precision.product_eps
    own = plus(own, _get_product_underflow(size_a, size_b, mass))
    if precision.storage_eps:  # the products are intermediates too
        own = own + precision.storage_eps * np.minimum(
            mass, _SCATTER * np.sqrt((left * left) @ (right * right))
        )
    carried, alike = None, 1 if error_a is None and error_b is None else repeats(count, left, right)
    if error_a is not None:
        carried = _terms_error(
            error_a @ plus(size_b, error_b),
            (error_a * error_a) @ (right * right) * alike
            + squares_of_drifting(a, lambda moves: moves @ right, count),
            (np.sign(left) * error_a) @ right,
        )
    if error_b is not None:
        from_b = _terms_error(
            size_a @ error_b,
            (left * left) @ (error_b * error_b) * alike
            + squares_of_drifting(b, lambda moves: left @ moves, count),
            left @ (np.sign(right) * error_b),
        )
        carried = in_quadrature(carried, from_b)
        if error_a is not None:
            carried = carried + error_a @ error_b

    slack = None
    if slack_a is not None:
        slack = _bounded(slack_a) @ plus(plus(size_b, error_b), _bounded(slack_b))
    if slack_b is not None:
        slack = plus(slack, plus(size_a, error_a) @ _bounded(slack_b))
    peak = peak_of(mass)
    if peak > precision.largest_total / 2:  # here a single term may overflow, and meet one of the other sign
        slack = opened(slack, mass > precision.largest_total * (1 - 2**-8))
    if precision.product_eps > precision.eps:  # TF32 rounds the largest float32 values up to infinity
        limit = precision.largest * (1 - precision.product_eps)
        overflows_a, overflows_b = ((np.abs(x.value) > limit) & np.isfinite(x.value) for x in (a, b))
        slack = opened(slack, _in_row_or_column(overflows_a, overflows_b))
    if not is_tame:
        reach_a, reach_b = (
            plus(plus(e, s), np.zeros(x.shape)) for e, s, x in ((error_a, slack_a, a), (error_b, slack_b, b))
        )
        slack = opened(slack, _in_row_or_column(np.isinf(reach_a), np.isinf(reach_b)))
        # An infinity times something that may be zero.
        may_vanish = _in_row_or_column(
            (reach_a > 0) & (reach_a >= size_a), (reach_b > 0) & (reach_b >= size_b)
        )
        slack = opened(slack, may_vanish & ~np.isfinite(value))
        slack = open_made_nan(slack, value, _in_row_or_column(np.isnan(a.value), np.isnan(b.value)), True)
    is_whole = a.is_whole and b.is_whole and peak <= precision.whole_limit
    if is_whole and peak > precision.max_exact_factor:
        # TF32 rounds the factors, not the sum. In a chain of products, another order has other factors.
        is_chain = a.terms or b.terms or precision.may_regroup
        is_whole = not is_chain and max(peak_of(size_a), peak_of(size_b)) <= precision.max_exact_factor
    facts = {"is_whole": is_whole, "is_signed": False, "roundings": 2, "terms": max(count, 1)}
    return computed([a, b], value, own, carried, slack, **facts)
