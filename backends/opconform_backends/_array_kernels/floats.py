"""Arithmetic that stays within the range of a float type."""

from collections.abc import Sequence
from functools import partial
from types import ModuleType

from opconform.dtypes import float_limits
from opconform_backends._array_kernels.family import Tensor


def clamp(xp: ModuleType, x: Tensor, low: float, high: float) -> Tensor:
    """Keeps NaN, whatever the library's `clip` does with it."""
    return xp.minimum(xp.maximum(x, low), high)


def finite(xp: ModuleType, x: Tensor) -> Tensor:
    """The largest finite value in place of an infinity, so that a formula gives its limit, not 0·∞ or ∞/∞."""
    largest = float_limits(x.dtype).largest
    return clamp(xp, x, -largest, largest)


def product(
    xp: ModuleType, factors: Sequence[Tensor], over: Sequence[Tensor] = (), scale: float = 1
) -> Tensor:
    """scale·∏factors / ∏over. Exponents are added apart, so only the result can overflow or underflow."""
    split = partial(_frexp, xp)
    mantissa: Tensor = scale
    exponent: Tensor = 0
    for fraction, power in map(split, factors):
        mantissa, exponent = mantissa * fraction, exponent + power
    for fraction, power in map(split, over):
        mantissa, exponent = mantissa / fraction, exponent - power
    return _ldexp(xp, mantissa, exponent)


def _frexp(xp: ModuleType, x: Tensor) -> tuple[Tensor, Tensor]:
    if x.dtype.kind != "c":
        return xp.frexp(x)
    exponent = xp.frexp(xp.maximum(abs(x.real), abs(x.imag)))[1]
    return _ldexp(xp, x, -exponent), exponent


def _ldexp(xp: ModuleType, x: Tensor, exponent: Tensor) -> Tensor:
    if x.dtype.kind != "c":
        return xp.ldexp(x, exponent)
    return xp.ldexp(x.real, exponent) + 1j * xp.ldexp(x.imag, exponent)


def undo_promotion(xp: ModuleType, result: Tensor, operand: Tensor) -> Tensor:
    """A library that has no bfloat16 loop for an operator answers in float32."""
    was_promoted = operand.dtype.type.__name__ == "bfloat16" and result.dtype.kind == "f"
    return xp.asarray(result, operand.dtype if was_promoted else None)
