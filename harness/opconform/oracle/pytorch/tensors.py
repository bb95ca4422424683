"""Real tensors, among an operator's arguments and from the oracle's arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from opconform.backend.call import each, members
from opconform.oracle.tracked import Tracked
from opconform.spec.torch_reference import to_torch

Tensor = Any


def tensors_in(*items: Any) -> list[Tensor]:
    return [item for _, item in members("", items) if isinstance(item, torch.Tensor)]


def on_tensors(function: Callable[[Tensor], Any], item: Any) -> Any:
    return each(lambda member: function(member) if isinstance(member, torch.Tensor) else member, item)


class Mode(TorchDispatchMode):
    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or it imports the compiler, which takes seconds


def as_tensor(x: Tracked, dtype: np.dtype | None = None) -> Tensor:
    """It is no leaf, so that the reference may overwrite it."""
    tensor = to_torch(x.value.astype(dtype or x.dtype))
    return tensor.requires_grad_().clone() if x.node else tensor
