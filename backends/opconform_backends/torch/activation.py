"""Activations."""

from typing import Any

import torch
from torch.nn import functional

from opconform_backends._adapters import Function, decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor
from opconform_backends.torch.elementwise import with_out

aten = torch.ops.aten


def _call(function: Any, out: Tensor, *arguments: Any, **options: Any) -> Tensor:
    """torch.nn.functional takes no `out`, but the ATen operators that it calls do."""
    return function(*arguments, **options) if out is None else function.out(*arguments, **options, out=out)


def _unary(function: Any) -> Function:
    return lambda x, out=None: _call(function, out, x)


operator.update(
    relu=_unary(aten.relu),
    relu6=lambda x: functional.relu6(x),
    sigmoid=with_out(torch.sigmoid),
    log_sigmoid=_unary(aten.log_sigmoid),
    swish=_unary(aten.silu),
    swish_backward=lambda x, y, dy: aten.silu_backward(dy, x),
    hard_swish=_unary(aten.hardswish),
    mish=_unary(aten.mish),
    softsign=lambda x: functional.softsign(x),
    tanh_shrink=lambda x: functional.tanhshrink(x),
    elu=lambda x, alpha, out=None: _call(aten.elu, out, x, alpha),
    selu=lambda x, alpha, scale, out=None: _call(aten.elu, out, x, alpha, scale),
    celu=lambda x, alpha, out=None: _call(aten.celu, out, x, alpha),
    leaky_relu=lambda x, alpha, out=None: _call(aten.leaky_relu, out, x, alpha),
    prelu=lambda x, slope: aten._prelu_kernel(x, slope),  # what prelu calls, once it has shaped its weight
    thresholded_relu=lambda x, alpha, out=None: _call(aten.threshold, out, x, alpha, 0),
    gelu=lambda x, approximate, out=None: _call(aten.gelu, out, x, approximate=approximate),
    hard_tanh=lambda x, min_val, max_val: functional.hardtanh(x, min_val, max_val),
    soft_shrink=lambda x, lambd, out=None: _call(aten.softshrink, out, x, lambd),
    hard_shrink=lambda x, lambd, out=None: _call(aten.hardshrink, out, x, lambd),
    glu=lambda x, axis: functional.glu(x, axis),
    softmax=lambda x, axis: torch.softmax(x, axis),
    log_softmax=lambda x, axis: torch.log_softmax(x, axis),
)


@operator
def softplus(x: Tensor, out: Tensor = None) -> Tensor:
    """PyTorch returns x above `threshold`, so exp(-threshold) must be below the dtype's rounding error."""
    return _call(aten.softplus, out, x, threshold=40 if x.dtype == torch.float64 else 20)


@operator
def hard_sigmoid(x: Tensor, alpha: float, beta: float, out: Tensor = None) -> Tensor:
    decline_if((alpha, beta) != (1 / 6, 0.5), "a line other than x/6 + 1/2")
    return _call(aten.hardsigmoid, out, x)
