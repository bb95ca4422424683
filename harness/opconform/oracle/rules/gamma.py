"""The gamma function's kin: their values, and what an honest kernel loses near their zeros and poles.

SciPy has them only in float64, and is not to be trusted beside a pole, so the reflection is done here.
"""

from importlib import import_module
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.precision import Precision

_TERM_ULPS = 4  # each term is a library function's result


def _scipy(name: str, x: Array, *leading: float) -> Array:
    return getattr(import_module("scipy.special"), name)(*leading, x.astype(np.float64)).astype(x.dtype)


def _angle(x: Array) -> Array:
    """πx less a whole number of half turns. The subtraction is exact."""
    return (x - np.rint(x)) * np.arccos(x.dtype.type(-1))


def _is_pole(x: Array) -> Array:
    return (x <= 0) & (x == np.rint(x))


def lgamma(x: Array) -> Array:
    y = np.where(np.abs(x) < 1e-20, -np.log(np.abs(x)), _scipy("gammaln", x))
    return np.where(_is_pole(x), np.inf, y)


def digamma(x: Array) -> Array:
    y = np.where(x < 0, _scipy("psi", 1 - x) - np.pi / np.tan(_angle(x)), _scipy("psi", np.abs(x)))
    return np.where(np.abs(x) < 1e-20, -1 / x, np.where(_is_pole(x), np.nan, y))


def trigamma(x: Array) -> Array:
    mirrored = np.where(x < 0, 1 - x, x)
    y = 1 / mirrored / mirrored + _scipy("zeta", mirrored + 1, 2)
    return np.where(x < 0, np.square(np.pi / np.sin(_angle(x))) - y, y)


def has_pole(operands: list[Array], radii: list[Any]) -> Any:
    x, radius = operands[0], radii[0]
    return radius is not None and (radius > 0) & (radius >= np.where(x > 0, x, np.abs(x - np.rint(x))))


def lgamma_error(p: Precision, y: Array, x: Array) -> Array:
    """Its zeros are where terms cancel. Lanczos's and Stirling's series have terms near 8 at 1 and 2."""
    terms = 8 if p.is_lenient else 1
    return _TERM_ULPS * p.eps * (terms + np.abs(lgamma(1 - np.minimum(x, 0))))


def digamma_error(p: Precision, y: Array, x: Array) -> Array:
    """Likewise. Production kernels also round π times the fraction of x, which tells beside a pole."""
    terms = 4 if p.is_lenient else 2  # in Lanczos's series, a logarithm near 2 and as much against it
    cancelled = _TERM_ULPS * p.eps * (terms + np.log1p(-np.minimum(x, 0)))
    return cancelled + _rounded_angle(p, x, 2)


def trigamma_error(p: Precision, y: Array, x: Array) -> Array:
    return 2 * np.pi * _rounded_angle(p, x, 3)


def _rounded_angle(p: Precision, x: Array, power: int) -> Any:
    """eps times the fraction of x, times the order of the slope of a pole."""
    if not p.is_lenient:
        return 0
    steepness = np.pi**2 / np.abs(np.sin(_angle(x))) ** power
    return np.where((x < -0.5) & ~_is_pole(x), p.eps * (np.trunc(x) - x) * steepness, 0)
