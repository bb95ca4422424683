"""What a spec's or profile's example fixes of a case."""

from typing import Any

import numpy as np

from opconform.backend.call import members
from opconform.cases.case import Rejected
from opconform.dtypes import Array, integer_limits, is_complex, is_float
from opconform.errors import SpecError
from opconform.spec.operator import Example, Operator
from opconform.spec.shapes import as_axes, bind


def _parsed(text: Any) -> float | complex:
    """YAML has no complex numbers, so they come as text: 1-2j."""
    return complex(text.replace(" ", "")) if isinstance(text, str) and "j" in text else float(text)


def as_numbers(written: Any, operator: Operator) -> Array:
    """A tensor from YAML, as Python's own numbers, so that no digit of a large integer is lost."""
    try:
        items = np.array(written, object)
        numbers = [item if isinstance(item, int | float) else _parsed(item) for item in items.flat]
    except TypeError, ValueError:
        raise SpecError(f"{operator.path}: an example's {written!r} is not a tensor of numbers") from None
    return np.array(numbers, object).reshape(items.shape)


class Pins:
    def __init__(self, operator: Operator, example: Example | None):
        self.attributes: dict[str, Any] = {}
        self.values: dict[str, Any] = {}
        self.shapes: dict[str, Any] = {}
        self.sizes: dict[str, Any] = {}
        if example is None:
            return
        self.attributes = {
            name: operator.attributes[name].convert(v) for name, v in example.attributes.items()
        }
        shaped = []
        for name, written in (example.shapes | example.inputs).items():
            if written is None:
                continue
            is_list = bool(operator.inputs[name].count)
            items = written if is_list else [written]
            if name in example.inputs:
                arrays = [as_numbers(item, operator) for item in items]
                self.values[name] = arrays if is_list else arrays[0]
                items = [array.shape for array in arrays]
            shapes = [as_axes(item) for item in items]
            self.shapes[name] = shapes if is_list else shapes[0]
            shaped += [(operator.inputs[name].shape, shape) for shape in shapes]
        self.sizes = bind(shaped, operator.size_names, operator.defaults | self.attributes | self.values)
        self.sizes |= {
            n: as_axes(size) if operator.size_names[n] else size for n, size in example.sizes.items()
        }

    def array(self, name: str, dtype: np.dtype) -> Any:
        """A fixed input, rounded to a float type. An integer type must hold it as it is."""
        arrays = []
        for _, numbers in members(name, self.values[name]):
            if is_complex(dtype):
                arrays.append(numbers.astype(dtype))
                continue
            if any(isinstance(number, complex) for number in numbers.flat):
                raise Rejected(f"{dtype} holds the example's {name}")
            if is_float(dtype):
                arrays.append(numbers.astype(float).astype(dtype))
                continue
            low, high = integer_limits(dtype)
            if not all(low <= number <= high and number == int(number) for number in numbers.flat):
                raise Rejected(f"{dtype} holds the example's {name}")
            arrays.append(numbers.astype(dtype))
        return arrays if isinstance(self.values[name], list) else arrays[0]
