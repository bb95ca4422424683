"""Draws `dy`, the gradient that flows into a case's outputs."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from opconform.backend.call import Tensor
from opconform.cases.case import Case
from opconform.cases.choices import generator
from opconform.cases.layouts import arrange, expanded
from opconform.cases.periods import PERIOD, is_long, repeated
from opconform.dtypes import Array, Shape, from_parts, is_complex, is_inexact

# Never zero, and near 1, so that dy alone neither hides an error nor makes an overflow.
DY_RANGE = (0.25, 2.0)


def draw_dy(case: Case, outputs: Sequence[tuple[Shape, np.dtype]]) -> list[Any]:
    """A tensor for each real or complex float output, and None for each other."""
    choices = case.recipe.choices
    style, layout, variant = choices.get("dy", 2), case.recipe.dy_layout, choices.get("seed", 0)
    random = generator(choices.get("seed", 0), 1)

    def part(shape: Shape) -> Array:
        values = random.uniform(*DY_RANGE, shape) if style else np.ones(shape)
        return np.where(random.random(shape) < 0.5, -values, values) if style > 1 else values

    def draw(shape: Shape, dtype: np.dtype) -> Tensor:
        own = (PERIOD,) if is_long(prod(shape)) else shape
        values = from_parts(part(own), part(own) * bool(style)) if is_complex(dtype) else part(own)
        values = values.astype(dtype) if own is shape else repeated(values.astype(dtype), shape)
        return arrange(expanded(values, variant) if layout == "expanded" else values, layout, variant)

    return [draw(shape, dtype) if is_inexact(dtype) else None for shape, dtype in outputs]
