"""Arrays that a reference builds or changes in place. Their past states stay on the tape."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.complex.array import Complex
from opconform.oracle.operands import as_float, track
from opconform.oracle.rules.branches import where
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.copies import copied, plain
from opconform.oracle.rules.sums import scatter
from opconform.oracle.trace import current
from opconform.oracle.tracked import Tracked, rule


def _spread(item: Any, shape: Any) -> Tracked:
    x = track(item)
    if isinstance(x, Complex):
        return Complex(_spread(x.re, shape), _spread(x.im, shape))
    return replace(x) if x.shape == shape else copied(lambda array: np.broadcast_to(array, shape), [x])


def filled(shape: Any, fill_value: Any, dtype: Any = None) -> Tracked:
    current().spend(int(np.prod(shape)))
    return _spread(fill_value if dtype is None else astype(fill_value, dtype), shape)


@rule("full_like", copies=True)
def _full_like(like: Tracked, fill_value: Any, dtype: Any = None, shape: Any = None) -> Tracked:
    return filled(like.shape if shape is None else shape, fill_value, like.dtype if dtype is None else dtype)


rule("zeros_like", "empty_like", copies=True)(
    lambda like, *rest, **named: _full_like(like, 0, *rest, **named)
)
rule("ones_like", copies=True)(lambda like, *rest, **named: _full_like(like, 1, *rest, **named))


@rule("setitem", copies=True)
def _setitem(x: Tracked, key: Any, item: Any) -> None:
    new = as_float(item) if x.is_weak else astype(item, x.dtype)
    if isinstance(key, Tracked) and key.dtype.kind == "b" and key.shape == x.shape and not new.ndim:
        result = where(key, new, x)
    elif key is Ellipsis:
        result = _spread(new, x.shape)
    else:
        index = plain(key)

        def assign(old: Array, fresh: Array) -> Array:
            out = np.array(old, np.result_type(old, fresh))
            out[index] = fresh
            return out

        result = copied(assign, [x, new])
    if is_view(x):
        _, base, move = current().views[id(x)]
        positions = move(np.arange(base.size).reshape(base.shape))
        _setitem(base, np.unravel_index(positions, base.shape) if base.ndim else ..., result)
    else:
        _become(x, result)


def is_view(x: Tracked) -> bool:
    """As NumPy would have it, if every array that is no view were contiguous."""
    return _layout(x)[1]


def _layout(x: Tracked) -> tuple[Array, bool]:
    if id(x) not in current().views:
        return np.empty(x.shape, bool), False
    _, base, move = current().views[id(x)]
    whole = _layout(base)[0]
    own = move(whole)
    return own, np.may_share_memory(own, whole)


def _become(x: Tracked, result: Tracked) -> None:
    vars(x).update(vars(result))
    for reference, base, move in list(current().views.values()):
        if base is x and (view := reference()) is not None and is_view(view):
            _become(view, copied(move, [x]))


@rule("put_along_axis")
def _put_along_axis(x: Tracked, indices: Any, values: Any, axis: int) -> None:
    key: list[Any] = list(np.indices(np.shape(indices), sparse=True))
    key[axis] = indices
    _setitem(x, tuple(key), values)


@rule("add.at")
def _add_at(x: Tracked, key: Any, addends: Any) -> None:
    targets = np.arange(x.size).reshape(x.shape)[plain(key)]
    terms = copied(lambda old, new: np.append(old, np.broadcast_to(new, targets.shape)), [x, addends])
    positions = np.append(np.arange(x.size), targets)
    _setitem(x, ..., scatter(terms, positions, np.bincount(positions, minlength=x.size)).reshape(x.shape))
