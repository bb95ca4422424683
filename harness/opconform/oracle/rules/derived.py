"""NumPy's functions that are written with others, and so get their allowance and gradient from those."""

from dataclasses import replace
from functools import partial, reduce
from math import prod, sqrt
from typing import Any

import numpy as np

from opconform.dtypes import float_limits
from opconform.oracle.complex.array import Complex
from opconform.oracle.operands import as_float, track
from opconform.oracle.rules.sums import axes_of
from opconform.oracle.tracked import RULES, Tracked, dispatch, rule

rule("square")(lambda x: x * x)
rule("reciprocal")(lambda x: 1 / x if x.is_float else track(np.reciprocal(x.certain())))
rule("float_power")(lambda x, p: np.power(as_float(x), p))
rule("real", copies=True)(lambda x: x)
rule("conj", "conjugate", copies=True)(lambda x: replace(x))
rule("imag", copies=True)(np.zeros_like)
rule("isposinf")(lambda x: np.isinf(x) & (x > 0))
rule("isneginf")(lambda x: np.isinf(x) & (x < 0))
rule("heaviside")(lambda x, at_zero: np.where(x == 0, at_zero, (np.sign(x) + 1) / 2))
rule("deg2rad", "radians")(lambda x: x * (np.pi / 180))
rule("rad2deg", "degrees")(lambda x: x * (180 / np.pi))
rule("log_expit")(lambda x: -np.logaddexp(0, -x))
rule("logit")(lambda x: np.log(x / (1 - x)))
rule("ndtr")(lambda x: RULES["erfc"](-x / sqrt(2)) / 2)
rule("xlogy")(lambda x, y: np.where((x == 0) & ~np.isnan(y), 0, x * np.log(y)))
rule("xlog1py")(lambda x, y: np.where((x == 0) & ~np.isnan(y), 0, x * np.log1p(y)))
rule("sinc")(lambda x: np.where(x == 0, 1, np.sin(np.pi * x) / (np.pi * x)))
rule("ptp")(
    lambda x, axis=None, keepdims=False: x.max(axis, keepdims=keepdims) - x.min(axis, keepdims=keepdims)
)
rule("count_nonzero")(lambda x, axis=None, keepdims=False: np.sum(x != 0, axis, keepdims=keepdims))
rule("outer", "linalg.outer")(lambda a, b: np.ravel(a)[:, None] * np.ravel(b))
rule("inner")(lambda a, b: np.tensordot(a, b, (-1, -1)) if np.ndim(a) and np.ndim(b) else a * b)
rule("trace")(lambda x, offset=0, axis1=0, axis2=1: np.diagonal(x, offset, axis1, axis2).sum(-1))
rule("append", copies=True)(lambda x, more, axis=None: np.concatenate([x, more], axis))
for _ufunc, _function in (("add", "sum"), ("multiply", "prod"), ("maximum", "max"), ("minimum", "min")):
    rule(f"{_ufunc}.reduce")(lambda x, axis=0, name=_function, **options: RULES[name](x, axis, **options))


@rule("round", "around")
def _round(x: Any, decimals: int = 0) -> Any:
    if not x.is_float:
        return x.copy() if decimals >= 0 else track(np.round(x.certain(), decimals))
    return np.rint(x * 10.0**decimals) / 10.0**decimals if decimals else np.rint(x)


@rule("clip")
def _clip(x: Any, a_min: Any = None, a_max: Any = None, min: Any = None, max: Any = None) -> Any:
    low, high = a_min if min is None else min, a_max if max is None else max
    x = replace(track(x)) if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


