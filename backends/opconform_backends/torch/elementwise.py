"""Elementwise operators."""

from typing import Any

import torch

from opconform_backends._adapters import Function, decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

_UNARY = """abs acos acosh asin asinh atan atanh ceil cos cosh erf erfc exp expm1 floor log log10 log1p log2
    logical_not negative reciprocal round rsqrt signbit sin sinh sqrt square tan tanh trunc""".split()  # noqa: SIM905
_BINARY = """add atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor copysign
    divide floor_divide greater greater_equal hypot less less_equal logaddexp logical_and logical_or
    logical_xor maximum minimum multiply nextafter not_equal pow remainder subtract""".split()  # noqa: SIM905


def with_out(function: Function) -> Function:
    """For a function that takes only tensors, and `out`."""

    def call(*tensors: Tensor, out: Tensor = None) -> Tensor:
        return function(*tensors, out=out)

    return call


operator.update({name: with_out(getattr(torch, name)) for name in _UNARY + _BINARY})
operator.update(bitwise_invert=with_out(torch.bitwise_not), equal=with_out(torch.eq))
operator.update(
    {name: getattr(torch, name) for name in ("isfinite", "isinf", "isnan", "positive", "real", "imag")}
)


@operator
def sign(x: Tensor, out: Tensor = None) -> Tensor:
    return (torch.sgn if x.is_complex() else torch.sign)(x, out=out)


@operator
def conj(x: Tensor, out: Tensor = None) -> Tensor:
    return torch.conj_physical(x, out=out)


@operator
def cube(x: Tensor, out: Tensor = None) -> Tensor:
    return torch.pow(x, 3, out=out)


@operator
def clip(x: Tensor, min: Any, max: Any, out: Tensor = None) -> Tensor:
    decline_if(min is None and max is None, "a clip with no bound")
    return torch.clamp(x, min, max, out=out)
