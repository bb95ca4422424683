"""Random operators. JAX draws only from a key, and has no dropout."""

from typing import Any

import jax

from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor


@operator
def bernoulli(x: Tensor, dtype: Any, seed: int | None) -> Tensor:
    return jax.random.bernoulli(jax.random.key(seed or 0), x).astype(dtype or x.dtype)
