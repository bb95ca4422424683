"""Reductions and running totals."""

from typing import Any

import torch

from opconform_backends._adapters import Function, decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor


def dims(x: Tensor, axis: Any) -> Any:
    """PyTorch reads no axes as all of them."""
    decline_if(axis == () and x.ndim, "a reduction over no axes")
    return tuple(range(x.ndim)) if axis is None else axis


def _over_axes(function: Function) -> Function:
    return lambda x, axis, keepdims: function(x, dims(x, axis), keepdim=keepdims)


def _logical(function: Function) -> Function:
    def call(x: Tensor, axis: Any, keepdims: bool) -> Tensor:
        decline_if(x.dtype == torch.uint8, "a boolean result for uint8")
        return function(x, dims(x, axis), keepdim=keepdims)

    return call


def _spread(function: Function) -> Function:
    def call(x: Tensor, axis: Any, correction: float, keepdims: bool) -> Tensor:
        y = function(x, dims(x, axis), correction=correction, keepdim=keepdims)
        # PyTorch divides by max(0, N - correction). For N <= 1 that is 0 / 0, the spec's NaN.
        decline_if(y.numel() < x.numel() <= correction * y.numel(), "NaN for a correction of N or more")
        return y

    return call


def _total_type(x: Tensor, dtype: Any) -> Any:
    """PyTorch's own default is int64 for every integer."""
    return torch.uint64 if dtype is None and not x.is_signed() else dtype


def _running(function: Function) -> Function:
    return lambda x, axis, dtype: function(x, axis or 0, dtype=_total_type(x, dtype))


operator.update(
    max=_over_axes(torch.amax),
    min=_over_axes(torch.amin),
    mean=_over_axes(torch.mean),
    all=_logical(torch.all),
    any=_logical(torch.any),
    logsumexp=_over_axes(torch.logsumexp),
    var=_spread(torch.var),
    std=_spread(torch.std),
    cumulative_sum=_running(torch.cumsum),
    cumulative_prod=_running(torch.cumprod),
)


@operator
def sum(x: Tensor, axis: Any, dtype: Any, keepdims: bool) -> Tensor:
    return torch.sum(x, dims(x, axis), keepdim=keepdims, dtype=_total_type(x, dtype))


@operator
def prod(x: Tensor, axis: Any, dtype: Any, keepdims: bool) -> Tensor:
    if axis is None and not keepdims:
        return torch.prod(x, dtype=_total_type(x, dtype))
    axes = (axis,) if isinstance(axis, int) else dims(x, axis)
    decline_if(len(axes) != 1, "a product over several axes")
    return torch.prod(x, axes[0], keepdim=keepdims, dtype=_total_type(x, dtype))


@operator
def count_nonzero(x: Tensor, axis: Any) -> Tensor:
    return torch.count_nonzero(x, dims(x, axis))


@operator
def vector_norm(x: Tensor, axis: Any, keepdims: bool, ord: float) -> Tensor:
    return torch.linalg.vector_norm(x, ord, dims(x, axis), keepdim=keepdims)


@operator
def diff(x: Tensor, prepend: Tensor, append: Tensor, axis: int, n: int) -> Tensor:
    return torch.diff(x, n, axis, prepend, append)
