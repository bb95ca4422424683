"""Reductions and running totals."""

from functools import partial

import numpy as np

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node, integers, need, scalar

offer = Family()
Axes = int | tuple[int, ...] | None
_MAX_EXPONENT = 690  # a sum of exponentials up to this is a normal float64


def _reduce(op_type: str, x: Array, axis: Axes, keepdims: bool) -> Node:
    return Node(op_type, x, integers(axis), keepdims=keepdims, noop_with_empty_axes=axis == ())


def _logical(op_type: str, x: Array, axis: Axes, keepdims: bool) -> Node:
    need(x.dtype == bool, f"{op_type} is logical only on booleans")
    return _reduce(op_type, x, axis, keepdims)


def _need_own_type(x: Array, dtype: np.dtype | None) -> None:
    is_widened = x.dtype.kind in "biu" and x.itemsize < 8 if dtype is None else dtype != x.dtype
    need(not is_widened, "ONNX accumulates in the input's type")


def _accumulate(op_type: str, x: Array, axis: Axes, dtype: np.dtype | None, keepdims: bool) -> Node:
    _need_own_type(x, dtype)
    return _reduce(op_type, x, axis, keepdims)


def _cumulative(op_type: str, x: Array, axis: int | None, dtype: np.dtype | None) -> Node:
    _need_own_type(x, dtype)
    need(axis is not None or x.ndim == 1, f"{op_type} needs an axis")
    return Node(op_type, x, scalar(axis or 0))


offer.update(
    max=partial(_reduce, "ReduceMax"),
    min=partial(_reduce, "ReduceMin"),
    reduce_l1=partial(_reduce, "ReduceL1"),
    reduce_sum_square=partial(_reduce, "ReduceSumSquare"),
    all=partial(_logical, "ReduceMin"),
    any=partial(_logical, "ReduceMax"),
    sum=partial(_accumulate, "ReduceSum"),
    prod=partial(_accumulate, "ReduceProd"),
    cumulative_sum=partial(_cumulative, "CumSum"),
    cumulative_prod=partial(_cumulative, "CumProd"),
)


@offer
def vector_norm(x: Array, axis: Axes, keepdims: bool, ord: float) -> Node:
    need(ord in (1, 2), "ONNX has only the 1-norm and the 2-norm")
    return _reduce(f"ReduceL{int(ord)}", x, axis, keepdims)


@offer
def mean(x: Array, axis: Axes, keepdims: bool) -> Node:
    axes = range(x.ndim) if axis is None else np.atleast_1d(axis)
    need(x.size or all(x.shape[a] for a in axes), "ONNX leaves the mean of no elements undefined")
    return _reduce("ReduceMean", x, axis, keepdims)


@offer
def logsumexp(x: Array, axis: Axes, keepdims: bool) -> Node:
    # 16-bit floats have no kernel, so the function body runs, in float64.
    is_in_range = x.itemsize > 2 or not np.any(np.isfinite(x) & (abs(x) > _MAX_EXPONENT))
    need(is_in_range, "ONNX's function body for ReduceLogSumExp does not subtract the maximum")
    return _reduce("ReduceLogSumExp", x, axis, keepdims).in_opset(18)


@offer
def reduce_log_sum(x: Array, axis: Axes, keepdims: bool) -> Node:
    return _reduce("ReduceLogSum", x, axis, keepdims).in_opset(18)
