"""Operators that only move elements."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node, integers, need, scalar

offer = Family()
offer.rename(flatten="Flatten")
_BEFORE_THE_FIRST = np.iinfo(np.int64).min


@offer
def broadcast_to(x: Array, shape: tuple[int, ...]) -> Node:
    pairs = zip(x.shape[::-1], shape[::-1], strict=False)
    is_one_way = x.ndim <= len(shape) and not any(wanted == 1 != size for size, wanted in pairs)
    need(is_one_way, "Expand broadcasts both ways")
    return Node("Expand", x, integers(shape))


@offer
def concat(arrays: list[Array], axis: int | None) -> Node:
    need(axis is not None or all(array.ndim == 1 for array in arrays), "Concat does not flatten")
    return Node("Concat", *arrays, axis=axis or 0)


@offer
def stack(arrays: list[Array], axis: int) -> Node:
    return Node("ConcatFromSequence", arrays, axis=axis, new_axis=True)


@offer
def unstack(x: Array, axis: int | None = None) -> Node:
    return Node("SplitToSequence", x, axis=axis, keepdims=False).giving(1, lambda outputs: tuple(outputs[0]))


@offer
def split(x: Array, sizes: Any, axis: int | None = None) -> Node:
    return Node("Split", x, integers(sizes), axis=axis).giving(len(sizes))


@offer
def split_by(x: Array, sizes: Array, axis: int | None = None) -> Node:
    return split(x, sizes, axis)


@offer
def expand_dims(x: Array, axis: int | tuple[int, ...]) -> Node:
    return Node("Unsqueeze", x, integers(axis))


@offer
def squeeze(x: Array, axis: int | tuple[int, ...]) -> Node:
    return Node("Squeeze", x, integers(axis))


@offer
def reshape(x: Array, shape: tuple[int, ...], copy: bool | None = None) -> Node:
    return Node("Reshape", x, integers(shape), allowzero=True)


@offer
def flip(x: Array, axis: int | tuple[int, ...] | None) -> Node:
    need(x.ndim, "Slice takes no scalar")
    count = x.ndim if axis is None else np.size(axis)
    last, end = (integers([place] * count) for place in (-1, _BEFORE_THE_FIRST))
    return Node("Slice", x, last, end, integers(axis), last)


@offer
def permute_dims(x: Array, axes: Sequence[int]) -> Node:
    return Node("Transpose", x, perm=[axis + x.ndim if axis < 0 else axis for axis in axes] or None)


@offer
def matrix_transpose(x: Array) -> Node:
    return permute_dims(x, (*range(x.ndim - 2), -1, -2))


@offer
def moveaxis(x: Array, source: Any, destination: Any) -> Node:
    # The sizes of an empty array of this shape show where NumPy puts each axis.
    return permute_dims(x, np.moveaxis(np.empty(range(x.ndim)), source, destination).shape)


@offer
def tile(x: Array, repetitions: tuple[int, ...]) -> Node:
    need(len(repetitions) <= x.ndim, "Tile adds no axes")
    return Node("Tile", x, integers([1] * (x.ndim - len(repetitions)) + list(repetitions)))


def _triangle(upper: bool, x: Array, k: int | None = None) -> Node:
    return Node("Trilu", x, scalar(k), upper=upper)


offer.update(tril=partial(_triangle, False), triu=partial(_triangle, True))
