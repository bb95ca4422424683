"""`reference: {torch: ...}`: a PyTorch function as an operator's reference."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from opconform.dtypes import DTYPES, Array
from opconform.spec.expression import Expression
from opconform.spec.files import function_in

TORCH_NAMES = {"torch": "torch", "F": "torch.nn.functional"}


@dataclass(frozen=True)
class TorchReference:
    """A function in a file, or code with `torch` and `F` in scope. Reading a spec runs neither."""

    path: Path | None = None
    function: str = ""
    code: Expression | None = None

    def __repr__(self) -> str:
        return f"torch: {self.code or f'{self.path}:{self.function}'}"

    def load(self) -> None:
        """Ahead of a run under the oracle, which must not see what the file does on loading."""
        if self.path:
            function_in(self.path, self.function)

    def __call__(
        self, tensors: Mapping[str, Any], attributes: Mapping[str, Any], sizes: Mapping[str, Any]
    ) -> Any:
        attributes = {n: torch_dtype(a) if isinstance(a, np.dtype) else a for n, a in attributes.items()}
        if self.path:
            return function_in(self.path, self.function)(*tensors.values(), **attributes)
        assert self.code
        modules = {name: import_module(module) for name, module in TORCH_NAMES.items()}
        return self.code({**modules, **sizes, **attributes, **tensors})


def torch_dtype(dtype: np.dtype) -> Any:
    return getattr(import_module("torch"), dtype.name)


def numpy_dtype(dtype: Any) -> np.dtype:
    return DTYPES[str(dtype).removeprefix("torch.")]


def to_torch(array: Array) -> Any:
    """A copy. The types that NumPy has only through ml_dtypes travel as float32."""
    carried = np.array(array, array.dtype if array.dtype.isbuiltin == 1 else np.float32, order="C")
    return import_module("torch").from_numpy(carried).to(torch_dtype(array.dtype))


def to_numpy(tensor: Any) -> Array:
    dtype = numpy_dtype(tensor.dtype)
    return (tensor if dtype.isbuiltin == 1 else tensor.float()).numpy(force=True).astype(dtype)


def _mapped(function: Any, item: Any) -> Any:
    if isinstance(item, list | tuple):
        return (list if isinstance(item, list) else tuple)(_mapped(function, member) for member in item)
    return function(item) if hasattr(item, "dtype") else item


def as_reference(
    written: TorchReference, inputs: Collection[str], attributes: Collection[str], sizes: Collection[str]
) -> Expression:
    """What stands as `Operator.reference`: the function on NumPy arrays. The oracle has its own way in."""
    sizes = [name for name in sizes if written.code and name in written.code.names]

    def call(**named: Any) -> Any:
        tensors = {name: _mapped(to_torch, named[name]) for name in inputs}
        others = ({name: named[name] for name in names} for names in (attributes, sizes))
        return _mapped(to_numpy, written(tensors, *others))

    arguments = ", ".join(f"{name}={name}" for name in [*inputs, *attributes, *sizes])
    return Expression(f"_torch_function({arguments})", _torch_function=call)
