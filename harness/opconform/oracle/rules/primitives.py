"""The elementwise functions on floats. One row each: value, error rule, derivative.

A derivative is written in NumPy and runs on Tracked arrays, so its formula is the accuracy asked of a
kernel's gradient. `y` is the result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from math import log, pi, sqrt
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.precision import Precision
from opconform.oracle.rules import gamma
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES

Function = Callable[..., Any]
EXACT, IEEE, LIBRARY = 0, 1, 4  # an operation's own error, in units of eps·|y|


@dataclass(frozen=True)
class Primitive:
    value: Function
    ulps: int
    derivatives: tuple[Function, ...]  # (y, *operands), one for each operand
    # (y, operands, radii): how far y moves as each operand does. By default, as far as at the ends.
    moves: Function | None = None
    extra: Function | None = None  # (precision, y, *operands): own error that is not relative to y
    slack: Function | None = None  # (precision, y, *operands): what the definition leaves to the kernel
    has_pole: Function | None = None  # (operands, radii): whether one lies between the ends
    is_step: bool = False  # what moves is a jump, not a rounding error
    overflows: bool = False  # an infinity from finite operands stands for a finite value
    signs_zero: bool = True
    keeps_whole: bool = False


@cache
def _special() -> Any:
    return import_module("scipy.special")


def _in_double(name: str) -> Function:
    return lambda x: getattr(_special(), name)(x.astype(np.float64)).astype(x.dtype)


def _erfc(x: Array) -> Array:
    """SciPy's own loses eps·x² in the tail, and has no wide loop."""
    if current().precision.compute.itemsize < 8:  # that loss is far below float32's rounding
        return _in_double("erfc")(x)
    tail = _in_double("erfcx")(x) * np.exp(-x * x)
    return np.where((x > 0.5) & (x < np.inf), tail, _in_double("erfc")(x))


def _exp(x: Array) -> Array:
    """Never zero but at -inf, so that an underflow in the oracle is not taken for an exact result."""
    y = np.exp(x)
    return y if y.all() else np.where((y == 0) & (x > -np.inf), np.finfo(y.dtype).tiny ** 0.75, y)


def _power_jumps(operands: list[Array], radii: list[Any]) -> Any:
    """At a base of 0 or ±1, and at the whole exponents, which alone take a negative base."""
    (x, p), (x_radius, p_radius) = operands, radii
    at_the_base = (_within(x_radius, np.abs(x)) & (p < 0)) | (
        _within(x_radius, np.abs(np.abs(x) - 1)) & ~np.isfinite(p)
    )
    # -0 to a negative power is -inf only if that is an odd integer.
    may_be_negative = ~(x >= (0 if x_radius is None else x_radius)) | (np.signbit(x) & (p < 0))
    return at_the_base | (may_be_negative & _within(p_radius, np.abs(p - np.rint(p))))


def _meets_unit_interval(operands: list[Array], radii: list[Any]) -> Any:
    """Both ends may be outside the domain, and so alike, with all of it between them."""
    return (np.abs(operands[0]) > 1) & _within(radii[0], np.abs(operands[0]) - 1)


def _crosses_multiple(operands: list[Array], radii: list[Any]) -> Any:
    a, b = np.abs(operands[0]), np.abs(operands[1])
    reach = (0 if radii[0] is None else radii[0]) + (0 if radii[1] is None else radii[1] * (a / b + 1))
    remainder = np.fmod(a, b)
    return _within(reach, np.minimum(remainder, b - remainder)) | _within(radii[1], b)


def _power(x: Array, p: Array) -> Array:
    """Spread out, since NumPy's shortcuts for a scalar exponent get -inf and -0 wrong."""
    shape = np.broadcast_shapes(x.shape, p.shape)
    return np.power(*(np.broadcast_to(a, shape).flatten() for a in (x, p))).reshape(shape)


def _power_slope(y: Any, x: Any, p: Any) -> Any:
    # The sign is taken apart, since p - 1 may round to a number that is not whole.
    sign = np.where(x.value < 0, _power(-np.ones_like(p.value), p.value - 1), 1.0)
    return p * abs(x) ** (p - 1) * sign


def _quotient_moves(y: Array, operands: list[Array], radii: list[Any]) -> list[Any]:
    least = np.abs(operands[1]) if radii[1] is None else np.maximum(np.abs(operands[1]) - radii[1], 0)
    return [
        None if radii[0] is None else radii[0] / least,
        None if radii[1] is None else radii[1] / least * np.abs(y),
    ]


def _product_moves(y: Array, operands: list[Array], radii: list[Any]) -> list[Any]:
    (a, b), (ra, rb) = operands, radii
    return [
        None if ra is None else ra * (np.abs(b) if rb is None else np.abs(b) + rb),
        None if rb is None else rb * np.abs(a),
    ]


