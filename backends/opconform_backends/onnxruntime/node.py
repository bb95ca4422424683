"""One ONNX node with its inputs: what a call of an operator is translated to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from opconform.dtypes import Array

OPSET = 28


@dataclass(frozen=True)
class Constant:
    """An input whose values shape inference may read."""

    values: Array


def integers(values: Any) -> Constant | None:
    """An integer or a sequence of them, as the vector that ONNX takes for axes and sizes."""
    return None if values is None else Constant(np.array(values, np.int64, ndmin=1))


def scalar(value: Any, dtype: DTypeLike = np.int64) -> Constant | None:
    return None if value is None else Constant(np.array(value, dtype))


class Node:
    """An input is an array, a constant, a list of arrays for a sequence, or None.

    An attribute that is None is left out, so that ONNX's own default is tested.
    """

    def __init__(self, op_type: str, /, *inputs: Array | Constant | list[Array] | None, **attributes: Any):
        self.op_type = op_type
        self.inputs = inputs
        self.attributes = {name: _plain(value) for name, value in attributes.items() if value is not None}
        self.opset = OPSET
        self.outputs = 1
        self.arrange: Callable[[Sequence[Any]], Any] = lambda outputs: outputs[0]
        self.view: Callable[[Array], Array] | None = None
        if any(getattr(tensor, "dtype", None) == np.float64 for tensor in inputs):
            reals = [value for value in self.attributes.values() if isinstance(value, float)]
            need(all(float(np.float32(real)) == real for real in reals), "ONNX's attributes are float32")

    def giving(self, outputs: int, arrange: Callable[[Sequence[Any]], Any] = tuple) -> Self:
        """`arrange` picks the operator's outputs from the node's, whether arrays or (shape, dtype) pairs."""
        self.outputs, self.arrange = outputs, arrange
        return self

    def viewed(self, view: Callable[[Array], Array]) -> Self:
        """`view` sees each output's memory in the spec's shape and dtype."""
        self.view = view
        return self

    def in_opset(self, opset: int) -> Self:
        """For a kernel that lags its operator: in a later opset, ONNX's formula would run instead."""
        self.opset = opset
        return self


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    return int(value) if isinstance(value, bool | np.integer) else value


def need(condition: Any, lack: str) -> None:
    """Declines a call that no single node expresses."""
    if not condition:
        raise NotImplementedError(lack)


class Family(dict[str, Callable[..., Node]]):
    """Translations by operator. As a decorator it files a function under its name, less a last `_`."""

    def __call__(self, translate: Callable[..., Node]) -> Callable[..., Node]:
        self[translate.__name__.removesuffix("_")] = translate
        return translate

    def rename(self, **op_types: str) -> None:
        """Offers operators that differ from ONNX's only in name."""
        self.update({op: _renamed(op_type) for op, op_type in op_types.items()})


def _renamed(op_type: str) -> Callable[..., Node]:
    return lambda *tensors, **attributes: Node(op_type, *tensors, **attributes)
