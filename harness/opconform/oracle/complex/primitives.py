"""The complex functions that are accurate relative to the modulus. One row each.

At infinities and NaN the values are C99's, from which the Array API takes its special cases.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.dtypes import Array, from_parts
from opconform.oracle.precision import Precision
from opconform.oracle.rules.primitives import PRIMITIVES

Function = Callable[..., Any]
LIBRARY = 6  # two real library functions and their product, in units of eps·|y|
_ROOM = 4  # what a quotient's scaling needs at either end of the range


@dataclass(frozen=True)
class ComplexPrimitive:
    value: Function
    pullbacks: tuple[Function, ...]  # (gradient, y, *operands), one for each operand
    ulps: int = LIBRARY
    moves: Function | None = None  # as for a real primitive
    extra: Function | None = None  # (precision, y, *operands): own error that is not relative to y
    poles: tuple[complex, ...] = ()  # of the last operand
    is_periodic: bool = False
    # (precision, y, *operands): where the standard leaves the result open. It then fixes no special value.
    is_open: Function | None = None
    either_sign: Function | None = None  # (re, im): for each part of the result, where its sign is open
    signs_zero: bool = True  # at the special values; not where the standard derives them with a product


def _expm1(z: Array) -> Array:
    a, b, far = z.real, z.imag, np.exp(z)
    near = np.expm1(a) * np.cos(b) - 2 * np.sin(b / 2) ** 2
    return from_parts(np.where(np.abs(a) < 1, near, far.real - 1), far.imag)


def _log1p(z: Array) -> Array:
    a, b = z.real, z.imag
    far = np.log(from_parts(1 + a, b))
    return from_parts(np.where(np.abs(z) < 0.5, np.log1p(a * (2 + a) + b * b) / 2, far.real), far.imag)


def _divided(z: Array, by: Any) -> Array:
    return from_parts(z.real / by, z.imag / by)


def _log_to(base: int) -> Function:
    return lambda z: _divided(np.log(z), np.log(z.real.dtype.type(base)))


def _sign(z: Array) -> Array:
    scaled = _divided(z, np.maximum(np.abs(z.real), np.abs(z.imag)))
    return np.where(z == 0, 0, _divided(scaled, np.abs(scaled)))


def _sign_pullback(g: Any, y: Any, z: Any) -> Any:
    """Only the part of the gradient that turns y counts."""
    return y * 1j * (np.imag(g * np.conj(y)) / abs(z))


def _is_not_finite(*operands: Array) -> Any:
    """But for NaN in both parts, which no formula turns into a number."""
    is_nan = [np.isnan(z.real) & np.isnan(z.imag) for z in operands]
    return sum(~np.isfinite(z) & ~both for z, both in zip(operands, is_nan, strict=True)) > 0


def _product_is_open(p: Precision, y: Array, a: Array, b: Array) -> Any:
    """The standard's own formula may subtract one infinity from another."""
    return _is_not_finite(a, b) | (np.abs(a) * np.abs(b) > p.largest * (1 - LIBRARY * p.eps))


def _quotient_is_open(p: Precision, y: Array, a: Array, b: Array) -> Any:
    largest_operand = np.fmax(abs(a), abs(b))
    is_large = np.fmax(largest_operand, abs(y)) > p.largest / _ROOM
    return _is_not_finite(a, b) | is_large | (np.abs(b) < p.smallest_normal * _ROOM)


def _exponent_error(p: Precision, z: Array, w: Array) -> Array:
    return LIBRARY * p.eps * np.abs(w) * np.abs(np.log(z))


def _power_is_open(p: Precision, y: Array, z: Array, w: Array) -> Any:
    """The standard allows exp(w·log z), and anything more careful."""
    is_phase_lost = ~(_exponent_error(p, z, w) < 0.5) | (np.abs(w) * p.eps > 0.5)
    return is_phase_lost | ~(np.abs(y) < p.largest / _ROOM)


def _like_exp(p: Precision, y: Array, *_: Array) -> Any:
    """As for the real function. It is the exponent's real part that a fast exp rounds."""
    size = np.abs(y)
    return p.eps * size * np.abs(np.log(size + (size == 0))) if p.is_lenient else 0


