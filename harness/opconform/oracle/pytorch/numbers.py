"""A real attribute, as PyTorch takes it. A kernel may do the reference's arithmetic on it in its own type."""

import operator
from collections.abc import Callable
from typing import Any

from opconform.oracle.tracked import Tracked


class Number(float):
    """Only its value reaches an operator, so `known` holds its rounding error under that value."""

    known: dict[float, Tracked]

    def __new__(cls, value: float, tracked: Tracked, known: dict[float, Tracked]) -> Number:
        number = super().__new__(cls, value)
        number.known, known[value] = known, tracked
        return number

    def __neg__(self) -> Any:
        return Number(-float(self), -self.known[self], self.known) if self == self else self


def _method(operation: Callable[[Any, Any], Any], is_reflected: bool) -> Callable[[Number, Any], Any]:
    def method(number: Number, other: Any) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        pair = (other, number) if is_reflected else (number, other)
        value = operation(*(float(x) if isinstance(x, Number) else x for x in pair))
        if not isinstance(value, float) or not all(x in number.known for x in pair if isinstance(x, Number)):
            return value
        return Number(
            value, operation(*(x.known[x] if isinstance(x, Number) else x for x in pair)), number.known
        )

    return method


for _name in ("add", "sub", "mul", "truediv", "pow"):
    setattr(Number, f"__{_name}__", _method(getattr(operator, _name), is_reflected=False))
    setattr(Number, f"__r{_name}__", _method(getattr(operator, _name), is_reflected=True))
