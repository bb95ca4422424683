"""Padding and resampling images."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

from opconform_backends._adapters import decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor

Sizes = tuple[int, ...]


@operator
def pad(x: Tensor, pads: Sizes, mode: str, constant_value: Any, axes: Sizes | None) -> Tensor:
    widths = [(0, 0)] * x.ndim
    for axis, before, after in zip(axes or range(x.ndim), pads, pads[len(pads) // 2 :], strict=False):
        widths[axis] = before, after
    if mode == "constant":
        return lax.pad(x, jnp.asarray(constant_value, x.dtype), [(*ends, 0) for ends in widths])
    return jnp.pad(x, widths, mode)


@operator
def resize(
    x: Tensor,
    sizes: Sizes,
    mode: str,
    nearest_mode: str,
    cubic_coeff_a: float,
    exclude_outside: bool,
    antialias: bool,
) -> Tensor:
    decline_if(mode == "nearest" and nearest_mode != "round_prefer_ceil", "this choice of the nearest pixel")
    decline_if(mode == "cubic" and cubic_coeff_a != -0.5, "this cubic filter")
    decline_if((mode == "cubic" or antialias) and not exclude_outside, "a filter that reaches past the edge")
    return jax.image.resize(x, x.shape[: x.ndim - len(sizes)] + sizes, mode, antialias)
