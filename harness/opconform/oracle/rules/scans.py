"""The `accumulate` and `at` methods of the ufuncs other than add."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.operands import as_float, computed, doubt, opened, plus, result_of, track
from opconform.oracle.rules.copies import plain
from opconform.oracle.rules.primitives import LIBRARY
from opconform.oracle.rules.sums import scatter
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Tracked, rule


def _running_extreme(ufunc: np.ufunc, item: Any, axis: int = 0) -> Any:
    """By doubling, so that each result has one path to each element, and ties share as in `maximum`."""
    x = track(item)
    if not x.is_float:
        slack = None if x.slack is None else np.maximum.accumulate(x.slack, axis)
        return result_of([x], ufunc.accumulate(x.value, axis), slack=slack)
    y: Any = np.moveaxis(x, axis, 0)  # type: ignore[type-var]
    for level in range(max(len(y) - 1, 0).bit_length()):
        y = np.concatenate([y[: 2**level], ufunc(y[2**level :], y[: -(2**level)])])
    y = np.moveaxis(y, 0, axis)
    return replace(y, node=None).record([y, x], partial(_extreme_backward, axis))


def _extreme_backward(axis: int, cotangent: Cotangent, y: Tracked, _: Tracked, x: Tracked) -> Any:
    """Doubling adds up a gradient as a tree. A kernel may take any order, so the error of that is added."""
    best = np.moveaxis(y.value, axis, -1)
    starts_run = np.concatenate([np.ones_like(best[..., :1], bool), best[..., 1:] != best[..., :-1]], -1)
    runs = np.cumsum(starts_run) - 1
    g: Any = cotangent.collapsed()
    totals: Any = scatter(np.moveaxis(g, axis, -1).reshape(-1), runs, np.bincount(runs))
    error = np.moveaxis(totals.error[runs].reshape(best.shape), -1, axis)
    nothing = replace(as_float(np.zeros(x.shape)), error=error, is_whole=totals.is_whole)
    return [cotangent, Cotangent(nothing).only(x.value == y.value)]


@rule("logaddexp.accumulate")
def _running_logaddexp(item: Any, axis: int = 0) -> Tracked:
    """A kernel may carry a logarithm along, or a sum of exponentials and their peak."""
    x, precision = as_float(item), current().precision
    y, peak = np.logaddexp.accumulate(x.value, axis), np.maximum.accumulate(x.value, axis)
    is_finite = np.isfinite(y)
    size = np.where(is_finite, np.abs(y) + np.abs(peak) + 1, 0)

    def faded(errors: Array) -> Array:
        """An error in a total counts for less as the total grows."""
        return np.exp(np.logaddexp.accumulate(np.where(errors > 0, np.log(errors) + y, -np.inf), axis) - y)

    def carried(errors: Array) -> Array:
        return np.where(is_finite, np.fmin(faded(errors), np.cumsum(errors, axis)), 0)

    # A step loses half a unit of the total, and never more than its whole term.
    share = np.where(is_finite, np.exp(x.value - y), 0)
    steps = np.minimum((np.where(is_finite, np.abs(y), 0) + 1) * precision.accumulator_eps / 2, 2 * share)
    own = carried(steps) + precision.rounding(size, LIBRARY / 2)
    error, slack = doubt(x)
    if error is not None:
        error = np.fmin(carried(error * share), np.maximum.accumulate(error, axis))
    slack = None if slack is None else np.maximum.accumulate(slack, axis)
    # Two infinities of one sign make NaN in a kernel that subtracts its peak.
    slack = opened(slack, np.cumsum(x.value == np.inf, axis) > 1)
    result = computed([x], y, own, error, slack, is_signed=False, roundings=2)
    return result.record([x], partial(_logaddexp_backward, axis))


def _logaddexp_backward(axis: int, cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
    """Each element gets Σ dy·exp(x − y) over the results from its own on, summed as logarithms."""
    g = cotangent.collapsed()

    def part(signed: Any) -> Any:
        is_taken = signed.value > 0
        logs = np.where(is_taken, np.log(np.where(is_taken, signed, 1.0)) - y, -np.inf)
        return np.exp(x + np.flip(_running_logaddexp(np.flip(logs, axis), axis), axis))

    is_wild = ~np.isfinite(y.value) | (False if g.slack is None else g.slack > 0)
    total = part(g) - part(-g)
    flushed = np.full(total.shape, x.shape[axis] * current().precision.underflow, total.value.dtype)
    total = replace(total, error=plus(total.error, flushed))  # a kernel may form each term, and lose it
    return [Cotangent(total).open(is_wild.any(axis, keepdims=True))]


def _reduce_at(reduction: str, x: Tracked, key: Any, operands: Any) -> None:
    """Elements that are hit equally often are reduced together, as the rows of one table."""
    targets = np.arange(x.size).reshape(x.shape)[plain(key)]
    terms = np.concatenate([x.reshape(-1), np.broadcast_to(track(operands), targets.shape).reshape(-1)])
    positions = np.append(np.arange(x.size), targets)
    counts, order = np.bincount(positions), np.argsort(positions, kind="stable")
    sorted_counts, distinct_counts = counts[positions[order]], np.unique(counts).tolist()
    tables = [order[sorted_counts == count].reshape(-1, count) for count in distinct_counts]
    if tables:
        options = {"dtype": x.dtype} if reduction == "prod" else {}
        reduced = [
            RULES[reduction](terms[table], 1, **options)
            if table.shape[1] > 1 or options
            else terms[table[:, 0]]
            for table in tables
        ]
        places = np.argsort(np.concatenate([table[:, 0] for table in tables]))
        x[...] = np.concatenate(reduced)[places].reshape(x.shape)


for _ufunc in (np.maximum, np.minimum):
    RULES[f"{_ufunc.__name__}.accumulate"] = partial(_running_extreme, _ufunc)
for _name, _reduction in (("multiply", "prod"), ("maximum", "max"), ("minimum", "min")):
    RULES[f"{_name}.at"] = partial(_reduce_at, _reduction)
