"""From a Python call's arguments to a case."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.backend.call import members
from opconform.cases.case import Case
from opconform.dtypes import DTYPES, Array, is_foreign
from opconform.errors import UsageError, unknown
from opconform.spec.operator import Operator


def to_numpy(tensor: Any) -> Array:
    """From NumPy, torch, CuPy or JAX, on any device."""
    if hasattr(tensor, "detach"):
        tensor = tensor.detach().cpu().resolve_conj().resolve_neg()
        dtype = DTYPES.get(str(tensor.dtype).removeprefix("torch."))
        if dtype is not None and is_foreign(dtype):  # by their bits, so that nothing is copied
            empty = tensor.new_empty(0)
            return (
                tensor.view((empty.short() if dtype.itemsize == 2 else empty.char()).dtype)
                .numpy()
                .view(dtype)
            )
    array = np.asarray(
        tensor.get() if hasattr(tensor, "__cuda_array_interface__") and hasattr(tensor, "get") else tensor
    )
    if array.dtype.name not in DTYPES:
        raise UsageError(unknown("dtype", array.dtype.name, DTYPES))
    return array.astype(array.dtype.name, copy=False)


def as_case(operator: Operator, arguments: Sequence[Any], keywords: dict[str, Any]) -> tuple[Case, np.dtype]:
    """The case, and its dtype under test."""
    names = [*operator.inputs, *operator.attributes]
    if len(arguments) > len(names):
        raise UsageError(f"{len(arguments)} arguments are too many for {operator.signature}")
    given = dict(zip(names, arguments, strict=False)) | keywords
    for name in given.keys() - names:
        raise UsageError(f"{operator.signature}: {unknown('argument', name, names)}")
    for name in names:
        is_optional = operator.inputs[name].optional if name in operator.inputs else name in operator.defaults
        if not is_optional and (name not in given or (name in operator.inputs and given[name] is None)):
            raise UsageError(f"{operator.signature}: {name} is missing")

    arrays: dict[str, Any] = {}
    for name, entry in operator.inputs.items():
        value = given.get(name)
        arrays[name] = (
            value if value is None else list(map(to_numpy, value)) if entry.count else to_numpy(value)
        )
    attributes = {
        name: _attribute(operator, name, given[name]) for name in operator.attributes if name in given
    }
    typed = sorted(operator.inputs, key=lambda name: bool(operator.inputs[name].dtype))
    dtype = next(
        (array.dtype for name in typed for _, array in members(name, arrays[name])), DTYPES["float32"]
    )
    for name in operator.inputs:
        if (
            type(given.get(name)) in (int, float, complex)
            and name != typed[0]
            and not operator.inputs[name].dtype
        ):
            arrays[name] = arrays[name].astype(
                np.result_type(dtype, given[name])
            )  # a number takes the tensors' type
    return Case.of(operator, arrays, attributes), dtype


def _attribute(operator: Operator, name: str, value: Any) -> Any:
    if isinstance(value, type):
        return np.dtype(value)
    return operator.attributes[name].convert(tuple(value) if isinstance(value, list) else value)
