"""What every complex rule does before and after its own arithmetic."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.complex.array import Complex
from opconform.oracle.operands import as_float, computed, opened, plus, result_of
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import Origin, Tracked


def as_complex(item: Any) -> Complex:
    x = as_float(item)
    return x if isinstance(x, Complex) else Complex(replace(x), _zeros_beside(x))


def _zeros_beside(x: Tracked) -> Tracked:
    return Tracked(np.zeros_like(x.value), x.dtype, Origin.CONSTANT, is_weak=x.is_weak, is_whole=True)


def finite_modulus(value: Array) -> Array:
    """The modulus of the parts that are finite, to which their errors are relative."""
    modulus = np.abs(value)
    if np.isfinite(modulus).all():
        return modulus
    rest = np.maximum(*(np.where(np.isfinite(part), np.abs(part), 0) for part in (value.real, value.imag)))
    return np.where(np.isfinite(modulus), modulus, rest)


def own_error(modulus: Array, ulps: float) -> Array:
    """Either part may have been made of two terms that underflowed."""
    precision = current().precision
    return precision.rounding(modulus, ulps) + 2 * np.minimum(modulus, precision.underflow)


def normwise(
    operands: Sequence[Tracked], value: Array, own: Any, carried: Any, slacks: Sequence[Any], **facts: Any
) -> Complex:
    """A result whose parts have the same error, each with a slack of its own."""
    parts = [part for operand in operands for part in operand.parts]
    facts = {"is_signed": False, "roundings": 2} | facts
    re, im = (
        computed(parts, np.asarray(part), own, carried, slack, **facts)
        for part, slack in zip((value.real, value.imag), slacks, strict=True)
    )
    return Complex(re, im)


def entangled(z: Complex, ulps: float = 0, is_open: Any = False) -> Complex:
    """A result that was worked out part by part, where a kernel may use complex products.

    Those mix the parts' errors, and make NaN of one part where the other is infinite.
    """
    error = z.error if not ulps else plus(z.error, own_error(finite_modulus(z.value), ulps))
    slack = z.slack
    is_wild = False if z.is_tame else ~(np.abs(z.value) <= current().precision.largest)

    def mixed(x: Tracked) -> Tracked:
        room = opened(slack, is_open | (is_wild & ~np.isnan(x.value)))
        facts = {
            "is_signed": False,
            "is_tame": z.is_tame and room is None,
            "roundings": 2 * bool(z.roundings),
        }
        return replace(result_of([x], x.value, error, room, terms=x.terms, **facts), node=x.node)

    return Complex(mixed(z.re), mixed(z.im))


def recorded(y: Complex, operands: Sequence[Complex], pullbacks: Sequence[Callable[..., Any]]) -> Complex:
    """Puts an elementwise result on the tape. A pullback gets its gradient, itself and the operands."""
    # On a cut, the derivative of either side is right, whatever the sign of the zero.
    frozen = [
        Complex(*(replace(part, node=None, is_signed=False) for part in z.parts)) for z in (y, *operands)
    ]
    is_needed = [bool(z.node) for z in operands]

    def backward(arrived: dict[int, Cotangent]) -> list[Any]:
        masks: list[Any] = [cotangent.reached for cotangent in arrived.values()]
        reached = None if any(mask is None for mask in masks) else reduce(np.logical_or, masks)
        g = gradient_of(arrived)
        # There is no derivative where there is no value.
        is_wild = reduce(
            np.logical_or, [~np.isfinite(z.value) for z in frozen], np.isinf(plus(frozen[0].slack, 0))
        )

        def to(z: Complex, pullback: Callable[..., Any]) -> list[Any]:
            parts = as_complex(pullback(g, *frozen)).parts
            return [Cotangent(part).only(reached).open(is_wild).summed_to(z.shape) for part in parts]

        pairs = zip(frozen[1:], pullbacks, is_needed, strict=True)
        return [part for z, pullback, needs in pairs for part in (to(z, pullback) if needs else (None, None))]

    return y.join_tape(operands, backward)


def gradient_of(arrived: dict[int, Cotangent]) -> Complex:
    """dL/dRe + i·dL/dIm, from what has arrived at each part."""
    parts = {place: cotangent.collapsed() for place, cotangent in arrived.items()}
    zeros = _zeros_beside(next(iter(parts.values())))
    return Complex(parts.get(0, zeros), parts.get(1, zeros))