def _same_moves(y: Array, operands: list[Array], radii: list[Any]) -> list[Any]:
    return radii


def _wave_moves(y: Array, operands: list[Array], radii: list[Any]) -> list[Any]:
    return [np.minimum(radii[0] * (np.sqrt(1 - y * y) + radii[0]), 2)]


def _like_exp(p: Precision, y: Array, *_: Array) -> Any:
    """A fast exp is exp2(x·log2(e)), and that product is rounded. What is built on exp inherits this."""
    return p.eps * np.abs(y * np.log(np.abs(y) + (y == 0))) if p.is_lenient else 0


def _like_exp_when_large(p: Precision, y: Array, *_: Array) -> Any:
    return _like_exp(p, np.where(np.abs(y) > 1, y, 0))


def _from_tanh(p: Precision, y: Array, *_: Array) -> Any:
    """(1 + tanh(x/2))/2 is a common sigmoid, and only absolutely accurate."""
    return LIBRARY * p.eps if p.is_lenient else 0


def _from_erf(p: Precision, y: Array, *_: Array) -> Any:
    """So is 1 - erf(x), in which erf(x) is an intermediate. A fused kernel's polynomial for it is rougher."""
    return 2 * LIBRARY * p.eps + p.storage_eps / 2 if p.is_lenient else 0


def _logaddexp_error(p: Precision, y: Array, a: Array, b: Array) -> Array:
    """It is max + log1p(exp(-gap)), and the two terms may cancel."""
    larger, gap = np.maximum(a, b), np.nan_to_num(np.abs(a - b))
    tail = np.log1p(np.exp(-gap))
    flushed = tail * (tail < p.smallest_normal) * p.flushes
    return flushed + (p.eps + p.storage_eps) * (
        np.abs(larger) * (larger < 0) + tail * LIBRARY + tail * np.minimum(gap, 1e5)
    )


def _floor_divide_slack(p: Precision, y: Array, a: Array, b: Array) -> Array:
    """The standard lets the quotient be rounded first or not, and lets infinities follow IEEE or Python."""
    quotient = a / b
    blur = np.where(np.fmod(a, b) == 0, 0, p.rounding(np.abs(quotient), 2))
    jump = np.nan_to_num(np.floor(quotient + blur) - np.floor(quotient - blur))
    has_two_answers = (np.isinf(a) & np.isfinite(b)) | (np.isinf(b) & (a * b < 0) & np.isfinite(a))
    return np.where(has_two_answers, np.inf, jump)


def _from_output(lenient: Function, strict: Function) -> Function:
    """Kernels may take a slope from the rounded output, though it cancels there."""
    return lambda y, x: (lenient if current().precision.is_lenient else strict)(y, x)


def _flat(y: Any, *operands: Any) -> Any:
    return 0.0


def _within(radius: Any, distance: Array) -> Any:
    return False if radius is None else (radius > 0) & (radius >= distance)


def _step(value: Function, signs_zero: bool = True) -> Primitive:
    return Primitive(value, EXACT, (_flat,), is_step=True, signs_zero=signs_zero, keeps_whole=True)


def _library(value: Function, *derivatives: Function, **facts: Any) -> Primitive:
    return Primitive(value, LIBRARY, derivatives, **facts)


_ROOT_PI = sqrt(pi)

