"""What a backend is called with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from opconform.dtypes import Array, Shape
from opconform.spec.operator import Operator
from opconform.spec.shapes import Sizes, bind


@dataclass(frozen=True, eq=False)
class Tensor:
    """Values, and how they are to lie in memory. Strides and offset count elements."""

    values: Array
    layout: str = "contiguous"
    strides: Shape | None = None
    offset: int = 0


Argument = Tensor | list[Tensor] | None
_SEQUENCES = (list, tuple)


def each(function: Callable[[Any], Any], argument: Any) -> Any:
    """Applies a function to a tensor, or to each in a sequence, keeping the sequence and any None."""
    if isinstance(argument, _SEQUENCES):
        members = [each(function, member) for member in argument]
        return members if isinstance(argument, list) else tuple(members)
    return None if argument is None else function(argument)


def members(name: str, argument: Any) -> list[tuple[str, Any]]:
    """Each tensor in an argument, with the name that messages call it by."""
    if isinstance(argument, _SEQUENCES):
        return [pair for index, member in enumerate(argument) for pair in members(f"{name}[{index}]", member)]
    return [] if argument is None else [(name, argument)]


@dataclass(frozen=True, eq=False)
class Call:
    operator: Operator
    inputs: dict[str, Argument]
    attributes: dict[str, Any]  # without those that are left out
    sizes: Sizes
    tensors: dict[str, Tensor] = field(init=False)  # by the names that messages call them
    elements: int = field(init=False)

    def __post_init__(self) -> None:
        tensors = {label: t for name, argument in self.inputs.items() for label, t in members(name, argument)}
        vars(self).update(tensors=tensors, elements=sum([tensor.values.size for tensor in tensors.values()]))

    @classmethod
    def of(cls, operator: Operator, arrays: dict[str, Any], attributes: dict[str, Any]) -> Self:
        """A call on given arrays, whose shapes say what the spec's sizes are."""
        shaped = [
            (operator.inputs[name].shape, array.shape)
            for name, argument in arrays.items()
            for _, array in members(name, argument)
        ]
        sizes = bind(shaped, operator.size_names, operator.defaults | attributes | arrays)
        return cls(
            operator, {name: each(Tensor, arrays.get(name)) for name in operator.inputs}, attributes, sizes
        )

    def declared_dtype(self, place: int) -> np.dtype | None:
        """Of the output at this place, if the spec declares it. A variadic output's members share theirs."""
        outputs = list(self.operator.outputs.values())
        declared = outputs[min(place, len(outputs) - 1)].dtype if outputs else None
        return np.dtype(declared(self.scope())) if declared else None

    def scope(self, view: Callable[[Tensor], Any] = lambda tensor: tensor.values) -> dict[str, Any]:
        """What the names in the spec's expressions stand for."""
        tensors = {name: each(view, argument) for name, argument in self.inputs.items()}
        return {**self.sizes, **self.operator.defaults, **self.attributes, **tensors}


def flat(outputs: Any) -> list[Array]:
    return [array for _, array in members("", outputs)]
