"""Linear algebra, which jax.numpy has by the Array API's own names."""

from typing import Any

import jax.numpy as jnp

from opconform_backends._adapters import Function, decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor


def _as_plain_tuple(function: Function) -> Function:
    def call(*tensors: Any, **attributes: Any) -> Any:
        result = function(*tensors, **attributes)
        return tuple(result) if isinstance(result, tuple | list) else result

    return call


_NAMES = """cholesky cross det diagonal eig eigh eigvals eigvalsh inv matrix_norm matrix_power
    matrix_transpose outer pinv qr slogdet solve svd svdvals tensordot trace""".split()  # noqa: SIM905
operator.update({name: _as_plain_tuple(getattr(jnp.linalg, name)) for name in _NAMES})
operator.update(einsum=lambda operands, equation: jnp.einsum(equation, *operands))


@operator
def matrix_rank(x: Tensor, rtol: float | None) -> Tensor:
    decline_if(x.ndim < 2, "the refusal of a vector, which has a rank in NumPy and JAX")
    return jnp.linalg.matrix_rank(x, rtol=rtol)
