"""Operators whose results have a size that depends on values.

JAX compiles these for a `size` that is given, and pads. Here that is the most that it could be, and the
padding is cut off on the host: else each new size would cost several compilations.
"""

from typing import Any

import jax.numpy as jnp
import numpy as np

from opconform.dtypes import Array
from opconform_backends._adapters import Function
from opconform_backends.jax import eager, operator
from opconform_backends.jax._calls import Tensor, gradient, kernel


@kernel
def _nonzero(x: Tensor) -> tuple[Tensor, ...]:
    return jnp.nonzero(x, size=x.size, fill_value=-1)


@operator
@eager
def nonzero(x: Tensor) -> tuple[Array, ...]:
    return tuple(indices[indices >= 0] for indices in map(np.asarray, _nonzero(x)))


def _unique(function: Function) -> Function:
    padded = kernel(lambda x: (function(x, size=x.size), jnp.unique_counts(x, size=x.size).counts))

    def call(x: Tensor) -> Any:
        result, counts = padded(x)
        size = np.count_nonzero(np.asarray(counts))
        if not isinstance(result, tuple):
            return np.asarray(result)[:size]
        parts = zip(result._fields, map(np.asarray, result), strict=True)  # type: ignore[attr-defined]
        return tuple(part if name == "inverse_indices" else part[:size] for name, part in parts)

    return eager(call)


for _name in ("unique_all", "unique_counts", "unique_inverse", "unique_values"):
    operator[_name] = _unique(getattr(jnp, _name))


def _compress(x: Tensor, condition: Tensor, axis: int | None) -> Tensor:
    return jnp.compress(condition, x, axis, size=condition.size)


@operator
@eager
def compress(x: Tensor, condition: Tensor, axis: int | None) -> Array:
    padded = np.asarray(kernel(_compress)(x, condition, axis=axis))
    return padded.take(np.arange(np.count_nonzero(np.asarray(condition))), axis)


_compress_grad = gradient(_compress)


@operator
@eager
def compress_grad(dy: Tensor, x: Tensor, condition: Tensor, axis: int | None) -> Any:
    widths = [(0, 0)] * dy.ndim
    widths[axis or 0] = 0, condition.size - dy.shape[axis or 0]
    return _compress_grad(np.pad(np.asarray(dy), widths), x, condition, axis=axis)
