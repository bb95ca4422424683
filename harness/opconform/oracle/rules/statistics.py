"""Averages, quantiles, counts and the functions that pass over NaN, written with sums and sorting."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np

from opconform.oracle.operands import as_float, track
from opconform.oracle.rules.assignment import filled
from opconform.oracle.rules.copies import plain
from opconform.oracle.rules.sums import axes_of
from opconform.oracle.trace import Untrackable
from opconform.oracle.tracked import rule


def _sorted_first(x: Any, axis: Any) -> tuple[Any, list[int]]:
    """With the axes made one, in order, and put first; and the shape that keeps them."""
    axes = axes_of(x, axis)
    moved = np.moveaxis(x, axes, range(len(axes)))
    rows = moved.reshape((prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :]))
    return np.sort(rows, 0), [1 if a in axes else size for a, size in enumerate(x.shape)]


@rule("median")
def _median(a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    ordered, kept = _sorted_first(a, axis)
    y = ordered[sorted({(len(ordered) - 1) // 2, len(ordered) // 2})].mean(0)
    return y.reshape(kept) if keepdims else y


_PLACES: dict[str, Callable[[Any], Any]] = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}


@rule("quantile")
def _quantile(a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False) -> Any:
    ordered, kept = _sorted_first(track(a), axis)
    place, last = track(q) * (len(ordered) - 1), len(ordered) - 1
    if method in _PLACES:
        y = ordered[_PLACES[method](plain(place)).astype(int)]
    elif method == "midpoint":
        y = (ordered[np.floor(plain(place)).astype(int)] + ordered[np.ceil(plain(place)).astype(int)]) / 2
    elif method == "linear":
        low = np.clip(np.floor(place.value), 0, max(last - 1, 0)).astype(int)
        share = (place - low).reshape(low.shape + (1,) * (ordered.ndim - 1))
        y = ordered[low] * (1 - share) + ordered[np.minimum(low + 1, last)] * share
    else:
        raise Untrackable(f"the oracle has no rule for the quantile method {method}", "index into np.sort")
    return y.reshape([*place.shape, *kept]) if keepdims else y


rule("percentile")(lambda a, q, *rest, **named: _quantile(a, np.divide(q, 100), *rest, **named))


@rule("average")
def _average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, keepdims: bool = False
) -> Any:
    x = track(a)
    if weights is None:
        y = x.mean(axis, keepdims=keepdims)
        return (y, np.full_like(y, x.size / y.size)) if returned else y
    weights = as_float(weights)
    if weights.shape != x.shape:
        axes = axes_of(x, axis)
        weights = np.expand_dims(
            weights.transpose(np.argsort(axes)), [n for n in range(x.ndim) if n not in axes]
        )
    total = weights.sum(axis, keepdims=keepdims)
    y = (x * weights).sum(axis, keepdims=keepdims) / total
    return (y, np.broadcast_to(total, y.shape).copy()) if returned else y


def _variables(m: Any, y: Any, rowvar: bool) -> Any:
    parts = [track(part) for part in (m, y) if part is not None]
    return np.concatenate([np.atleast_2d(x if rowvar else x.T) for x in parts])


@rule("cov")
def _cov(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    x = _variables(m, y, rowvar)
    centred = x - x.mean(1, keepdims=True)
    return np.squeeze(centred @ centred.T / max(x.shape[1] - ((not bias) if ddof is None else ddof), 0))


@rule("corrcoef")
def _corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    covariance = np.atleast_2d(_cov(x, y, rowvar))
    spread = np.sqrt(np.diagonal(covariance))
    return np.squeeze(covariance / spread[:, None] / spread)


@rule("bincount")
def _bincount(x: Any, weights: Any = None, minlength: Any = 0) -> Any:
    bins = np.asarray(plain(x), np.intp)
    counts = np.bincount(bins, minlength=minlength)
    if weights is None:
        return track(counts)
    totals = filled(counts.shape, 0.0)
    np.add.at(totals, bins, as_float(weights))
    return totals


@rule("digitize")
def _digitize(x: Any, bins: Any, right: bool = False) -> Any:
    at, edges = track(x)[..., None], track(bins)
    is_past = at > edges if right else ~(at < edges)
    return (~is_past if edges.size and edges.value[0] > edges.value[-1] else is_past).sum(-1)


@rule("histogram")
def _histogram(a: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None) -> Any:
    """An element too close to an edge may count on either side."""
    x, edges = track(a).reshape(-1, 1), track(bins) if np.ndim(bins) else None
    if edges is None:
        low, high = (x.min(), x.max()) if range is None else range
        low, high = np.where(low == high, low - 0.5, low), np.where(low == high, high + 0.5, high)
        inner = low + (high - low) * (track(np.arange(1, bins)) / bins)
        edges = track(np.concatenate([np.reshape(low, 1), inner, np.reshape(high, 1)]))
    is_below = np.concatenate([x < edges[1:-1], (x <= edges[-1:]) | (range is None and not np.ndim(bins))], 1)
    is_above = np.concatenate([(x >= edges[:1]) | (range is None and not np.ndim(bins)), x >= edges[1:-1]], 1)
    counts = np.where(is_above & is_below, 1 if weights is None else np.reshape(weights, (-1, 1)), 0).sum(0)
    return counts / np.diff(edges) / counts.sum() if density else counts, edges


def _with_nan_as(name: str, neutral: float, a: Any, *arguments: Any, **options: Any) -> Any:
    return getattr(np, name)(np.where(np.isnan(a), neutral, a) if a.is_float else a, *arguments, **options)


def _extreme_but_nan(name: str, neutral: float, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    y = _with_nan_as(name, neutral, a, axis, keepdims=keepdims)
    return np.where(np.isnan(a).all(axis, keepdims=keepdims), np.nan, y) if a.is_float else y


def _without_nan(name: str, a: Any, *arguments: Any, **options: Any) -> Any:
    is_number = ~np.isnan(a)
    return getattr(np, name)(np.where(is_number, a, 0), *arguments, where=is_number, **options)


for _name, _neutral in {
    "sum": 0,
    "cumsum": 0,
    "prod": 1,
    "cumprod": 1,
    "argmax": -np.inf,
    "argmin": np.inf,
}.items():
    rule(f"nan{_name}")(partial(_with_nan_as, _name, _neutral))
for _name, _neutral in {"max": -np.inf, "min": np.inf}.items():
    rule(f"nan{_name}")(partial(_extreme_but_nan, _name, _neutral))
for _name in ("mean", "var", "std"):
    rule(f"nan{_name}")(partial(_without_nan, _name))


@rule("isclose")
def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    is_close = ((abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b)) | (a == b)
    return is_close | (np.isnan(a) & np.isnan(b)) if equal_nan else is_close


rule("allclose")(lambda *arguments, **options: _isclose(*arguments, **options).all())
rule("array_equal")(lambda a, b: np.shape(a) == np.shape(b) and np.equal(a, b).all())
