"""Random operators. A seed goes to PyTorch's global generator, which is all that dropout reads."""

from typing import Any

import torch

from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor


def _sow(seed: int | None, x: Tensor) -> None:
    if seed is not None and not x.is_meta:
        (torch.cuda.manual_seed if x.is_cuda else torch.default_generator.manual_seed)(seed)


@operator
def dropout(x: Tensor, ratio: float, training_mode: bool, seed: int | None) -> Any:
    _sow(seed, x)
    return torch.native_dropout(x, ratio, training_mode)


@operator
def bernoulli(x: Tensor, dtype: Any, seed: int | None) -> Tensor:
    _sow(seed, x)
    return torch.bernoulli(x) if dtype is None else torch.empty_like(x, dtype=dtype).bernoulli_(x)
