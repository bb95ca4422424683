"""Normalisations."""

import torch
from torch.nn import functional

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor


@operator
def layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], weight, bias, eps)


@operator
def rms_norm(x: Tensor, weight: Tensor, eps: float) -> Tensor:
    return functional.rms_norm(x, x.shape[-1:], weight, eps)


@operator
def group_norm(x: Tensor, weight: Tensor, bias: Tensor, groups: int, eps: float) -> Tensor:
    return torch.group_norm(x, groups, weight, bias, eps)


@operator
def instance_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    decline_if(x.shape[2:].numel() == 1, "the statistics of one element")
    return functional.instance_norm(x, weight=weight, bias=bias, eps=eps)


@operator
def batch_norm(x: Tensor, mean: Tensor, var: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    return functional.batch_norm(x, mean.detach(), var.detach(), weight, bias, eps=eps)


@operator
def batch_norm_training(
    x: Tensor,
    mean: Tensor,
    var: Tensor,
    weight: Tensor,
    bias: Tensor,
    eps: float,
    momentum: float,
    unbiased: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    decline_if(not unbiased, "a biased running variance")
    mean, var = mean.detach().clone(), var.detach().clone()  # it updates them in place
    return functional.batch_norm(x, mean, var, weight, bias, True, 1 - momentum, eps), mean, var


@operator
def lrn(x: Tensor, size: int, alpha: float, beta: float, bias: float) -> Tensor:
    decline_if(size % 2 == 0, "an even window that reaches further up than down")
    return functional.local_response_norm(x, size, alpha, beta, bias)


@operator
def lp_normalization(x: Tensor, axis: int, p: int) -> Tensor:
    limits = torch.finfo(x.dtype)
    return functional.normalize(x, p, axis, eps=limits.smallest_normal * limits.eps)  # clamps only a zero
