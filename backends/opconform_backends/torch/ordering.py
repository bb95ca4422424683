"""Searching, sorting and sets."""

from typing import Any

import torch

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

operator.update(
    argmax=lambda x, axis, keepdims: torch.argmax(x, axis, keepdims),
    argmin=lambda x, axis, keepdims: torch.argmin(x, axis, keepdims),
    isin=lambda x1, x2, invert: torch.isin(x1, x2, invert=invert),
    topk=lambda x, k, axis, largest: tuple(torch.topk(x, k, axis, largest)),
    unique_values=lambda x: torch.unique(x),
    unique_counts=lambda x: torch.unique(x, return_counts=True),
    unique_inverse=lambda x: torch.unique(x, return_inverse=True),
    where=lambda condition, x1, x2, out=None: torch.where(condition, x1, x2, out=out),
)


@operator
def nonzero(x: Tensor) -> tuple[Tensor, ...]:
    decline_if(x.ndim == 0, "an error for a scalar, which it treats as a vector")
    return torch.nonzero(x, as_tuple=True)


@operator
def sort(x: Tensor, axis: int, descending: bool, stable: bool) -> Tensor:
    return torch.sort(x, dim=axis, descending=descending, stable=stable).values


@operator
def argsort(x: Tensor, axis: int, descending: bool, stable: bool) -> Tensor:
    return torch.argsort(x, dim=axis, descending=descending, stable=stable)


@operator
def searchsorted(x1: Tensor, x2: Tensor, sorter: Tensor, side: Any) -> Tensor:
    return torch.searchsorted(x1, x2, side=side, sorter=sorter)
