"""The hooks: NumPy arrays as tensors and back, and autograd."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from opconform.backend.call import members
from opconform.backend.memory import ALIGNMENT
from opconform.dtypes import DTYPES, Array

Tensor = Any
TO_TORCH = {dtype: getattr(torch, name) for name, dtype in DTYPES.items()}
TO_NUMPY = {theirs: ours for ours, theirs in TO_TORCH.items()}
_BITS = {1: torch.uint8, 2: torch.int16}  # to carry the types that NumPy has only through ml_dtypes


def to_device(device: Any, array: Array) -> Tensor:
    """With the array's strides, alignment and guard zones. PyTorch has no negative strides."""
    whole = array.base
    is_guarded = isinstance(whole, np.ndarray) and whole.dtype == np.uint8 and whole.ndim == 1
    if not is_guarded or min(array.strides, default=0) < 0:
        array = array.copy()
        whole = array.reshape(-1).view(np.uint8)
    else:
        whole = whole[-whole.ctypes.data % ALIGNMENT :]  # type: ignore[index, union-attr]
    if not array.size:
        return torch.empty(array.shape, dtype=TO_TORCH[array.dtype], device=device)
    storage = torch.from_numpy(whole).to(device).untyped_storage()
    offset, *strides = (n // array.itemsize for n in (array.ctypes.data - whole.ctypes.data, *array.strides))
    return torch.empty(0, dtype=TO_TORCH[array.dtype], device=device).set_(
        storage, offset, array.shape, strides
    )


def copy_back(tensor: Tensor, array: Array) -> None:
    """Brings the guard zones home. A packed copy has none."""
    whole: Any = array.base
    raw = torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())
    if len(raw) > whole.size - ALIGNMENT:
        whole[-len(raw) :] = raw.numpy(force=True)


def to_host(tensor: Tensor) -> Array:
    if not isinstance(tensor, torch.Tensor):
        return np.asarray(tensor)
    dtype = TO_NUMPY.get(tensor.dtype)
    if dtype is None or dtype.isbuiltin == 1:
        return tensor.numpy(force=True)
    return tensor.detach().resolve_neg().view(_BITS[dtype.itemsize]).numpy(force=True).view(dtype)


def vjp(function: Callable[..., Any], dy: Any, *tensors: Tensor) -> list[Tensor | None]:
    leaves = [x.detach().requires_grad_(x.is_floating_point() or x.is_complex()) for x in tensors]
    outputs = [y for _, y in members("", function(*leaves))]
    pairs = zip(outputs, dy if isinstance(dy, tuple) else [dy], strict=True)
    flowing = [(y, g) for y, g in pairs if g is not None and y.requires_grad]
    if not flowing:
        raise NotImplementedError("autograd does not follow it: its output has no grad_fn")
    ys, gs = zip(*flowing, strict=True)
    found = iter(torch.autograd.grad(ys, [x for x in leaves if x.requires_grad], gs, materialize_grads=True))
    return [next(found) if x.requires_grad else None for x in leaves]
