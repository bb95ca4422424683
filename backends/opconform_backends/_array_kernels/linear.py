"""Matrix products and the fully connected layer."""

from math import prod
from types import ModuleType

import numpy as np

from opconform.dtypes import Array, Shape
from opconform_backends._array_kernels.family import Family, Inferred, Tensor, conjugate
from opconform_backends._array_kernels.floats import undo_promotion
from opconform_backends._array_kernels.shapes import require_shape, sum_to_shape

family = Family()


@family.kernel
def matmul(xp: ModuleType, x1: Tensor, x2: Tensor) -> Tensor:
    return undo_promotion(xp, xp.matmul(x1, x2), x1)


@family.formula
def matmul_grad(xp: ModuleType, dy: Tensor, x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    left, right = x1, x2 = conjugate(x1), conjugate(x2)
    if x2.ndim == 1:
        right, dy = x2[:, None], dy[..., None]
    if x1.ndim == 1:
        left, dy = x1[None, :], dy[..., None, :]
    return (
        sum_to_shape(dy @ right.swapaxes(-1, -2), left.shape).reshape(x1.shape),
        sum_to_shape(left.swapaxes(-1, -2) @ dy, right.shape).reshape(x2.shape),
    )


@family.inference
def matmul_infer(x1: Array, x2: Array) -> Inferred:
    if 0 in (x1.ndim, x2.ndim) or x1.shape[-1] != x2.shape[-min(x2.ndim, 2)]:
        raise ValueError(f"shapes {x1.shape} and {x2.shape} have no matrix product")
    batch = np.broadcast_shapes(x1.shape[:-2], x2.shape[:-2])
    rows, columns = x1.shape[-2:-1], x2.shape[1:][-1:]  # a vector has none
    return batch + rows + columns, np.result_type(x1, x2)


@family.formula
def fc(xp: ModuleType, x: Tensor, w: Tensor, b: Tensor, *, axis: int = 1, axis_w: int = 1) -> Tensor:
    shape, _ = fc_infer(x, w, b, axis=axis, axis_w=axis_w)
    return (_as_matrix(x, axis) @ _as_matrix(w, axis_w).T + b).reshape(shape)


@family.inference
def fc_infer(x: Array, w: Array, b: Array, *, axis: int = 1, axis_w: int = 1) -> Inferred:
    shape = _fc_shape(x.shape, w.shape, axis, axis_w)
    require_shape("b", b, shape[-1:])
    return shape, x.dtype


@family.formula
def fc_backward(
    xp: ModuleType, x: Tensor, w: Tensor, dy: Tensor, *, axis: int = 1, axis_w: int = 1
) -> tuple[Tensor, Tensor, Tensor]:
    fc_backward_infer(x, w, dy, axis=axis, axis_w=axis_w)
    dy = _as_matrix(dy, -1)
    dw, dx = dy.T @ _as_matrix(x, axis), dy @ _as_matrix(w, axis_w)
    return dw.reshape(w.shape), dy.sum(axis=0), dx.reshape(x.shape)


@family.inference
def fc_backward_infer(
    x: Array, w: Array, dy: Array, *, axis: int = 1, axis_w: int = 1
) -> tuple[Inferred, Inferred, Inferred]:
    require_shape("dy", dy, _fc_shape(x.shape, w.shape, axis, axis_w))
    return (w.shape, w.dtype), (dy.shape[-1:], dy.dtype), (x.shape, x.dtype)


@family.formula
def fc_grad(
    xp: ModuleType, dy: Tensor, x: Tensor, w: Tensor, b: Tensor, *, axis: int = 1, axis_w: int = 1
) -> tuple[Tensor, Tensor, Tensor]:
    dw, db, dx = fc_backward(xp, x, w, dy, axis=axis, axis_w=axis_w)
    return dx, dw, db


def _fc_shape(x_shape: Shape, w_shape: Shape, axis: int, axis_w: int) -> Shape:
    _, features = _matrix_shape(x_shape, axis)
    units, weights = _matrix_shape(w_shape, axis_w)
    if features != weights:
        raise ValueError(f"a row of x has {features} elements, but a row of w has {weights}")
    return (*x_shape[:axis], units)


def _matrix_shape(shape: Shape, axis: int) -> tuple[int, int]:
    if abs(axis) > len(shape):
        raise ValueError(f"shape {shape} cannot be flattened at axis {axis}")
    return prod(shape[:axis]), prod(shape[axis:])


def _as_matrix(tensor: Tensor, axis: int) -> Tensor:
    return tensor.reshape(_matrix_shape(tensor.shape, axis))
