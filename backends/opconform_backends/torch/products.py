"""Matrix products and the dense layer."""

from math import prod

import torch
from torch.nn import functional

from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor


@operator
def matmul(x1: Tensor, x2: Tensor) -> Tensor:
    return torch.matmul(x1, x2)


@operator
def vecdot(x1: Tensor, x2: Tensor, axis: int) -> Tensor:
    if not (x1.is_floating_point() or x1.is_complex()):
        raise NotImplementedError("it takes no integers")
    return torch.linalg.vecdot(x1, x2, dim=axis)


@operator
def fc(x: Tensor, w: Tensor, b: Tensor, axis: int, axis_w: int) -> Tensor:
    return functional.linear(x.flatten(axis), w.reshape(prod(w.shape[:axis_w]), prod(w.shape[axis_w:])), b)
