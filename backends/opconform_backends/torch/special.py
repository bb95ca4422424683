"""Special functions, and the elementwise operators and scans that the Array API lacks."""

import torch

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor
from opconform_backends.torch.elementwise import with_out
from opconform_backends.torch.reductions import dims

_NAMES = ("lgamma", "digamma", "erfinv", "sinc", "xlogy", "exp2", "fmod", "lerp")

operator.update({name: with_out(getattr(torch, name)) for name in _NAMES})
operator.update(
    logit=lambda x, eps, out=None: torch.logit(x, eps, out=out),
    nan_to_num=lambda x, nan, posinf, neginf, out=None: torch.nan_to_num(x, nan, posinf, neginf, out=out),
    logcumsumexp=lambda x, axis: torch.logcumsumexp(x, axis),
    cummax=lambda x, axis: tuple(torch.cummax(x, axis)),
    cummin=lambda x, axis: tuple(torch.cummin(x, axis)),
)


@operator
def reduce_l1(x: Tensor, axis: object, keepdims: bool) -> Tensor:
    decline_if(not x.is_floating_point(), "a norm of integers")
    return torch.linalg.vector_norm(x, 1, dims(x, axis), keepdim=keepdims)
