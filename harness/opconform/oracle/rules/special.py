"""Elementwise functions of NumPy and scipy.special that are written with the primitives."""

from math import log, sqrt
from typing import Any

import numpy as np

from opconform.oracle.opening import open_where
from opconform.oracle.operands import as_float
from opconform.oracle.tracked import RULES, rule

_LOWEST_NDTR = -35  # below it, the oracle's own ndtr underflows


def _lgamma(x: Any) -> Any:
    return RULES["gammaln"](x)


def _gamma_sign(x: Any) -> Any:
    """It turns only at the poles, where the logarithm leaves the result open."""
    value = as_float(x).value
    return np.where((value < 0) & (np.floor(value) % 2 == 1), -1.0, 1.0)


def _open_at_poles(y: Any, *operands: Any) -> Any:
    """Libraries give an infinity of either sign there, or NaN."""
    is_pole = sum((x.value <= 0) & (x.value == np.rint(x.value)) for x in map(as_float, operands))
    return open_where(is_pole > 0, y)


@rule("modf")
def modf(x: Any) -> tuple[Any, Any]:
    is_infinite, integral = np.isinf(x), np.trunc(x)
    fraction = np.where(is_infinite, 0, x - integral)
    return np.copysign(fraction, x), integral


rule("fix")(np.trunc)
rule("divmod")(lambda a, b: (a // b, a % b))
rule("angle")(lambda x: np.arctan2(0.0, x))
rule("logaddexp2")(lambda a, b: np.logaddexp(a * log(2), b * log(2)) / log(2))
rule("exp10")(lambda x: 10.0**x)
rule("exprel")(lambda x: np.where(x == 0, 1 + x / 2, np.expm1(x) / x))
rule("cosm1")(lambda x: -2 * np.square(np.sin(x / 2)))
rule("erfcinv")(lambda x: RULES["erfinv"](1 - x))
rule("ndtri")(lambda p: sqrt(2) * RULES["erfinv"](2 * p - 1))
rule("gamma")(lambda x: _open_at_poles(_gamma_sign(x) * np.exp(_lgamma(x)), x))
rule("rgamma")(lambda x: _gamma_sign(x) * np.exp(-_lgamma(x)))
rule("loggamma")(lambda x: np.where(x < 0, np.nan, _lgamma(x)))
rule("betaln")(lambda a, b: _lgamma(a) + _lgamma(b) - _lgamma(a + b))
rule("entr")(lambda x: np.where(x < 0, -np.inf, -RULES["xlogy"](x, x)))
rule("boxcox")(lambda x, power: _box_cox(np.log(x), power))
rule("boxcox1p")(lambda x, power: _box_cox(np.log1p(x), power))
rule("pseudo_huber")(
    lambda delta, r: np.where(delta < 0, np.inf, delta * r * r / (np.hypot(delta, r) + delta))
)


@rule("beta")
def _beta(a: Any, b: Any) -> Any:
    sign = _gamma_sign(a) * _gamma_sign(b) * _gamma_sign(a + b)
    return _open_at_poles(sign * np.exp(RULES["betaln"](a, b)), a, b)


def _box_cox(logarithm: Any, power: Any) -> Any:
    return np.where(power == 0, logarithm + power * logarithm**2 / 2, np.expm1(power * logarithm) / power)


@rule("log_ndtr")
def _log_ndtr(x: Any) -> Any:
    ndtr = RULES["ndtr"]
    return open_where(x.value < _LOWEST_NDTR, np.where(x < 0, np.log(ndtr(x)), np.log1p(-ndtr(-x))))


@rule("rel_entr")
def _rel_entr(x: Any, y: Any) -> Any:
    is_outside = (x < 0) | (y < 0) | ((y == 0) & (x > 0))
    return np.where(is_outside, np.inf, np.where((x == 0) & (y == y), 0, x * np.log(x / y)))


rule("kl_div")(lambda x, y: _rel_entr(x, y) - x + y)


@rule("huber")
def _huber(delta: Any, r: Any) -> Any:
    return np.where(delta < 0, np.inf, np.where(abs(r) <= delta, r * r / 2, delta * (abs(r) - delta / 2)))
