"""The ways in which a tensor's elements can lie in memory."""

from collections.abc import Sequence

import numpy as np

from opconform.backend.call import Tensor
from opconform.cases.choices import Choices
from opconform.dtypes import Array

LAYOUT_TARGETS = ("all", "one", "dy", "each its own")  # who gets the case's layout


class LayoutDrawer:
    def __init__(self, choices: Choices, layouts: Sequence[str], inputs: Sequence[str]):
        self._choices, self._layouts = choices, layouts
        self._layout = choices.pick("layout", layouts)
        self._target = choices.pick("layout target", LAYOUT_TARGETS)
        self._turn = choices.pick("layout turn", inputs)

    def of(self, name: str, label: str) -> tuple[str, int]:
        """An input's layout, and its variant."""
        layout = self._pick(f"layout of input {label}", self._target == "one" and name == self._turn)
        variant = f"layout variant {label}" if self._target == "each its own" else "layout variant"
        return layout, self._choices.integer(variant, 0, 23)

    def of_dy(self) -> str:
        return self._pick("layout of dy", self._target == "dy")

    def _pick(self, label: str, is_target: bool) -> str:
        if self._target == "each its own":
            return self._choices.pick(label, self._layouts)
        return self._layout if is_target or self._target == "all" else self._layouts[0]


def expanded(values: Array, variant: int) -> Array:
    """The values, made equal along an axis so that the axis can have a stride of zero."""
    axes = [axis for axis, size in enumerate(values.shape) if size > 1]
    if not axes or not values.size:
        return values
    return np.broadcast_to(values.take([0], axes[variant % len(axes)]), values.shape).copy()


def arrange(values: Array, layout: str, variant: int) -> Tensor:
    """`variant` says which axis, order or step. A layout that the shape has no room for is contiguous."""
    axes = [axis for axis, size in enumerate(values.shape) if size > 1]
    if layout == "offset":
        return Tensor(values, layout, None, 1 + 2 * (variant % 2))
    if (
        layout == "contiguous"
        or not values.size
        or len(axes) < (2 if layout in ("permuted", "padded") else 1)
    ):
        return Tensor(values)

    order = list(range(values.ndim))
    steps, pitch, axis = [1] * values.ndim, list(values.shape), axes[variant % len(axes)]
    if layout == "permuted":
        channels_last = [0, *order[2:], 1]
        transposed = [*order[:-2], *order[:-3:-1]]
        orders = [o for o in (order[::-1], channels_last, transposed) if [a for a in o if a in axes] != axes]
        order = orders[variant % len(orders)]
    elif layout == "stepped":
        steps[axis] = 2 + variant // 4 % 2
        pitch[axis] *= steps[axis]
    elif layout == "reversed":
        steps = [-1 if a == axis or variant // 4 % 2 else 1 for a in order]
    elif layout == "padded":
        pitch[axes[1 + variant % (len(axes) - 1)]] += 1 + variant % 3
    elif values.tobytes() == expanded(values, variant).tobytes():
        steps[axis], pitch[axis] = 0, 1
    else:
        return Tensor(values)

    strides, stride = [0] * values.ndim, 1
    for axis in reversed(order):
        strides[axis], stride = stride * steps[axis], stride * pitch[axis]
    return Tensor(values, layout, tuple(strides))
