"""The parts of NumPy that make arrays, and so never ask a tensor how."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.oracle.library.numbers import MATH
from opconform.oracle.library.stand_ins import Module, Type, holds_tensor, table
from opconform.oracle.operands import track
from opconform.oracle.rules.assignment import filled
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.copies import copied, of_one, plain
from opconform.oracle.trace import ACTIVE, current
from opconform.oracle.tracked import Origin, Tracked


def _array(items: Any, dtype: Any = None, *, copy: bool | None = True, ndmin: int = 0, **layout: Any) -> Any:
    x = track(items)
    y = x if dtype is None or (x.dtype == dtype and not x.is_weak) else astype(x, dtype)
    y = y.copy() if copy and y is x else y
    return y[(None,) * (ndmin - y.ndim)] if ndmin > y.ndim else y


def _contiguous(items: Any, dtype: Any = None) -> Any:
    return _array(items, dtype, copy=id(items) in current().views)


def _filled(value: Any, shape: Any, dtype: Any = None, order: Any = None) -> Any:
    return filled(plain(shape), value, dtype)


def _like(name: str, like: Any, *arguments: Any, **options: Any) -> Any:
    x = track(like)
    y = getattr(np, name)(x, *arguments, **options)
    is_weak = x.is_weak and not isinstance(like, Tracked) and y.dtype == x.dtype and not y.is_complex
    return replace(y, is_weak=True) if is_weak else y


def _arange(*arguments: Any, **options: Any) -> Any:
    return table(np.arange(*plain(arguments), **{key: plain(option) for key, option in options.items()}))


def _linspace(start: Any, stop: Any, num: Any = 50, endpoint: bool = True, **options: Any) -> Any:
    if all(track(end).origin is Origin.CONSTANT for end in (start, stop)):
        found = np.linspace(plain(start), plain(stop), num, endpoint, **options)
        return tuple(map(table, found)) if options.get("retstep") else table(found)
    shares = table(np.linspace(0, 1, num, endpoint)).reshape(-1, *[1] * max(np.ndim(start), np.ndim(stop)))
    return _array(start * (1 - shares) + stop * shares, **options)


class _Joining:
    """np.r_ and np.c_."""

    def __init__(self, real: Any):
        self._real = real

    def __getitem__(self, key: Any) -> Any:
        if not holds_tensor(key):
            return self._real[key]
        items = key if isinstance(key, tuple) else (key,)
        directive = items[:1] if isinstance(items[0], str) else ()
        parts = [np.r_[item] if isinstance(item, slice) else item for item in items[len(directive) :]]
        return copied(lambda *arrays: self._real[(*directive, *arrays)], parts)


class _Grid:
    """np.mgrid and np.ogrid."""

    def __init__(self, real: Any):
        self._real = real

    def __getitem__(self, key: Any) -> Any:
        grid = self._real[key]
        if ACTIVE.get(None) is None:
            return grid
        return tuple(map(table, grid)) if isinstance(grid, tuple) else table(grid)


def _vectorize(function: Callable[..., Any], otypes: Any = None) -> Callable[..., Any]:
    def on_each(*arguments: Any, **options: Any) -> Any:
        arrays = np.broadcast_arrays(*map(track, arguments))
        results = [function(*(x[index] for x in arrays), **options) for index in np.ndindex(arrays[0].shape)]
        return _array(results, otypes and otypes[0]).reshape(arrays[0].shape)

    is_elementwise = any(function is member for member in vars(MATH).values())
    return function if is_elementwise else on_each


def _as_strided(x: Any, shape: Any = None, strides: Any = None, **flags: Any) -> Any:
    """A tensor's `strides` are always those of a contiguous array, so that is what these step through."""
    x = track(x)
    shape = x.shape if shape is None else shape
    steps = [stride // x.dtype.itemsize for stride in (x.strides if strides is None else strides)]
    grids = np.indices(shape, sparse=True)
    current().spend(int(np.prod(shape)))
    places = sum((grid * step for grid, step in zip(grids, steps, strict=True)), np.zeros(shape, int))
    if places.size and not 0 <= places.min() <= places.max() < x.size:
        raise ValueError("as_strided leaves its array; take the strides from `x.strides`")
    return of_one(np.take, x, places)


def _cast(dtype: type, x: Tracked) -> Tracked:
    y = astype(x, dtype)
    return replace(y, is_weak=True) if x.is_weak and y.is_float and not y.is_complex else y


_SCALARS = (
    *("float16", "float32", "float64", "half", "single", "double", "longdouble", "bool", "bool_", "intp"),
    *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
)
NUMPY = Module(
    "numpy",
    array=_array,
    asarray=partial(_array, copy=None),
    asanyarray=partial(_array, copy=None),
    ascontiguousarray=_contiguous,
    fromiter=lambda items, dtype, count=-1: _array(list(items), dtype),
    zeros=partial(_filled, 0.0),
    empty=partial(_filled, 0.0),
    ones=partial(_filled, 1.0),
    full=lambda shape, fill_value, dtype=None, order=None: _filled(fill_value, shape, dtype),
    arange=_arange,
    linspace=_linspace,
    vectorize=_vectorize,
    ndenumerate=lambda x: ((index, x[index]) for index in np.ndindex(x.shape)),
    isscalar=lambda x: not x.ndim if isinstance(x, Tracked) else np.isscalar(x),
    r_=_Joining(np.r_),
    c_=_Joining(np.c_),
    mgrid=_Grid(np.mgrid),
    ogrid=_Grid(np.ogrid),
    linalg=Module("numpy.linalg"),
    fft=Module("numpy.fft"),
    lib=Module("numpy.lib", stride_tricks=Module("numpy.lib.stride_tricks", as_strided=_as_strided)),
    **{f"{word}_like": partial(_like, f"{word}_like") for word in ("zeros", "ones", "empty", "full")},
    **{name: Type.of(getattr(np, name), partial(_cast, getattr(np, name))) for name in _SCALARS},
)
