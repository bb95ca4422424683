"""Operators that only move elements."""

from typing import Any

import numpy as np
import torch

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

operator.update(
    astype=lambda x, dtype, copy: x.to(dtype, copy=copy),
    broadcast_to=lambda x, shape: torch.broadcast_to(x, shape),
    moveaxis=lambda x, source, destination: torch.moveaxis(x, source, destination),
    permute_dims=lambda x, axes: torch.permute(x, axes),
    repeat=lambda x, repeats, axis: torch.repeat_interleave(x, repeats, axis),
    repeat_by=lambda x, repeats, axis: torch.repeat_interleave(x, repeats, axis),
    reshape=lambda x, shape: torch.reshape(x, shape),
    split=lambda x, sizes, axis: torch.split_with_sizes(x, sizes, axis),
    split_by=lambda x, sizes, axis: torch.split_with_sizes(x, sizes.tolist(), axis),
    stack=lambda arrays, axis, out=None: torch.stack(arrays, axis, out=out),
    tile=lambda x, repetitions: torch.tile(x, repetitions),
    tril=lambda x, k, out=None: torch.tril(x, k, out=out),
    triu=lambda x, k, out=None: torch.triu(x, k, out=out),
    unstack=lambda x, axis: torch.unbind(x, axis),
)


@operator
def concat(arrays: list[Tensor], axis: int | None, out: Tensor = None) -> Tensor:
    decline_if(axis is None, "joining flattened tensors")
    return torch.cat(arrays, axis, out=out)


@operator
def expand_dims(x: Tensor, axis: Any) -> Tensor:
    decline_if(isinstance(axis, tuple), "several new axes")
    return torch.unsqueeze(x, axis)


@operator
def squeeze(x: Tensor, axis: Any) -> Tensor:
    y = torch.squeeze(x, axis)
    decline_if(x.ndim - y.ndim < np.size(axis), "refusing an axis that is longer than 1")
    return y


@operator
def flip(x: Tensor, axis: Any) -> Tensor:
    return torch.flip(
        x, tuple(range(x.ndim)) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    )


@operator
def roll(x: Tensor, shift: Any, axis: Any) -> Tensor:
    if isinstance(axis, tuple) and isinstance(shift, int):
        shift = (shift,) * len(axis)
    return torch.roll(x, shift, () if axis is None else axis)
