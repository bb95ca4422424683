"""Comparisons and what chooses by them. A branch too close to call accepts either side."""

from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.operands import (
    as_float,
    computed,
    doubt,
    opened,
    plus,
    radius,
    result_of,
    slack_of_a_pick,
    track,
)
from opconform.oracle.rules import integers
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Tracked, rule


def _is_unsure(a: Tracked, b: Tracked) -> Array | None:
    """Where a kernel's own values of a and b may stand in another order. At a kink, a gradient may too."""
    trace, reach = current(), plus(radius(a, [b]), radius(b, [a]))
    if trace.gaps is not None and a.size and b.size:
        trace.gaps.append(float(a.value.flat[0]) - float(b.value.flat[0]))
    is_unsure = None
    if reach is not None:
        gap = np.abs(np.subtract(a.value, b.value, dtype=trace.precision.wide))
        is_unsure = ((gap <= reach) & (reach > 0)) | np.isinf(reach)
    if (a.node or b.node) and a is not b:
        is_tied = a.value == b.value
        is_unsure = is_tied if is_unsure is None else is_unsure | is_tied
    return is_unsure if is_unsure is not None and is_unsure.any() else None


def _pair(a: Any, b: Any) -> list[Tracked]:
    operands = [track(a), track(b)] if integers.are_integers((a, b)) else [as_float(a), as_float(b)]
    current().spend(np.broadcast(operands[0].value, operands[1].value).size)
    return operands


def _compare(ufunc: np.ufunc, left: Any, right: Any) -> Any:
    if ufunc in (np.equal, np.not_equal) and (right is None or isinstance(right, str)):  # as in ord == "fro"
        return ufunc is np.not_equal
    a, b = _pair(left, right)
    return result_of([a, b], ufunc(a.value, b.value), slack=_is_unsure(a, b))


def as_bool(item: Any) -> Tracked:
    tracked = track(item)
    if tracked.is_complex:
        return _logical(np.logical_or, *tracked.parts)
    return tracked if tracked.dtype.kind == "b" else _compare(np.not_equal, tracked.detached(), 0)


def unsure(mask: Tracked) -> Array:
    return np.zeros(mask.shape, bool) if mask.slack is None else mask.slack > 0


def _logical(ufunc: np.ufunc, *items: Any) -> Tracked:
    operands = [as_bool(item) for item in items]
    value = ufunc(*[operand.value for operand in operands])
    if all(operand.slack is None for operand in operands):
        return result_of(operands, value)
    is_unsure = reduce(np.logical_or, map(unsure, operands))
    if ufunc in (np.logical_and, np.logical_or):  # one sure operand may settle it
        settles = [(operand.value == (ufunc is np.logical_or)) & ~unsure(operand) for operand in operands]
        is_unsure = is_unsure & ~(settles[0] | settles[1])
    return result_of(operands, value, slack=is_unsure)


def _classify(ufunc: np.ufunc, item: Any) -> Tracked:
    x = as_float(item)
    slack = doubt(x)[1]
    return result_of([x], ufunc(x.value), slack=None if slack is None else np.isinf(slack))


@rule("signbit")
def _signbit(item: Any) -> Tracked:
    x = as_float(item)
    is_accidental = (np.isnan(x.value) & bool(x.roundings)) | ((x.value == 0) & (not x.is_signed))
    reach = plus(x.error, x.slack)  # flushing keeps the sign
    is_unsure = is_accidental if reach is None else is_accidental | ((reach > 0) & ~(np.abs(x.value) > reach))
    return result_of([x], np.signbit(x.value), slack=is_unsure)


def _choose(mask: Array, a: Any, b: Any) -> Any:
    return None if a is None and b is None else np.where(mask, 0 if a is None else a, 0 if b is None else b)


def _larger(a: Any, b: Any) -> Any:
    return b if a is None else a if b is None else np.maximum(a, b)


