"""Special functions, and the elementwise operators and scans that the Array API lacks."""

import jax.numpy as jnp
from jax import lax
from jax.scipy import special
from numpy.lib.array_utils import normalize_axis_index

from opconform_backends._adapters import decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor
from opconform_backends.jax.elementwise import of_tensors

operator.update(
    {name: of_tensors(getattr(special, name)) for name in ("digamma", "erfinv", "logit", "xlogy")}
)
operator.update({name: of_tensors(getattr(jnp, name)) for name in ("sinc", "exp2", "fmod")})
operator.update(
    lgamma=of_tensors(special.gammaln),
    nan_to_num=lambda x, **replacements: jnp.nan_to_num(x, **replacements),
    logcumsumexp=lambda x, axis: lax.cumlogsumexp(x, normalize_axis_index(axis, x.ndim)),
)


@operator
def reduce_l1(x: Tensor, axis: object, keepdims: bool) -> Tensor:
    decline_if(not jnp.issubdtype(x.dtype, jnp.floating), "a norm of integers")
    return jnp.linalg.vector_norm(x, axis=axis, keepdims=keepdims, ord=1)