def _like_exp_when_large(p: Precision, y: Array, *_: Array) -> Any:
    return _like_exp(p, np.where(np.abs(y) > 1, y, 0))


def _holomorphic(*derivatives: Function) -> tuple[Function, ...]:
    return tuple(lambda g, *values, slope=slope: g * np.conj(slope(*values)) for slope in derivatives)


def _row(name: str, value: Function | None = None, **facts: Any) -> tuple[str, ComplexPrimitive]:
    """A function whose derivative has the real one's formula."""
    return name, ComplexPrimitive(
        value or getattr(np, name), _holomorphic(*PRIMITIVES[name].derivatives), **facts
    )


def _wave(name: str, either_sign: Function, extra: Function = _like_exp_when_large, **facts: Any) -> Any:
    return _row(name, either_sign=either_sign, extra=extra, is_periodic=True, **facts)


def _exp_signs(a: Array, b: Array) -> Any:
    return (a == np.inf) & ~np.isfinite(b), False


_ONES, _UNITS = (1, -1), (1j, -1j)

# fmt: off
COMPLEX_PRIMITIVES = dict([
    _row("multiply", ulps=2, moves=PRIMITIVES["multiply"].moves, is_open=_product_is_open),
    _row("divide", ulps=4, moves=PRIMITIVES["divide"].moves, is_open=_quotient_is_open,
         extra=lambda p, y, a, b: 2 * np.minimum(np.abs(a), p.underflow) / np.abs(b)),
    ("power", ComplexPrimitive(
        lambda z, w: np.exp(w * np.log(z)),
        _holomorphic(lambda y, z, w: w * z ** (w - 1), lambda y, z, w: y * np.log(z)),
        extra=lambda p, y, z, w: np.abs(y) * np.expm1(_exponent_error(p, z, w)), is_open=_power_is_open)),
    ("sign", ComplexPrimitive(
        _sign, (_sign_pullback,), moves=lambda y, zs, radii: [2 * radii[0] / np.abs(zs[0])], poles=(0,),
        is_open=lambda p, y, z: np.isinf(z) & ~np.isnan(z))),
    _row("sqrt", ulps=4, either_sign=lambda a, b: (False, (a == -np.inf) & np.isnan(b))),

    _wave("exp", _exp_signs, _like_exp),
    _wave("expm1", _exp_signs, value=_expm1, signs_zero=False),
    _row("log", poles=(0,)),
    _row("log2", _log_to(2), poles=(0,), signs_zero=False),
    _row("log10", _log_to(10), poles=(0,), signs_zero=False),
    _row("log1p", _log1p, poles=(-1,), signs_zero=False),

    _wave("sinh", lambda a, b: (np.isinf(a) & ~np.isfinite(b), False)),
    _wave("sin", lambda a, b: (False, np.isinf(b) & ~np.isfinite(a)), signs_zero=False),
    _wave("cosh", lambda a, b: (np.isinf(a) & np.isinf(b), False)),
    _wave("cos", lambda a, b: (np.isinf(a) & np.isinf(b), False), signs_zero=False),
    _row("tanh", ulps=8, is_periodic=True, signs_zero=False),
    _row("tan", ulps=8, is_periodic=True, signs_zero=False),

    ("arcsinh", ComplexPrimitive(np.arcsinh, _holomorphic(lambda y, z: 1 / np.sqrt(1 + z * z)),
                                 either_sign=lambda a, b: (np.isnan(a) & np.isinf(b), False))),
    _row("arcsin", either_sign=lambda a, b: (False, np.isinf(a) & np.isnan(b)), signs_zero=False),
    ("arccosh", ComplexPrimitive(np.arccosh, _holomorphic(lambda y, z: 1 / np.sqrt(z - 1) / np.sqrt(z + 1)),
                                 either_sign=lambda a, b: (False, (a == 0) & np.isnan(b)))),
    _row("arccos", either_sign=lambda a, b: (False, np.isinf(a) & np.isnan(b))),
    _row("arctanh", poles=_ONES),
    _row("arctan", poles=_UNITS, signs_zero=False),
])
# fmt: on
