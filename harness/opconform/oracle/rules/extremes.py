"""Maxima and minima along axes. Tied elements may share a gradient in any way."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.operands import computed, doubt, opened, plus, radius, result_of, slack_of_a_pick, track
from opconform.oracle.rules.branches import as_bool, unsure
from opconform.oracle.rules.sums import axes_of
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Tracked, rule


def _contenders(x: Tracked, ufunc: np.ufunc, axes: tuple[int, ...]) -> Array:
    """The elements that may be the extreme one in a kernel's own arithmetic."""
    reach = radius(x)
    if reach is None:
        return x.value == ufunc.reduce(x.value, axes, keepdims=True)
    signed = x.value * current().precision.wide.type(1 if ufunc is np.maximum else -1)
    return ~(signed + reach < np.fmax.reduce(signed - reach, axes, keepdims=True))


def _extreme(ufunc: np.ufunc, item: Any, axis: Any = None, keepdims: Any = False, initial: Any = None) -> Any:
    x = track(item)
    axes = axes_of(x, axis)
    if not x.size and initial is not None:
        return np.full_like(x.sum(axes, keepdims=keepdims), initial, x.dtype)
    value = ufunc.reduce(x.value, axes, keepdims=keepdims)
    error, slack = doubt(x)
    if error is not None or slack is not None:
        contends = _contenders(x, ufunc, axes)
        error, slack = (
            None if p is None else np.max(np.where(contends, p, 0), axes, keepdims=keepdims)
            for p in (error, slack)
        )
    if x.is_float:
        slack = slack_of_a_pick(value, slack)
        result = computed([x], value, error, None, slack, is_signed=False, is_whole=x.is_whole)
    else:
        result = result_of([x], value, slack=slack)
    result.record([x], partial(_extreme_backward, ufunc, axes))
    return result if initial is None else ufunc(result, initial)


def _extreme_backward(
    ufunc: np.ufunc, axes: tuple[int, ...], cotangent: Cotangent, y: Tracked, x: Tracked
) -> Any:
    kept = [1 if a in axes else size for a, size in enumerate(x.shape)]
    spread = cotangent.mapped(lambda array: np.broadcast_to(array.reshape(kept), x.shape))
    is_wild = ~np.isfinite(y.value.reshape(kept))
    contends, trace = _contenders(x, ufunc, axes) | is_wild, current()
    spread = spread.only(contends).open(is_wild)
    is_tied = contends & (contends.sum(axes, keepdims=True) > 1)
    if not is_tied.any():
        return [spread]
    # In a softmax, what flows into the maximum is only rounding error, and not worth adding up.
    trace.has_ties |= bool((is_tied & (np.abs(spread.centre.value) > plus(spread.centre.error, 0))).any())
    if trace.shares is None:
        return [spread.split(contends, is_tied)[0]]
    weights = (contends * (trace.shares.random(x.shape) + 0.01)).astype(x.value.dtype)
    centre = spread.centre
    shared = centre.value * (weights / weights.sum(axes, keepdims=True))
    return [replace(spread, centre=replace(centre, value=shared, is_whole=False))]


def _arg_extreme(ufunc: np.ufunc, item: Any, axis: int | None = None, keepdims: Any = False) -> Tracked:
    """The first of equal elements wins. No standard says where NaN stands."""
    x = track(item)
    axes = axes_of(x, axis)
    value = (np.argmax if ufunc is np.maximum else np.argmin)(x.value, axis, keepdims=keepdims)
    is_open = (x.value != x.value).any(axes, keepdims=keepdims)
    if (reach := radius(x)) is not None:
        contends = _contenders(x, ufunc, axes)
        is_blurred = (contends & (reach > 0)).any(axes, keepdims=keepdims)
        is_open = is_open | (is_blurred & (contends.sum(axes, keepdims=keepdims) > 1))
    return result_of([x], value, slack=opened(None, is_open))


def _any_or_all(is_any: bool, item: Any, axis: Any = None, keepdims: Any = False) -> Tracked:
    mask = as_bool(item)
    is_settled = ((mask.value == is_any) & ~unsure(mask)).any(axis, keepdims=keepdims)
    value = (np.any if is_any else np.all)(mask.value, axis, keepdims=keepdims)
    return result_of([mask], value, slack=unsure(mask).any(axis, keepdims=keepdims) & ~is_settled)


rule("max", "amax")(partial(_extreme, np.maximum))
rule("min", "amin")(partial(_extreme, np.minimum))
RULES["argmax"], RULES["argmin"] = partial(_arg_extreme, np.maximum), partial(_arg_extreme, np.minimum)
RULES["any"], RULES["all"] = partial(_any_or_all, True), partial(_any_or_all, False)
