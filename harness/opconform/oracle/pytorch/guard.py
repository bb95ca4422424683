"""Refuses the ways out of a tensor, and into its gradient, that no operator sees."""

from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from opconform.oracle.pytorch.memory import Memory
from opconform.oracle.pytorch.tensors import Tensor, tensors_in
from opconform.oracle.trace import Untrackable
from opconform.oracle.tracked import Origin

_ESCAPES = {
    getattr(torch.Tensor, name)
    for name in ("numpy", "tolist", "data_ptr", "__array__", "__dlpack__", "__float__")
}
_FROM_LISTS = {torch.tensor, torch.as_tensor, torch.asarray, torch.Tensor.new_tensor}
_OWN_GRADIENTS = {torch.Tensor.data.__set__, torch.Tensor.register_hook}
LOSES_ALLOWANCE = (
    "a tensor became a plain number or array, which would lose its allowance",
    "keep it a tensor, or use torch.stack",
)
OWN_GRADIENT = "it sets a gradient of its own", "write `y.detach() + x - x.detach()`"


class Guard(TorchFunctionMode):
    def __init__(self, memory: Memory):
        super().__init__()
        self._memory = memory

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        lists = [item for item in args if isinstance(item, list | tuple)] if func in _FROM_LISTS else []
        for tensor in args[:1] if func in _ESCAPES else tensors_in(*lists):
            x = self._memory.read(tensor)
            if x.is_float and x.origin is not Origin.CONSTANT:
                raise Untrackable(*LOSES_ALLOWANCE)
            x.certain()
        if func in _OWN_GRADIENTS and args[0].requires_grad:
            raise Untrackable(*OWN_GRADIENT)
        return func(*args, **kwargs or {})


def has_own_backward(outputs: list[Tensor]) -> bool:
    seen, waiting = set(), [y.grad_fn for y in outputs]
    while waiting:
        if (node := waiting.pop()) is not None and node not in seen:
            if isinstance(node, torch.autograd.function.BackwardCFunction):
                return True
            seen.add(node)
            waiting += [parent for parent, _ in node.next_functions]
    return False
