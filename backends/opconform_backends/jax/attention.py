"""Attention."""

import jax

from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor


@operator
def attention(
    q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, causal: bool, scale: float | None
) -> Tensor:
    q, k, v = (part.swapaxes(1, 2) for part in (q, k, v))  # JAX has the heads after the positions
    return jax.nn.dot_product_attention(q, k, v, mask=mask, scale=scale, is_causal=causal).swapaxes(1, 2)
