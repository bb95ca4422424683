"""Runs a PyTorch reference under the mirror."""

from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from opconform.backend.call import Call, each
from opconform.oracle.operands import track
from opconform.oracle.pytorch.guard import Guard, has_own_backward
from opconform.oracle.pytorch.mirror import Mirror
from opconform.oracle.pytorch.numbers import Number
from opconform.oracle.pytorch.tensors import Tensor, as_tensor, tensors_in
from opconform.oracle.rules.casts import astype
from opconform.oracle.trace import Untrackable
from opconform.oracle.tracked import Tracked
from opconform.spec.torch_reference import numpy_dtype


def run_traced(call: Call, tensors: dict[str, Any]) -> Any:
    operator, mirror = call.operator, Mirror()
    assert operator.torch_reference

    def mirrored(x: Tracked) -> Tensor:
        mirror.memory.write(tensor := as_tensor(x), x)
        return tensor

    def number(item: Any) -> Any:
        return Number(item, track(item), mirror.numbers) if type(item) is float else item

    def returned(item: Any) -> Tracked:
        if not isinstance(item, torch.Tensor):
            return track(item)
        y, dtype = mirror.read(item), numpy_dtype(item.dtype)
        y = astype(y, dtype) if y.is_weak else y
        for part in y.parts:  # PyTorch's zeros need not have the signs that IEEE 754 gives them
            part.is_signed = False
        return y

    with torch.enable_grad():
        inputs = {name: each(mirrored, argument) for name, argument in tensors.items()}
        attributes = {name: number(value) for name, value in (operator.defaults | call.attributes).items()}
        with sdpa_kernel(SDPBackend.MATH), Guard(mirror.memory), mirror:
            result = operator.torch_reference(inputs, attributes, call.sizes)
    if has_own_backward(tensors_in(result)):
        raise Untrackable("it has an autograd.Function, with a backward of its own", "use `.detach()`")
    return each(returned, result)
