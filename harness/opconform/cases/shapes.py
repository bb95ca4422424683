"""Draws an input's shape, once the sizes are known."""

from collections.abc import Callable
from typing import Any

from opconform.cases.case import Rejected
from opconform.cases.choices import Choices
from opconform.cases.sizes import ANY_SHAPE
from opconform.dtypes import Shape
from opconform.spec.operator import Operator
from opconform.spec.shapes import Sizes, as_axes

BROADCASTS = ("none", "scalar", "trailing", "ones", "ones", "trailing and ones")


class ShapeDrawer:
    def __init__(self, operator: Operator, sizes: Sizes, choices: Choices, evaluate: Callable[..., Any]):
        self._operator, self._sizes, self._choices, self._evaluate = operator, sizes, choices, evaluate

    def base(self, name: str, label: str, index: int = 0) -> Shape:
        entry = self._operator.inputs[name]
        if not entry.shape:
            sharing = sum(
                2 if other.count else 1 for other in self._operator.inputs.values() if not other.shape
            )
            shape = as_axes(self._sizes[ANY_SHAPE])
            return self._broadcast(name, label, shape) if sharing > 1 and not entry.ragged else shape
        # The first form is the usual one.
        form = self._choices.pick(f"shape form {name}", [entry.shape[0], entry.shape[0], *entry.shape])
        own = {f"{name}_index": index} if entry.count else {}
        parts = [as_axes(self._evaluate(extent.size, **own)) for extent in form]
        if any(size < 0 for part in parts for size in part):
            raise Rejected(f"{name} has no negative size")
        if not entry.broadcast:
            return sum(parts, ())
        leading = 1 if form and form[0].is_group else 0 if len(entry.shape) > 1 else len(form)
        return self._broadcast(name, label, sum(parts[:leading], ())) + sum(parts[leading:], ())

    def member(self, name: str, label: str, index: int = 0) -> Shape:
        shape, ragged = self.base(name, label, index), self._operator.inputs[name].ragged
        axis = self._evaluate(ragged) if ragged else None
        if axis is None or not -len(shape) <= axis < len(shape):
            return shape
        sizes = list(shape)
        sizes[axis] = self._choices.pick(f"shape ragged {label}", (sizes[axis], 1, 0, 2, 3, sizes[axis] // 2))
        return tuple(sizes)

    def _broadcast(self, name: str, label: str, shape: Shape) -> Shape:
        choices = self._choices
        if not shape or not choices.integer("shape broadcasts", 0, 1):
            return shape
        style = choices.pick(f"shape broadcast {label}", BROADCASTS)
        ones = choices.integer(f"shape ones {label}", 0, 63) if "ones" in style else 0
        dropped = choices.integer(f"shape dropped {label}", 1, len(shape)) if "trailing" in style else 0
        dropped = len(shape) if style == "scalar" else dropped
        if name == choices.pick("shape keeper", list(self._operator.inputs)):
            # One input keeps the axis that the plan made long or empty.
            planned = shape.index(0 if 0 in shape else max(shape))
            ones, dropped = ones & ~(1 << (len(shape) - 1 - planned)), min(dropped, planned)
        return tuple(1 if ones >> (len(shape) - 1 - axis) & 1 else size for axis, size in enumerate(shape))[
            dropped:
        ]
