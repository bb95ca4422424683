"""Concatenation and splitting, each the other's gradient."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from types import ModuleType

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from opconform.dtypes import Array, Shape
from opconform_backends._array_kernels.family import Family, Inferred, Tensor

family = Family()


@family.kernel
def concat(xp: ModuleType, arrays: Sequence[Tensor], *, axis: int | None = 0) -> Tensor:
    return xp.concatenate(arrays, axis=axis)


@family.kernel
def concat_grad(
    xp: ModuleType, dy: Tensor, arrays: Sequence[Tensor], *, axis: int | None = 0
) -> tuple[list[Tensor]]:
    sizes = [array.size if axis is None else array.shape[axis] for array in arrays]
    return (_shaped_as(split(xp, dy, sizes=sizes, axis=axis or 0), arrays),)


@family.inference
def concat_infer(arrays: Sequence[Array], *, axis: int | None = 0) -> Inferred:
    shapes = [(array.size,) if axis is None else array.shape for array in arrays]
    if not shapes:
        raise ValueError("there is nothing to join")
    axis = normalize_axis_index(axis or 0, len(shapes[0]))
    if len({(len(shape), _resized(shape, axis, 0)) for shape in shapes}) > 1:
        raise ValueError(f"shapes {shapes} differ in more than axis {axis}")
    return _resized(shapes[0], axis, sum(shape[axis] for shape in shapes)), np.result_type(*arrays)


@family.kernel
def concat_with_sizes(
    xp: ModuleType, arrays: Sequence[Tensor], *, axis: int = 0, add_axis: bool = False
) -> tuple[Tensor, Tensor]:
    parts = _parts(xp, arrays, axis, add_axis)
    return concat(xp, parts, axis=axis), xp.asarray([part.shape[axis] for part in parts], np.int32)


@family.kernel
def concat_with_sizes_grad(
    xp: ModuleType,
    dy: tuple[Tensor, None],
    arrays: Sequence[Tensor],
    *,
    axis: int = 0,
    add_axis: bool = False,
) -> tuple[list[Tensor]]:
    (pieces,) = concat_grad(xp, dy[0], _parts(xp, arrays, axis, add_axis), axis=axis)
    return (_shaped_as(pieces, arrays),)


@family.inference
def concat_with_sizes_infer(
    arrays: Sequence[Array], *, axis: int = 0, add_axis: bool = False
) -> tuple[Inferred, Inferred]:
    return concat_infer(_parts(np, arrays, axis, add_axis), axis=axis), ((len(arrays),), np.dtype(np.int32))


@family.kernel
def split(xp: ModuleType, x: Tensor, *, sizes: Sequence[int], axis: int = 0) -> tuple[Tensor, ...]:
    split_infer(x, sizes=sizes, axis=axis)
    leading = (slice(None),) * (axis % x.ndim)
    return tuple(x[*leading, start:stop].copy() for start, stop in pairwise(accumulate(sizes, initial=0)))


@family.kernel
def split_grad(
    xp: ModuleType, dy: Sequence[Tensor], x: Tensor, *, sizes: Sequence[int], axis: int = 0
) -> tuple[Tensor]:
    return (concat(xp, dy, axis=axis),)


@family.inference
def split_infer(x: Array, *, sizes: Sequence[int], axis: int = 0) -> tuple[Inferred, ...]:
    axis = normalize_axis_index(axis, x.ndim)
    if min(sizes, default=-1) < 0 or sum(sizes) != x.shape[axis]:
        raise ValueError(f"an axis of length {x.shape[axis]} cannot be split into sizes {tuple(sizes)}")
    return tuple((_resized(x.shape, axis, size), x.dtype) for size in sizes)


@family.kernel
def split_by(xp: ModuleType, x: Tensor, sizes: Tensor, *, axis: int = 0) -> tuple[Tensor, ...]:
    return split(xp, x, sizes=_as_list(sizes), axis=axis)


@family.kernel
def split_by_grad(
    xp: ModuleType, dy: Sequence[Tensor], x: Tensor, sizes: Tensor, *, axis: int = 0
) -> tuple[Tensor, None]:
    return concat(xp, dy, axis=axis), None


@family.inference
def split_by_infer(x: Array, sizes: Array, *, axis: int = 0) -> tuple[Inferred, ...]:
    return split_infer(x, sizes=_as_list(sizes), axis=axis)


def _parts(xp: ModuleType, arrays: Sequence[Tensor], axis: int, add_axis: bool) -> Sequence[Tensor]:
    return [xp.expand_dims(array, axis) for array in arrays] if add_axis else arrays


def _shaped_as(pieces: Sequence[Tensor], arrays: Sequence[Tensor]) -> list[Tensor]:
    return [piece.reshape(array.shape) for piece, array in zip(pieces, arrays, strict=True)]


def _resized(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis + 1 :])


def _as_list(sizes: Tensor) -> list[int]:
    if sizes.ndim != 1:
        raise ValueError(f"sizes must be a vector, but has shape {sizes.shape}")
    return sizes.tolist()
