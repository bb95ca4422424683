"""The Array API's reductions, searches and changes of shape, which jax.numpy has by their own names."""

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax, nn

from opconform_backends._adapters import Function
from opconform_backends.jax import eager, operator
from opconform_backends.jax._calls import Tensor

_NAMES = """all any argmax argmin argsort broadcast_to concat count_nonzero cumulative_prod
    cumulative_sum expand_dims flip isin matmul max mean min moveaxis permute_dims prod repeat reshape
    roll sort squeeze stack std sum tril triu unstack var vecdot where""".split()  # noqa: SIM905


def by_its_own_names(function: Function) -> Function:
    """Hides the `out` that jax.numpy names but refuses."""
    return lambda *tensors, **attributes: function(*tensors, **attributes)


operator.update({name: by_its_own_names(getattr(jnp, name)) for name in _NAMES})
operator.update(
    astype=lambda x, dtype, copy: jnp.astype(x, dtype, copy=copy),
    diff=lambda x, prepend, append, axis, n: jnp.diff(x, n, axis, prepend, append),
    logsumexp=by_its_own_names(nn.logsumexp),
    repeat_by=eager(lambda x, repeats, axis: jnp.repeat(x, np.asarray(repeats), axis)),
    split=lambda x, sizes, axis: lax.split(x, sizes, axis),
    split_by=eager(lambda x, sizes, axis: lax.split(x, np.asarray(sizes).tolist(), axis)),
    tile=lambda x, repetitions: jnp.tile(x, repetitions),
    vector_norm=by_its_own_names(jnp.linalg.vector_norm),
)


@operator
def searchsorted(x1: Tensor, x2: Tensor, sorter: Tensor, side: str) -> Tensor:
    return jnp.searchsorted(x1, x2, side, sorter)


@operator
def topk(x: Tensor, k: int, axis: int) -> Any:
    return tuple(lax.top_k(x, k, axis=axis))
