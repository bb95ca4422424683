"""Elementwise operators."""

from typing import Any

import jax.numpy as jnp
from jax import lax
from jax.scipy import special

from opconform_backends._adapters import Function
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor

_NAMES = """abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_invert bitwise_left_shift
    bitwise_or bitwise_right_shift bitwise_xor cbrt ceil conj copysign cos cosh divide equal exp expm1
    floor floor_divide greater greater_equal hypot imag isfinite isinf isnan less less_equal log log10
    log1p log2 logaddexp logical_and logical_not logical_or logical_xor maximum minimum multiply negative
    nextafter not_equal positive pow real reciprocal remainder round sign signbit sin sinh sqrt square
    subtract tan tanh trunc""".split()  # noqa: SIM905


def of_tensors(function: Function) -> Function:
    """For a function that takes only tensors. It hides the `out` that jax.numpy names but refuses."""
    return lambda *tensors: function(*tensors)


operator.update({name: of_tensors(getattr(jnp, name)) for name in _NAMES})
operator.update(erf=of_tensors(special.erf), erfc=of_tensors(special.erfc), rsqrt=of_tensors(lax.rsqrt))


@operator
def cube(x: Tensor) -> Tensor:
    return lax.integer_pow(x, 3)


@operator
def clip(x: Tensor, min: Any, max: Any) -> Tensor:
    return jnp.clip(x, min, max)