@rule("nan_to_num")
def _nan_to_num(x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    largest = float_limits(x.dtype).largest
    ends = np.where(x > 0, largest if posinf is None else posinf, -largest if neginf is None else neginf)
    y = np.where(np.isnan(x), nan, np.where(np.isinf(x), ends, x))
    if not copy:
        x[...] = y
    return y if copy else x


@rule("select")
def _select(conditions: Any, choices: Any, default: Any = 0) -> Any:
    pairs = reversed(list(zip(conditions, choices, strict=True)))
    return reduce(lambda rest, pair: np.where(pair[0], pair[1], rest), pairs, default)


@rule("mean")
def _mean(item: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False, where: Any = True) -> Any:
    x = as_float(item if dtype is None else item.astype(dtype))
    total, count = _total_and_count(x, axis, keepdims, where)
    return total / count


def _total_and_count(x: Any, axis: Any, keepdims: Any, where: Any) -> tuple[Any, Any]:
    if where is True:
        return x.sum(axis, keepdims=keepdims), prod(x.shape[a] for a in axes_of(x, axis))
    count = np.broadcast_to(where, x.shape).sum(axis, keepdims=keepdims)
    return np.where(where, x, 0).sum(axis, keepdims=keepdims), count


@rule("var")
def _var(
    item: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: bool = False,
    correction: Any = None,
    where: Any = True,
    mean: Any = None,
) -> Any:
    x = item if dtype is None else item.astype(dtype)
    deviation = x - (_mean(x, axis, keepdims=True, where=where) if mean is None else mean)
    total, count = _total_and_count(deviation * deviation, axis, keepdims, where)
    freedom = count - (ddof if correction is None else correction)
    if where is not True:
        return total / np.where(freedom > 0, freedom, np.nan)
    return total / (freedom if freedom > 0 else np.nan)


@rule("std")
def _std(*arguments: Any, **options: Any) -> Any:
    return np.sqrt(_var(*arguments, **options))


@rule("linalg.vector_norm")
def _vector_norm(x: Any, axis: Any = None, keepdims: Any = False, ord: Any = 2) -> Any:
    size = abs(as_float(x))
    if ord in (np.inf, -np.inf):
        return (
            size.max(axis, keepdims=keepdims, initial=0.0) if ord > 0 else size.min(axis, keepdims=keepdims)
        )
    if ord in (0, 1):
        return as_float(np.sum(size if ord else x != 0, axis, keepdims=keepdims))
    total = np.sum(size * size if ord == 2 else size**ord, axis, keepdims=keepdims)
    return np.sqrt(total) if ord == 2 else total ** (1 / as_float(ord))


@rule("linalg.norm")
def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    if ord not in (None, "fro") and len(axes_of(x, axis)) > 1:
        y = np.linalg.matrix_norm(np.moveaxis(x, axes_of(x, axis), (-2, -1)), ord=ord)
        return np.expand_dims(y, axes_of(x, axis)) if keepdims else y
    return _vector_norm(x, axis, keepdims, 2 if ord in (None, "fro") else ord)


@rule("diff")
def _diff(x: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    edge = [1 if a == axis % np.ndim(x) else size for a, size in enumerate(np.shape(x))]
    parts = [p if np.ndim(p) else np.broadcast_to(p, edge) for p in (prepend, x, append) if p is not None]
    x = np.moveaxis(np.concatenate(parts, axis) if n else x, axis, 0)
    for order in range(n):
        x = _sharing_errors(x) if order else x
        x = x[1:] != x[:-1] if x.dtype.kind == "b" else x[1:] - x[:-1]
    return np.moveaxis(x, 0, axis)


def _sharing_errors(x: Tracked) -> Tracked:
    """Neighbouring differences share a term, so their errors add up, to at most √2 of quadrature."""
    if x.is_complex:
        return Complex(*map(_sharing_errors, x.parts))

    def widened(y: Tracked) -> Tracked:
        return replace(y, error=None if y.error is None else y.error * sqrt(2), node=None)

    return widened(x).record(
        [x], lambda cotangent, *_: [replace(cotangent, centre=widened(cotangent.centre))]
    )


def _cumulative(
    name: str, start: int, x: Any, axis: Any = None, dtype: Any = None, include_initial: bool = False
) -> Any:
    y = dispatch(name, None, (x, axis, dtype), {})
    widths = [(int(a == (axis or 0) % y.ndim), 0) for a in range(y.ndim)]
    return np.pad(y, widths, constant_values=start) if include_initial else y


RULES["cumulative_sum"], RULES["cumulative_prod"] = (
    partial(_cumulative, "cumsum", 0),
    partial(_cumulative, "cumprod", 1),
)


def _shifted(x: Any, axis: Any) -> tuple[Any, Any]:
    """The shift cancels, so no gradient flows through it."""
    x = track(x)
    peak = np.max(replace(x, node=None), axis, keepdims=True, initial=-np.inf)
    peak = np.where(np.isinf(peak), 0.0, peak)
    return x - peak, peak


def softmax(x: Any, axis: Any = None) -> Any:
    e = np.exp(_shifted(x, axis)[0])
    return e / e.sum(axis, keepdims=True)


def log_softmax(x: Any, axis: Any = None) -> Any:
    shifted = _shifted(x, axis)[0]
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def logsumexp(a: Any, axis: Any = None, b: Any = None, keepdims: bool = False) -> Any:
    shifted, peak = _shifted(a if b is None else np.where(b == 0, -np.inf, a), axis)
    terms = np.exp(shifted) if b is None else b * np.exp(shifted)
    y = np.log(terms.sum(axis, keepdims=True)) + peak
    return y if keepdims else np.squeeze(y, axis)
