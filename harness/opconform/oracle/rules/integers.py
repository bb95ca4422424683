"""Elementwise arithmetic on integers and booleans. It is exact, or else open."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from opconform.dtypes import Array, is_inexact
from opconform.oracle.operands import opened, plus, result_of, track
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Tracked

_MAY_OVERFLOW = {"add", "subtract", "multiply", "negative", "absolute", "power", "floor_divide"}
_DIVISIONS = {"floor_divide", "remainder", "fmod"}
_LINEAR = {"add", "subtract", "negative", "positive", "absolute", "maximum", "minimum"}
_BITWISE = {"bitwise_and", "bitwise_or", "bitwise_xor", "invert", "left_shift", "right_shift"}
NAMES = _MAY_OVERFLOW | _DIVISIONS | _LINEAR | _BITWISE | {"sign", "floor", "ceil", "trunc"}


def are_integers(items: Sequence[Any]) -> bool:
    return not any(map(_holds_floats, items))


def _holds_floats(item: Any) -> bool:
    if isinstance(item, Tracked):
        return item.is_float
    return isinstance(item, float) or (
        is_inexact(item.dtype) if hasattr(item, "dtype") else track(item).is_float
    )


def raw(item: Any) -> Any:
    """Python's integers stay as they are, so that they take the other operand's type."""
    return item if type(item) is int else track(item).value


def overflowed(value: Array, in_floats: Array) -> Array:
    """Wrapping moves a result by 2^bits, which is far more than a double's error."""
    return ~(np.abs(in_floats - value) < 2.0 ** (8 * value.itemsize - 1))


def apply(name: str, items: Sequence[Any]) -> Tracked:
    ufunc, operands, values = (
        getattr(np, name),
        [track(item) for item in items],
        [raw(item) for item in items],
    )
    current().spend(np.broadcast(*values).size)
    slack = reduce(plus, [operand.slack for operand in operands])
    if slack is not None and name not in _LINEAR:
        slack = opened(None, slack > 0)
    if name == "power":
        slack, values[1] = opened(slack, values[1] < 0), values[1] * (values[1] >= 0)
    value = np.asarray(ufunc(*values))
    if name in _DIVISIONS:
        slack = opened(slack, values[1] == 0)
    if name.endswith("shift"):
        slack = opened(slack, (values[1] < 0) | (values[1] >= 8 * value.itemsize))
    if name in _MAY_OVERFLOW and value.dtype.kind != "b":
        slack = opened(slack, overflowed(value, ufunc(*[np.asarray(v, np.float64) for v in values])))
    return result_of(operands, value, slack=slack)


def _bitwise(name: str, *items: Any) -> Tracked:
    logical = {"bitwise_and": "logical_and", "bitwise_or": "logical_or"}.get(name)
    is_logical = logical and all(track(item).dtype.kind == "b" for item in items)
    return RULES[logical](*items) if logical and is_logical else apply(name, items)


RULES.update({name: partial(_bitwise, name) for name in _BITWISE})