# fmt: off
PRIMITIVES = {
    "positive": Primitive(np.positive, EXACT, (lambda y, x: 1,), _same_moves, keeps_whole=True),
    "negative": Primitive(np.negative, EXACT, (lambda y, x: -1,), _same_moves, keeps_whole=True),
    "add": Primitive(np.add, IEEE, (lambda y, a, b: 1, lambda y, a, b: 1), _same_moves, keeps_whole=True),
    "subtract": Primitive(np.subtract, IEEE, (lambda y, a, b: 1, lambda y, a, b: -1), _same_moves,
                          keeps_whole=True),
    "multiply": Primitive(np.multiply, IEEE, (lambda y, a, b: b, lambda y, a, b: a), _product_moves,
                          overflows=True, keeps_whole=True),
    "divide": Primitive(np.divide, IEEE, (lambda y, a, b: 1 / b, lambda y, a, b: -y / b), _quotient_moves),
    "sqrt": Primitive(np.sqrt, IEEE, (lambda y, x: 0.5 / y,)),
    "remainder": Primitive(np.remainder, IEEE, (lambda y, a, b: 1, lambda y, a, b: -(a // b)),
                           has_pole=_crosses_multiple),
    "fmod": Primitive(np.fmod, IEEE, (lambda y, a, b: 1, lambda y, a, b: -np.trunc(a / b)),
                      has_pole=_crosses_multiple),
    "floor_divide": Primitive(lambda a, b: np.floor(a / b), IEEE, (_flat, _flat), slack=_floor_divide_slack,
                              has_pole=lambda xs, rs: _within(rs[1], np.abs(xs[1])), is_step=True),
    "floor": _step(np.floor),
    "ceil": _step(np.ceil),
    "trunc": _step(np.trunc),
    "rint": _step(np.rint),
    "sign": _step(np.sign, signs_zero=False),

    "exp": _library(_exp, lambda y, x: y, extra=_like_exp, overflows=True),
    "exp2": _library(np.exp2, lambda y, x: y * log(2), extra=_like_exp, overflows=True),
    "expm1": _library(np.expm1, _from_output(lambda y, x: y + 1, lambda y, x: np.exp(x)),
                      extra=_like_exp_when_large, overflows=True),
    "log": _library(np.log, lambda y, x: 1 / x),
    "log2": _library(np.log2, lambda y, x: 1 / x / log(2)),
    "log10": _library(np.log10, lambda y, x: 1 / x / log(10)),
    "log1p": _library(np.log1p, lambda y, x: 1 / (1 + x)),
    "logaddexp": _library(np.logaddexp, lambda y, a, b: _special().expit(a - b),
                          lambda y, a, b: _special().expit(b - a), extra=_logaddexp_error, signs_zero=False),
    "power": _library(_power, _power_slope, lambda y, x, p: y * np.log(x), extra=_like_exp, overflows=True,
                      has_pole=_power_jumps,
                      slack=lambda _, y, x, p: np.where((x == 1) & np.isnan(p), np.inf, 0)),  # 1 or NaN
    "cbrt": _library(np.cbrt, lambda y, x: 1 / (3 * y * y)),
    "hypot": _library(np.hypot, lambda y, a, b: a / y, lambda y, a, b: b / y),

    "sin": _library(np.sin, lambda y, x: np.cos(x), moves=_wave_moves),
    "cos": _library(np.cos, lambda y, x: -np.sin(x), moves=_wave_moves),
    "tan": _library(np.tan, lambda y, x: 1 + y * y,
                    has_pole=lambda xs, rs: _within(rs[0], np.abs(np.cos(xs[0])))),
    "arcsin": _library(np.arcsin, lambda y, x: 1 / np.sqrt((1 - x) * (1 + x)), has_pole=_meets_unit_interval),
    "arccos": _library(np.arccos, lambda y, x: -1 / np.sqrt((1 - x) * (1 + x)),
                       has_pole=_meets_unit_interval),
    "arctan": _library(np.arctan, lambda y, x: 1 / (1 + x * x)),
    "arctan2": _library(np.arctan2, lambda y, a, b: b / np.hypot(a, b) / np.hypot(a, b),
                        lambda y, a, b: -a / np.hypot(a, b) / np.hypot(a, b)),
    "sinh": _library(np.sinh, lambda y, x: np.cosh(x), extra=_like_exp_when_large, overflows=True),
    "cosh": _library(np.cosh, lambda y, x: np.sinh(x), extra=_like_exp_when_large, overflows=True),
    "tanh": _library(np.tanh, _from_output(lambda y, x: 1 - y * y, lambda y, x: np.square(1 / np.cosh(x)))),
    "arcsinh": _library(np.arcsinh, lambda y, x: 1 / np.hypot(x, 1)),
    "arccosh": _library(np.arccosh, lambda y, x: 1 / np.sqrt((x - 1) * (x + 1))),
    "arctanh": _library(np.arctanh, lambda y, x: 1 / ((1 - x) * (1 + x)), has_pole=_meets_unit_interval),

    "expit": _library(lambda x: 1 / (1 + np.exp(-x)),
                      _from_output(lambda y, x: y * (1 - y), lambda y, x: y * _special().expit(-x)),
                      extra=_from_tanh),
    "erf": Primitive(_in_double("erf"), LIBRARY + 1, (lambda y, x: 2 / _ROOT_PI * np.exp(-x * x),),
                     signs_zero=False),
    "erfc": Primitive(_erfc, LIBRARY + 2, (lambda y, x: -2 / _ROOT_PI * np.exp(-x * x),), extra=_from_erf),
    "erfinv": Primitive(_in_double("erfinv"), LIBRARY + 1, (lambda y, x: _ROOT_PI / 2 * np.exp(y * y),),
                        has_pole=_meets_unit_interval, signs_zero=False),
    "gammaln": Primitive(gamma.lgamma, LIBRARY + 2, (lambda y, x: _special().psi(x),),
                         extra=gamma.lgamma_error, has_pole=gamma.has_pole, signs_zero=False),
    "psi": Primitive(gamma.digamma, LIBRARY + 2, (lambda y, x: RULES["trigamma"](x),),
                     extra=gamma.digamma_error, has_pole=gamma.has_pole),
    # Only as the slope of psi, so it needs none of its own.
    "trigamma": Primitive(gamma.trigamma, LIBRARY + 2, (), extra=gamma.trigamma_error,
                          has_pole=gamma.has_pole),
}
# fmt: on
