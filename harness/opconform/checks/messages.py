"""How a failure names its inputs."""

from typing import Any

import numpy as np

from opconform.backend.call import Call, Tensor, members
from opconform.dtypes import Array, Shape, element_name, show

_SHOWN_WHOLE = 16


def show_tensor(values: Array) -> str:
    return show(values[()]) if not values.ndim else f"[{', '.join(map(show_tensor, values))}]"


def show_named(name: str, tensor: Tensor, index: tuple[Any, ...] | None = None) -> str:
    values = tensor.values
    layout = "" if tensor.layout == "contiguous" else f" ({tensor.layout})"
    if index is not None:
        own = tuple(
            i if size > 1 else 0
            for i, size in zip(index[len(index) - values.ndim :], values.shape, strict=True)
        )
        return f"{element_name(name, own)} = {show(values[own])}{layout}"
    if 0 < values.size <= _SHOWN_WHOLE:
        return f"{name} = {show_tensor(values)}{layout}"
    return f"{name} of shape {values.shape}{layout}"


def _spreads_to(shape: Shape, target: Shape) -> bool:
    return len(shape) <= len(target) and all(
        a in (1, b) for a, b in zip(shape[::-1], target[::-1], strict=False)
    )


def show_inputs(call: Call, dy: Any = None, at: tuple[tuple[Any, ...], Shape] | None = None) -> str:
    """With `at`, an index into an elementwise result and its shape, just the elements that made it."""
    tensors = call.tensors | dict(members("dy", dy))
    is_by_element = at and all(_spreads_to(tensor.values.shape, at[1]) for tensor in tensors.values())
    shown = [
        show_named(name, tensor, at[0] if at and is_by_element else None) for name, tensor in tensors.items()
    ]
    attributes = [
        f"{name}={v.name if isinstance(v, np.dtype) else repr(v)}" for name, v in call.attributes.items()
    ]
    return "for " + ", ".join(shown + attributes)
