"""Convolutions and pools, of every rank."""

import torch
from torch.nn import functional

from opconform_backends._adapters import Function, decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

Sizes = tuple[int, ...]


def _conv(function: Function) -> Function:
    return lambda x, w, bias, stride, padding, dilation, groups: function(
        x, w, bias, stride, padding, dilation, groups
    )


def _conv_transpose(function: Function) -> Function:
    return lambda x, w, bias, stride, padding, dilation, groups, output_padding: function(
        x, w, bias, stride, padding, output_padding or 0, groups, dilation
    )


def _max_pool(function: Function) -> Function:
    return lambda x, kernel, stride, padding, ceil_mode: function(
        x, kernel, stride, padding, ceil_mode=ceil_mode
    )


def _avg_pool(function: Function) -> Function:
    return lambda x, kernel, stride, padding, count_include_pad: function(
        x, kernel, stride, padding, count_include_pad=count_include_pad
    )


def _lp_pool(function: Function) -> Function:
    def lp_pool(x: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes, p: int) -> Tensor:
        decline_if(any(padding), "padding")
        decline_if(p % 2, "an odd power of magnitudes")
        return function(x, p, kernel[0] if len(kernel) == 1 else kernel, stride)

    return lp_pool


def _adaptive(function: Function) -> Function:
    return lambda x, output_size: function(x, output_size)


for _family, _adapt in {
    "conv": _conv,
    "conv_transpose": _conv_transpose,
    "max_pool": _max_pool,
    "avg_pool": _avg_pool,
    "lp_pool": _lp_pool,
    "adaptive_avg_pool": _adaptive,
    "adaptive_max_pool": _adaptive,
}.items():
    for _name in (f"{_family}{rank}d" for rank in (1, 2, 3)):
        operator[_name] = _adapt(getattr(functional, _name))


def _spatial(x: Tensor) -> Sizes:
    decline_if(x.ndim < 3, "a pool with no spatial axis")
    return tuple(range(2, x.ndim))


@operator
def global_average_pool(x: Tensor) -> Tensor:
    return torch.mean(x, _spatial(x), keepdim=True)


@operator
def global_max_pool(x: Tensor) -> Tensor:
    return torch.amax(x, _spatial(x), keepdim=True)


@operator
def global_lp_pool(x: Tensor, p: int) -> Tensor:
    return torch.linalg.vector_norm(x, p, _spatial(x), keepdim=True)


@operator
def max_unpool2d(x: Tensor, indices: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes) -> Tensor:
    return functional.max_unpool2d(x, indices, kernel, stride, padding)
