"""Functions that pick, insert and overwrite elements, written with indexing and assignment."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from opconform.backend.call import each, members
from opconform.dtypes import is_complex, is_inexact, part_type
from opconform.oracle.complex.array import Complex
from opconform.oracle.operands import result_of, track
from opconform.oracle.rules.assignment import is_view
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.copies import copied, of_one, plain
from opconform.oracle.trace import Untrackable, current
from opconform.oracle.tracked import Origin, Tracked, rule

moving = partial(rule, copies=True)

moving("compress")(lambda condition, a, axis=None: np.take(a, np.flatnonzero(condition), axis))
moving("extract")(lambda condition, arr: np.take(arr, np.flatnonzero(condition)))
moving("rollaxis")(partial(of_one, np.rollaxis))
moving("diagflat")(partial(of_one, np.diagflat))
moving("resize")(partial(of_one, np.resize))
moving("itemsize", takes_complex=True)(lambda x: x.dtype.itemsize)
moving("nbytes", takes_complex=True)(lambda x: x.size * x.dtype.itemsize)
moving("iscomplexobj", takes_complex=True)(lambda x: x.is_complex)
moving("isrealobj", takes_complex=True)(lambda x: not x.is_complex)
# Sorted is one of the orders that a partition may have.
rule("partition")(lambda a, kth, axis=-1: np.sort(a, axis))
rule("argpartition")(lambda a, kth, axis=-1: np.argsort(a, axis))


@rule("lexsort")
def _lexsort(keys: Any, axis: int = -1) -> Any:
    order = np.argsort(keys[0], axis, stable=True)
    for key in keys[1:]:
        values: Any = track(key)
        by_key = np.argsort(np.take_along_axis(values, order, axis), axis, stable=True)
        order = np.take_along_axis(order, by_key, axis)
    return order


def _by_shape(name: str, x: Tracked, *arguments: Any, **options: Any) -> Any:
    return getattr(np, name)(np.broadcast_to(0, x.shape), *arguments, **options)


for _name in ("diag_indices_from", "tril_indices_from", "triu_indices_from"):
    moving(_name, takes_complex=True)(partial(_by_shape, _name))


@moving("result_type", takes_complex=True)
def _result_type(*items: Any) -> np.dtype:
    return np.result_type(*((0.0 if x.is_weak else x.dtype) if isinstance(x, Tracked) else x for x in items))


@moving("strides", takes_complex=True)
def _strides(x: Tracked) -> tuple[int, ...]:
    return tuple(accumulate(x.shape[:0:-1], np.multiply, initial=x.dtype.itemsize))[::-1][: x.ndim]


@moving("flat")
def _flat(x: Tracked) -> Tracked:
    if not is_view(flat := x.reshape(-1)) and x.size:
        raise Untrackable("`flat` is of a strided view", "use ravel, or index it")
    return flat


@moving("item")
def _item(x: Tracked, *index: Any) -> Any:
    element = x.reshape(-1)[index] if len(index) == 1 else x[index] if index else x.reshape(())
    return replace(element, is_weak=True) if x.is_float else element.certain().item()


@moving("tolist")
def _tolist(x: Tracked) -> Any:
    if not x.is_float or x.origin is Origin.CONSTANT:
        return x.certain().tolist()
    return [_tolist(row) for row in x] if x.ndim else _item(x)


@moving("view", takes_complex=True)
def _view(x: Tracked, dtype: Any = None) -> Any:
    if dtype is None or x.dtype == dtype:
        return x[...]
    if x.is_complex and part_type(x.dtype) == dtype:
        return np.stack(x.parts, -1).reshape(*x.shape[:-1], -1)
    if is_complex(np.dtype(dtype)) and part_type(np.dtype(dtype)) == x.dtype:
        return Complex(x[..., 0::2], x[..., 1::2])
    if x.is_complex or is_complex(np.dtype(dtype)):
        raise Untrackable("a view as complex numbers needs floats of their size", "write `re + 1j * im`")
    if x.is_float and (x.node or x.roundings or x.slack is not None):
        raise Untrackable("a view of a float's bits loses its gradient and its allowance", "use np.frexp")
    bits = (x.value if x.is_float else x.certain()).astype(x.dtype).view(dtype)
    if not is_inexact(bits.dtype):
        return result_of([x], bits)
    return replace(
        astype(bits, bits.dtype), origin=Origin.FLOATS if x.origin else x.origin, error=None, roundings=0
    )


@moving("insert")
def _insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    x = track(arr)
    new = values if x.is_weak else astype(values, x.dtype)
    return copied(lambda old, fresh: np.insert(old, plain(obj), fresh, axis), [x, new])


@moving("block")
def _block(arrays: Any) -> Any:
    def joined(*blocks: Any) -> Any:
        remaining = iter(blocks)
        return np.block(each(lambda _: next(remaining), arrays))

    return copied(joined, [block for _, block in members("", arrays)])


@moving("meshgrid")
def _meshgrid(*items: Any, indexing: Any = "xy", sparse: bool = False, copy: bool = True) -> tuple[Any, ...]:
    places = np.meshgrid(
        *(np.arange(np.size(x)) for x in items), indexing=indexing, sparse=sparse, copy=False
    )
    return tuple(np.take(track(x), own) for x, own in zip(items, places, strict=True))


@rule("choose")
def _choose(a: Any, choices: Any, mode: str = "raise") -> Any:
    count = len(choices)
    index = {"wrap": a % count, "clip": np.clip(a, 0, count - 1), "raise": a}[mode]
    return np.select([index == place for place in range(count)], list(choices))


@rule("piecewise")
def _piecewise(x: Any, condlist: Any, funclist: Any, *arguments: Any, **options: Any) -> Any:
    """Each piece is worked out everywhere, so that a point too close to call may fall to either side."""
    conditions = list(condlist) if isinstance(condlist, list | tuple) else [condlist]
    trace = current()
    was_elementwise, trace.is_elementwise = trace.is_elementwise, True
    pieces = [f(x, *arguments, **options) if callable(f) else f for f in funclist]
    if not trace.is_elementwise:
        raise Untrackable("a function in np.piecewise is not elementwise", "assign to `y[mask]`")
    trace.is_elementwise = was_elementwise
    rest = pieces.pop() if len(pieces) > len(conditions) else 0
    return astype(np.select(conditions[::-1], pieces[::-1], rest), x.dtype)


@rule("apply_along_axis")
def _apply_along_axis(func1d: Callable[..., Any], axis: int, arr: Any, *rest: Any, **options: Any) -> Any:
    rows = np.moveaxis(arr, axis, -1)
    results = track([func1d(rows[index], *rest, **options) for index in np.ndindex(rows.shape[:-1])])
    if not len(results):
        raise ValueError("apply_along_axis takes no empty array")
    y, made = results.reshape(rows.shape[:-1] + results.shape[1:]), np.arange(results.ndim - 1)
    return np.moveaxis(y, made + rows.ndim - 1, made + axis % rows.ndim)


@moving("fill")
def _fill(x: Tracked, value: Any) -> None:
    x[...] = value


@moving("copyto")
def _copyto(dst: Any, src: Any, where: Any = True) -> None:
    dst[...] = src if where is True else np.where(where, src, dst)


@moving("putmask")
def _putmask(a: Any, mask: Any, values: Any) -> None:
    a[...] = np.where(np.reshape(mask, a.shape), np.resize(values, a.shape), a)


@moving("put")
def _put(a: Any, ind: Any, v: Any, mode: Any = "raise") -> None:
    places = np.take(np.arange(a.size), np.ravel(plain(ind)), mode=mode)
    a[np.unravel_index(places, a.shape)] = np.resize(v, places.shape)


moving("place")(lambda arr, mask, vals: _put(arr, np.flatnonzero(mask), vals))


@moving("fill_diagonal")
def _fill_diagonal(a: Any, val: Any) -> None:
    a[(np.arange(min(a.shape)),) * a.ndim] = np.resize(val, min(a.shape))
