"""`outer`, `reduce`, `accumulate`, `reduceat` and `at`, for the ufuncs that need no rule of their own."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any

import numpy as np

from opconform.oracle.operands import track
from opconform.oracle.rules.copies import plain
from opconform.oracle.rules.derived import logsumexp
from opconform.oracle.tracked import RULES, rule

_OF_TWO = (
    *("add", "subtract", "multiply", "divide", "power", "hypot", "logaddexp", "arctan2", "remainder"),
    *("maximum", "minimum", "fmax", "fmin", "less", "less_equal", "greater", "greater_equal", "equal"),
    *("not_equal", "logical_and", "logical_or", "logical_xor", "bitwise_and", "bitwise_or", "bitwise_xor"),
    "floor_divide",
)


def _outer(ufunc: np.ufunc, a: Any, b: Any) -> Any:
    return ufunc(np.reshape(a, np.shape(a) + (1,) * np.ndim(b)), b)


def _reduceat(ufunc: np.ufunc, item: Any, indices: Any, axis: int = 0) -> Any:
    rows, starts = np.moveaxis(track(item), axis, 0), list(plain(indices))  # type: ignore[type-var]
    spans = zip(starts, [*starts[1:], len(rows)], strict=True)
    return np.stack([ufunc.reduce(rows[start : max(stop, start + 1)]) for start, stop in spans], axis)


def _in_turn(ufunc: np.ufunc, x: Any, key: Any, operands: Any) -> None:
    """`at`: the first hit of each element, then the second, and so on."""
    targets = np.arange(x.size).reshape(x.shape)[plain(key)]
    terms, places = np.broadcast_to(track(operands), targets.shape).reshape(-1), targets.reshape(-1)
    flat, waiting = x.flatten(), np.arange(places.size)
    while waiting.size:
        hit, first = np.unique(places[waiting], return_index=True)
        flat[hit] = ufunc(flat[hit], terms[waiting[first]])
        waiting = np.delete(waiting, first)
    x[...] = flat.reshape(x.shape)


def _reduce(ufunc: np.ufunc, x: Any, axis: int = 0) -> Any:
    return reduce(ufunc, np.moveaxis(x, axis, 0))


def _accumulate(ufunc: np.ufunc, x: Any, axis: int = 0) -> Any:
    return np.stack(list(accumulate(np.moveaxis(x, axis, 0), ufunc)), axis)


def _along_first(function: Callable[..., Any], x: Any, axis: Any = 0, **options: Any) -> Any:
    return function(x, axis, **options)


_AS_A_WHOLE: dict[str, Callable[..., Any]] = {
    "add.accumulate": np.cumsum,
    "multiply.accumulate": np.cumprod,
    "logaddexp.reduce": logsumexp,
    "logical_and.reduce": np.all,
    "logical_or.reduce": np.any,
    "fmax.reduce": np.nanmax,
    "fmin.reduce": np.nanmin,
}
for _name, _function in _AS_A_WHOLE.items():
    rule(_name)(partial(_along_first, _function))
for _name in _OF_TWO:
    rule(f"{_name}.outer", takes_complex=True)(partial(_outer, getattr(np, _name)))
    for _method, _rule in (("reduceat", _reduceat), ("at", _in_turn)):
        RULES.setdefault(f"{_name}.{_method}", partial(_rule, getattr(np, _name)))
for _name in ("subtract", "divide", "hypot"):
    rule(f"{_name}.reduce")(partial(_reduce, getattr(np, _name)))
    rule(f"{_name}.accumulate")(partial(_accumulate, getattr(np, _name)))
