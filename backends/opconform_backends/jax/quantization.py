"""Products of 8-bit integers, summed in int32. JAX knows nothing of scales and zero points."""

from typing import Any

import jax.numpy as jnp
from jax import lax

from opconform_backends._adapters import decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor


@operator
def matmul_integer(a: Tensor, b: Tensor) -> Tensor:
    return jnp.matmul(a, b, preferred_element_type=jnp.int32)


@operator
def conv_integer(x: Tensor, w: Tensor, stride: Any, padding: Any, dilation: Any, groups: int) -> Tensor:
    decline_if(x.dtype != w.dtype, "a convolution of two dtypes")
    return lax.conv_general_dilated(
        x,
        w,
        stride,
        [(p, p) for p in padding],
        rhs_dilation=dilation,
        feature_group_count=groups,
        preferred_element_type=jnp.int32,
    )
