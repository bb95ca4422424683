"""Determinants. Their size is the product of the singular values, each of which a kernel may move."""

from collections import namedtuple
from typing import Any

import numpy as np

from opconform.cases.matrices import adjoint
from opconform.dtypes import Array
from opconform.oracle.linalg.inverses import inverse, may_be_singular
from opconform.oracle.linalg.parts import on_tape, rule
from opconform.oracle.linalg.stack import Stack

_Slogdet = namedtuple("_Slogdet", "sign logabsdet")
_EXPANDED = 4  # up to this order, production kernels expand by cofactors


def _total(x: Array) -> Array:
    return x.sum(-1, keepdims=True)


def _log_scale(a: Stack) -> Array:
    return np.log(a.scale.astype(np.longdouble))


def _rounding_of_logs(a: Stack, logs: Array) -> Array:
    """Of the sum of these logarithms, and of each."""
    return (4 + a.order / 2) * a.precision.eps * _total(np.where(np.isfinite(logs), np.abs(logs), 0))


def _product_error(a: Stack, factors: Array) -> tuple[Array, Array]:
    """Of the product of some singular values; and whether it may overflow on the way, in some order."""
    precision, logs = a.precision, np.log(factors + a.reach) + _log_scale(a)
    share = -np.expm1(-_total(np.log1p(np.where(a.reach > 0, a.reach / factors, 0))))
    if precision.is_lenient:  # it may be the exponential of a sum
        share = share + _rounding_of_logs(a, logs)
    most = np.exp(_total(np.maximum(logs, 0)))
    least = np.exp(_total(np.minimum(np.log(factors) + _log_scale(a), 0)))
    lost = np.where(least < 16 * precision.smallest_normal, 16 * precision.smallest_normal * most, 0)
    return np.exp(_total(logs)) * share + lost, a.overflows(most)


def _sign_and_log(a: Stack) -> tuple[Array, Array]:
    sign, log = np.linalg.slogdet(a.unit)
    is_lost = np.isnan(sign) | np.isnan(log)  # LAPACK divided by a subnormal pivot, which is as good as zero
    sign, log = np.where(is_lost, 0, sign), np.where(is_lost, -np.inf, log)
    return sign[..., None, None], log[..., None, None] + a.order * _log_scale(a)


def _cofactors(a: Stack) -> Any:
    """Their conjugates. A singular matrix has them too, which the determinant times the inverse loses."""
    u, s, vh = np.linalg.svd(a.unit)
    logs = np.log(s[..., None, :]) + _log_scale(a)
    others = np.where(np.eye(a.order, dtype=bool), 0, logs).sum(-1)[..., None, :]
    peak = np.nan_to_num(others[..., -1:], neginf=0)
    phase = np.conj(np.linalg.det(u) * np.linalg.det(vh))[..., None, None]
    value = phase * ((u * np.exp(others - peak).astype(float)) @ vh) * np.exp(peak)
    error, is_open = _product_error(a, a.singular[..., :-1])
    return a.result(value, error + a.share * np.exp(others[..., -1:]), is_open)


@rule("linalg.det")
def _det(item: Any) -> Any:
    a = Stack(item, is_square=True)
    sign, log = _sign_and_log(a)
    error, is_open = _product_error(a, a.singular)
    if a.precision.is_lenient and a.order <= _EXPANDED:
        term = np.exp(a.order * _log_scale(a)) * np.abs(a.unit).sum(-1, keepdims=True).prod(-2, keepdims=True)
        error, is_open = error + a.order * a.precision.eps * term, is_open | a.overflows(term)
    y = a.number(sign * np.exp(log), error, is_open)
    return on_tape(y, (a.x, lambda g: g[..., None, None] * _cofactors(a)))


@rule("linalg.slogdet")
def _slogdet(item: Any) -> Any:
    a = Stack(item, is_square=True)
    value, log = _sign_and_log(a)
    drift = -_total(np.log1p(-a.reach / a.singular))
    rounding = _rounding_of_logs(a, np.log(a.singular) + _log_scale(a))
    is_open = may_be_singular(a) | a.overflows(a.norm * a.scale) | a.overflows(1 / (a.least * a.scale))
    sign = a.number(value, np.where(np.iscomplexobj(value), drift, 0), is_open)

    def along(slope: Any) -> Any:
        return slope[..., None, None] * adjoint(inverse(a))

    size = on_tape(a.number(log, drift + rounding, is_open), (a.x, along))
    if not np.iscomplexobj(value):
        return _Slogdet(sign, size)
    phase = on_tape(sign, (a.x, lambda g: along(1j * np.imag(np.conj(sign) * g))))
    return _Slogdet(phase, size)
