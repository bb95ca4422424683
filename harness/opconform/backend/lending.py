"""The guarded copies of a case's tensors that a backend is lent for one call."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.backend.call import Call, Tensor
from opconform.backend.conduct import Fault, Trespass, first_change
from opconform.backend.memory import Guarded
from opconform.backend.namespace import Namespace
from opconform.backend.overwriting import unshared
from opconform.dtypes import Array, Shape
from opconform.errors import describe

_FEW_BYTES = 2**16


@dataclass(slots=True)
class _Loan:
    name: str
    guarded: Guarded
    tensor: Any  # as the backend sees it
    original: Array | None  # None if the call is meant to write it
    snapshot: bytes | None  # of a small buffer on the host: if that is as it was, all is well


class Loans:
    def __init__(self, namespace: Namespace, lost_layouts: set[str]):
        self._namespace, self._lost_layouts = namespace, lost_layouts
        self._loans: list[_Loan] = []

    def inputs(self, call: Call, writable: Collection[str] = ()) -> list[Any]:
        return [self.argument(name, argument, name in writable) for name, argument in call.inputs.items()]

    def argument(self, name: str, argument: Any, is_writable: bool = False) -> Any:
        if isinstance(argument, Tensor):
            return self._input(name, unshared(argument) if is_writable else argument, is_writable)
        if argument is None:
            return None
        return type(argument)(
            self.argument(f"{name}[{i}]", part, is_writable) for i, part in enumerate(argument)
        )

    def buffer(self, shape: Shape, dtype: np.dtype) -> Any:
        return self._lend("out", Guarded.poisoned(shape, dtype), None)

    def _input(self, name: str, tensor: Tensor, is_writable: bool) -> Any:
        guarded = Guarded.holding(tensor.values, tensor.strides, tensor.offset)
        lent = self._lend(name, guarded, None if is_writable else tensor.values)
        if tensor.strides and lent is not guarded.array and not _has_strides(lent, guarded.array):
            self._lost_layouts.add(tensor.layout)
        return lent

    def _lend(self, name: str, guarded: Guarded, original: Array | None) -> Any:
        to_device = self._namespace.to_device
        tensor = to_device(guarded.array) if to_device else guarded.array
        is_simple = original is not None and not to_device and len(guarded.buffer) <= _FEW_BYTES
        self._loans.append(
            _Loan(name, guarded, tensor, original, guarded.buffer.tobytes() if is_simple else None)
        )
        return tensor

    def take_back(self) -> None:
        """Raises Trespass if the call changed an input, or wrote beside a tensor."""
        for loan in self._loans:
            original, tensor = loan.original, loan.tensor
            if original is not None:
                is_as_lent = loan.snapshot and loan.snapshot == loan.guarded.buffer.tobytes()
                if is_as_lent and tensor.shape == original.shape and tensor.dtype == original.dtype:
                    continue
                if change := first_change(loan.name, original, self._namespace.on_host(tensor, None)):
                    raise Trespass(f"the call changed its input {change}")
            if copy_back := self._namespace.copy_back:
                try:
                    copy_back(tensor, loan.guarded.array)
                except NotImplementedError as error:  # the kernel has run, so this does not decline the case
                    raise Fault(f"copy_back failed for {loan.name}: {describe(error)}") from error
            if place := loan.guarded.overrun():
                raise Trespass(f"the call wrote to memory outside {loan.name}: {place} it")


def _has_strides(tensor: Any, array: Array) -> bool:
    """Whether a device's tensor lies as the array does, for those that say how they lie."""
    if hasattr(tensor, "stride"):
        strides = [stride * array.itemsize for stride in tensor.stride()]
    elif hasattr(tensor, "strides"):
        strides = tensor.strides
    else:
        return False
    return all(a == b or size <= 1 for a, b, size in zip(strides, array.strides, array.shape, strict=True))
