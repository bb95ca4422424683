"""Broadcasting and reduction, as they bear on shapes."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from opconform.dtypes import Shape

Axes = int | tuple[int, ...] | None


def broadcast_shape(*tensors: Any) -> Shape:
    return np.broadcast_shapes(*(tensor.shape for tensor in tensors))


def sum_to_shape(tensor: Any, shape: Shape) -> Any:
    """The adjoint of broadcasting from `shape`."""
    padded = (1,) * (tensor.ndim - len(shape)) + shape
    axes = tuple(axis for axis, size in enumerate(padded) if size != tensor.shape[axis])
    return (tensor.sum(axis=axes) if axes else tensor).reshape(shape)


def reduced_shape(shape: Shape, axis: Axes, keepdims: bool) -> Shape:
    axes = range(len(shape)) if axis is None else normalize_axis_tuple(axis, len(shape))
    if keepdims:
        return tuple(1 if index in axes else size for index, size in enumerate(shape))
    return tuple(size for index, size in enumerate(shape) if index not in axes)


def require_shape(name: str, tensor: Any, shape: Shape) -> None:
    if tensor.shape != shape:
        raise ValueError(f"{name} has shape {tensor.shape}, but must have {shape}")