@rule("where")
def where(condition: Any, *sides: Any) -> Any:
    if not sides:
        return np.nonzero(condition)
    mask, (a, b) = as_bool(condition), _pair(*sides)
    current().spend(np.broadcast(mask.value, a.value, b.value).size)
    value = np.where(mask.value, *([a.value, b.value] if a.is_float else map(integers.raw, sides)))
    errors = [doubt(x, [a, b])[0] for x in (a, b)]
    error, slack = _choose(mask.value, *errors), _choose(mask.value, a.slack, b.slack)
    facts: dict[str, Any] = {"terms": max(a.terms, b.terms)}
    is_unsure = None if mask.slack is None else mask.slack > 0
    if is_unsure is not None:
        is_same = (a.value == b.value) | ((a.value != a.value) & (b.value != b.value))
        difference = np.subtract(a.value, b.value, dtype=current().precision.wide)
        jump = np.where(is_same, 0, abs(difference))
        if a.is_float:
            jump = jump * (0.5 + 2 * np.finfo(jump.dtype).eps)  # the midpoint is rounded
            value = np.where(is_unsure & np.isfinite(jump) & ~is_same, a.value / 2 + b.value / 2, value)
        either = plus(np.where(np.isfinite(jump), jump, np.inf), _larger(a.slack, b.slack))
        error, slack = _choose(is_unsure, _larger(*errors), error), _choose(is_unsure, either, slack)
        facts |= {"is_whole": False, "is_signed": False, "is_tame": False}
    result = result_of([a, b], value, error, slack, **facts)
    result.origin = max(result.origin, mask.origin)
    return result.record([a, b], partial(_backward_of_choice, mask.value, is_unsure))


def _backward_of_choice(
    takes_a: Array, is_unsure: Any, cotangent: Cotangent, y: Tracked, a: Tracked, b: Tracked
) -> Any:
    to_a, to_b = cotangent.split(takes_a, is_unsure)
    return [lambda: to_a.summed_to(a.shape), lambda: to_b.summed_to(b.shape)]


def _extreme(name: str, left: Any, right: Any) -> Tracked:
    if name in integers.NAMES and integers.are_integers((left, right)):
        return integers.apply(name, (left, right))
    a, b = _pair(as_float(left), right)
    value = getattr(np, name)(a.value, b.value)
    takes_a, is_unsure = value == a.value, _is_unsure(a, b)
    current().has_ties |= is_unsure is not None and bool(a.node and b.node)
    parts = []
    for first, second in zip(doubt(a, [b]), doubt(b, [a]), strict=True):
        part = _choose(takes_a, first, second)
        parts.append(part if is_unsure is None else _choose(is_unsure, _larger(first, second), part))

    def backward(cotangent: Cotangent, y: Tracked, a: Tracked, b: Tracked) -> Any:
        if y.is_tame:
            return _backward_of_choice(takes_a, is_unsure, cotangent, y, a, b)
        is_nan = np.isnan(y.value)
        either = is_nan if is_unsure is None else is_nan | is_unsure
        return _backward_of_choice(takes_a, either, cotangent.open(is_nan), y, a, b)

    error, slack = parts[0], slack_of_a_pick(value, parts[1])
    result = computed([a, b], value, error, None, slack, is_signed=False, is_whole=a.is_whole and b.is_whole)
    return result.record([a, b], backward)


@rule("absolute", "fabs")
def _absolute(item: Any) -> Tracked:
    if integers.are_integers([item]):
        return integers.apply("absolute", [item])
    x = as_float(item)
    is_unsure = _is_unsure(x, as_float(0.0))

    def backward(cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
        to_negative, to_positive = cotangent.open(np.isnan(x.value)).split(x.value < 0, is_unsure)
        return [to_positive + -to_negative]

    return result_of([x], np.abs(x.value), x.error, x.slack, is_signed=True).record([x], backward)


@rule("copysign")
def _copysign(magnitude: Any, sign: Any) -> Tracked:
    size = _absolute(as_float(magnitude))
    return where(_signbit(as_float(sign).detached()), -size, size)


@rule("nextafter")
def _nextafter(start: Any, towards: Any) -> Tracked:
    a, b = _pair(as_float(start), towards)
    dtype = result_of([a, b], a.value).dtype
    x, goal = a.value.astype(dtype), b.value.astype(dtype)
    value = np.where(x == goal, goal, np.nextafter(x, goal)).astype(a.value.dtype)
    is_unsure, own = _is_unsure(a.detached(), b.detached()), radius(a)
    slack = opened(opened(None, False if is_unsure is None else is_unsure), False if own is None else own > 0)
    result = replace(result_of([a, b], value, slack=slack), is_whole=False, is_tame=False)
    return result.record([a], lambda cotangent, y, a: [cotangent.summed_to(a.shape)])


for _name in ("less", "less_equal", "greater", "greater_equal", "equal", "not_equal"):
    RULES[_name] = partial(_compare, getattr(np, _name))
for _name in ("logical_and", "logical_or", "logical_xor", "logical_not"):
    RULES[_name] = partial(_logical, getattr(np, _name))
for _name in ("isnan", "isinf", "isfinite"):
    RULES[_name] = partial(_classify, getattr(np, _name))
for _name in ("maximum", "minimum", "fmax", "fmin"):
    RULES[_name] = partial(_extreme, _name)
