"""Linear algebra."""

from typing import Any

import torch
from torch import linalg

from opconform_backends._adapters import Function, decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor


def _by_position(function: Function) -> Function:
    def call(*tensors: Tensor, **attributes: Any) -> Any:
        result = function(*tensors, **attributes)
        return tuple(result) if isinstance(result, tuple) else result

    return call


_SAME_NAMES = """cholesky det diagonal eig eigh eigvals eigvalsh inv matrix_norm matrix_power matrix_rank
    pinv qr slogdet svd svdvals""".split()  # noqa: SIM905
operator.update({name: _by_position(getattr(linalg, name)) for name in _SAME_NAMES})
operator.update(
    matrix_transpose=lambda x: x.mT,
    outer=_by_position(torch.outer),
    tensordot=lambda x1, x2, axes: torch.tensordot(x1, x2, axes),
)


def _at_rank(x: Tensor, rank: int) -> Tensor:
    return x[(None,) * (rank - x.ndim)]


@operator
def einsum(operands: list[Tensor], equation: str) -> Tensor:
    y = torch.einsum(equation, *operands)
    decline_if(y.dtype == torch.int64 != operands[0].dtype, "a sum of narrow integers in their own type")
    return y


@operator
def cross(x1: Tensor, x2: Tensor, axis: int) -> Tensor:
    rank = max(x1.ndim, x2.ndim)
    return linalg.cross(_at_rank(x1, rank), _at_rank(x2, rank), dim=axis)


@operator
def solve(x1: Tensor, x2: Tensor) -> Tensor:
    """PyTorch takes an x2 of one axis fewer than x1 for a stack of vectors, if its shape fits."""
    return linalg.solve(x1, x2 if x2.ndim == 1 else _at_rank(x2, x1.ndim))


@operator
def trace(x: Tensor, offset: int, dtype: Any) -> Tensor:
    decline_if(not x.dtype.is_signed and dtype is None, "an unsigned sum")
    if x.ndim == 2 and not offset and dtype is None:
        return torch.trace(x)
    return linalg.diagonal(x, offset=offset).sum(-1, dtype=dtype)


@operator
def gemm(a: Tensor, b: Tensor, c: Tensor, alpha: float, beta: float, trans_a: bool, trans_b: bool) -> Tensor:
    a, b = a.T if trans_a else a, b.T if trans_b else b
    c, beta = (a.new_zeros(()), 0) if c is None else (c, beta)
    return torch.addmm(c, a, b, alpha=alpha, beta=beta)
