"""Functions that only move elements. One adjoint serves them all: run the function on positions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.backend.call import each
from opconform.dtypes import Array
from opconform.oracle.operands import as_float, opened, result_of, track
from opconform.oracle.rules import integers
from opconform.oracle.rules.branches import unsure, where
from opconform.oracle.rules.correlation import copied_drifts
from opconform.oracle.rules.sums import scatter
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Origin, Tracked, rule

Move = Callable[..., Any]
KEEP_ORDER = ("squeeze", "expand_dims", "atleast_1d", "atleast_2d", "atleast_3d", "copy")
OF_ONE = (
    *("transpose", "matrix_transpose", "swapaxes", "moveaxis", "flip", "fliplr", "flipud", "rot90", "roll"),
    *("broadcast_to", "repeat", "tile", "tril", "triu", "diag", "diagonal", "delete"),
)
TO_MANY = ("split", "array_split", "hsplit", "vsplit", "dsplit", "unstack")
OF_MANY = ("concatenate", "stack", "hstack", "vstack", "dstack", "column_stack")


def copied(move: Move, items: Sequence[Any], keeps_order: bool = False) -> Tracked:
    """`move` takes one array for each item. Where it makes an element up, that is zero."""
    operands = list(map(track if integers.are_integers(items) else as_float, items))

    def moved(parts: list[Any]) -> Any:
        if all(part is None for part in parts):
            return None
        pairs = zip(parts, operands, strict=True)
        return np.asarray(move(*[np.zeros(x.shape) if part is None else part for part, x in pairs]))

    value = move(*[x.value for x in operands])
    error, slack = moved([x.error for x in operands]), moved([x.slack for x in operands])
    result = result_of(operands, value, error, slack, terms=max(x.terms for x in operands))
    result.drifts = copied_drifts(operands, move, result.size)
    return result.record(operands, _reshape_backward if keeps_order else partial(_backward, move))


def _reshape_backward(cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
    return [cotangent.mapped(lambda array: array.reshape(x.shape))]


def _backward(move: Move, cotangent: Cotangent, y: Tracked, *operands: Tracked) -> Any:
    ends = np.cumsum([1, *(x.size for x in operands)])  # position 0 is for made-up elements
    spans = list(zip(ends[:-1], ends[1:], operands, strict=True))
    sources = np.ravel(move(*[np.arange(start, stop).reshape(x.shape) for start, stop, x in spans]))
    is_live = sources > 0 if cotangent.reached is None else (sources > 0) & cotangent.reached.ravel()
    live, flat = np.flatnonzero(is_live), cotangent.collapsed().reshape(-1)
    counts = np.bincount(sources[live], minlength=ends[-1])
    if counts.max() > 1:
        total = scatter(flat[live], sources[live], counts)
    else:
        origins = np.zeros(ends[-1], np.intp)
        origins[sources[live]] = live
        total = where(counts > 0, flat[origins] if flat.size else 0.0, 0.0)

    def part(start: int, stop: int, x: Tracked) -> Cotangent:
        reached = counts[start:stop].reshape(x.shape) > 0
        return Cotangent(total[start:stop].reshape(x.shape), {}, None if reached.all() else reached)

    return [partial(part, *span) for span in spans]


def plain(argument: Any) -> Any:
    return each(_certain, argument)


def _certain(item: Any) -> Any:
    return item.certain() if isinstance(item, Tracked) else item


def of_one(function: Move, item: Any, *arguments: Any, keeps_order: bool = False, **options: Any) -> Tracked:
    arguments, options = plain(arguments), options and {key: plain(option) for key, option in options.items()}

    def move(array: Array) -> Array:
        return function(array, *arguments, **options)

    result = copied(move, [item], keeps_order)
    # Whether a reshape is a view depends on a layout that the values need not have. A write finds that out.
    if isinstance(item, Tracked) and (
        function is np.reshape or np.may_share_memory(result.value, item.value)
    ):
        current().note_view(result, item, move)
    return result


def _to_many(function: Move, item: Any, *arguments: Any, **options: Any) -> Any:
    """Each piece is a view of the whole, found by cutting up the positions once."""
    x, arguments = track(item), plain(arguments)
    flat = x.reshape(-1)

    def piece(place: int, positions: Array) -> Tracked:
        view = flat[positions]
        current().note_view(view, x, lambda array: function(array, *arguments, **options)[place])
        return view

    pieces = function(np.arange(x.size).reshape(x.shape), *arguments, **options)
    return type(pieces)(piece(*pair) for pair in enumerate(pieces))


def _of_many(function: Move, items: Sequence[Any], *arguments: Any, **options: Any) -> Tracked:
    return copied(lambda *arrays: function(arrays, *arguments, **options), list(items))


@rule("reshape", copies=True)
def _reshape(item: Any, shape: Any, order: Any = "C") -> Tracked:
    return of_one(np.reshape, item, shape, keeps_order=order == "C", order=order)


def _gathered(item: Any, move: Move, index: Any) -> Tracked:
    """An element picked by an index that is too close to call is open, and so is the gradient."""
    is_computed = (
        isinstance(index, Tracked) and index.origin is not Origin.CONSTANT and index.dtype.kind != "b"
    )
    if not is_computed or not unsure(index).any():
        return of_one(move, item, index)
    x = track(item)
    first, last = (np.where(unsure(index), guess, index.value) for guess in (0, -1))
    positions, result = np.arange(x.size).reshape(x.shape), of_one(move, x, first)
    slack = opened(result.slack, move(positions, first) != move(positions, last))
    return replace(result, slack=slack, is_tame=False).record([x], lambda _, y, x: [Cotangent(x).open(True)])


@rule("getitem", copies=True)
def _getitem(x: Tracked, key: Any) -> Tracked:
    return _gathered(x, lambda array, index: array[index], key)


@rule("take", copies=True)
def _take(item: Any, indices: Any, axis: int | None = None, mode: Any = "raise") -> Tracked:
    return _gathered(item, lambda array, index: np.take(array, index, axis, mode=mode), indices)


@rule("take_along_axis", copies=True)
def _take_along_axis(item: Any, indices: Any, axis: int = -1) -> Tracked:
    return _gathered(item, lambda array, index: np.take_along_axis(array, index, axis), indices)


@rule("broadcast_arrays", copies=True)
def _broadcast_arrays(*items: Any) -> tuple[Any, ...]:
    shape = np.broadcast_shapes(*map(np.shape, items))
    return tuple(np.broadcast_to(item, shape) for item in items)


def _of_the_values(name: str, x: Tracked, *arguments: Any) -> Any:
    return getattr(np, name)(x.value, *arguments)


for _names, _rule in ((OF_ONE, of_one), (TO_MANY, _to_many), (OF_MANY, _of_many)):
    for _name in _names:
        rule(_name, copies=True)(partial(_rule, getattr(np, _name)))
for _name in KEEP_ORDER:
    rule(_name, copies=True)(partial(of_one, getattr(np, _name), keeps_order=True))
for _name in ("shape", "ndim", "size"):
    rule(_name, copies=True)(partial(_of_the_values, _name))
for _name in ("fftshift", "ifftshift"):
    rule(_name, copies=True)(partial(of_one, getattr(np.fft, _name)))
rule("ravel", copies=True)(lambda x, order="C": _reshape(x, -1, order))
rule("flatten", copies=True)(lambda x, order="C": _reshape(x, -1, order).copy())
rule("sliding_window_view", copies=True)(partial(of_one, np.lib.stride_tricks.sliding_window_view))
rule("linalg.matrix_transpose", copies=True)(RULES["matrix_transpose"])
