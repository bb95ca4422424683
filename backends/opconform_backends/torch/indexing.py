"""Gathers, scatters and slices."""

from typing import Any

import torch
from torch.nn import functional

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

_REDUCTIONS = {"add": "sum", "mul": "prod", "max": "amax", "min": "amin"}


def _from_start(indices: Tensor, size: int) -> Tensor:
    """Most of PyTorch's operators take no negative index."""
    return torch.where(indices < 0, indices + size, indices)


operator.update(
    embedding=lambda table, indices: functional.embedding(indices, table),
    take=lambda x, indices, axis: x.index_select(axis or 0, _from_start(indices, x.shape[axis or 0])),
    take_along_axis=lambda x, indices, axis: x.gather(axis, _from_start(indices, x.shape[axis])),
    scatter_add=lambda x, indices, updates, axis: x.scatter_add(axis, indices, updates),
)


@operator
def scatter_elements(x: Tensor, indices: Tensor, updates: Tensor, axis: int, reduction: str) -> Tensor:
    places = _from_start(indices, x.shape[axis])
    if reduction == "none":
        return x.scatter(axis, places, updates)
    return x.scatter_reduce(axis, places, updates, _REDUCTIONS[reduction])


@operator
def scatter_nd(x: Tensor, indices: Tensor, updates: Tensor, reduction: str) -> Tensor:
    decline_if(reduction not in ("none", "add"), "this reduction at tuples of indices")
    return x.index_put(indices.unbind(-1), updates, accumulate=reduction == "add")


@operator
def gather_nd(x: Tensor, indices: Tensor, batch_dims: int) -> Tensor:
    batch = [
        torch.arange(size, device=x.device).reshape(size, *[1] * (indices.ndim - 2 - axis))
        for axis, size in enumerate(x.shape[:batch_dims])
    ]
    return torch.ops.aten.index(x, [*batch, *indices.unbind(-1)])


@operator
def one_hot(indices: Tensor, values: Tensor, depth: int, axis: int) -> Tensor:
    places = _from_start(indices, depth)
    decline_if(not places.is_meta and ((places < 0) | (places >= depth)).any(), "an index out of range")
    return torch.where(functional.one_hot(places, depth).movedim(-1, axis).bool(), values[1], values[0])


@operator
def compress(x: Tensor, condition: Tensor, axis: int | None) -> Tensor:
    whole, axis = (x.flatten(), 0) if axis is None else (x, axis % x.ndim)
    return torch.ops.aten.index(whole.narrow(axis, 0, len(condition)), [*[None] * axis, condition])


@operator
def slice(x: Tensor, starts: Any, ends: Any, axes: Any, steps: Any) -> Tensor:
    decline_if(steps and min(steps) < 0, "a negative step")
    for axis, *span in zip(axes or range(x.ndim), starts, ends, steps or [1] * x.ndim, strict=False):
        x = torch.ops.aten.slice(x, axis, *span)
    return x


@operator
def flatten(x: Tensor, axis: int) -> Tensor:
    """An axis of 1 at each end gives each half something to flatten."""
    axis += x.ndim * (axis < 0)
    return x[None, ..., None].flatten(axis + 1).flatten(0, axis)
