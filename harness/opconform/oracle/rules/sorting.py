"""Sorting. Elements that may change places may share a gradient in any way."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.operands import computed, doubt, opened, plus, result_of, slack_of_a_pick, track
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Tracked


class _Sorted:
    """An array in order along its last axis, with the neighbours that a kernel may order otherwise."""

    def __init__(self, x: Tracked):
        self.order = np.argsort(x.value, -1, stable=True)
        self.value = value = np.take_along_axis(x.value, self.order, -1)
        self.error, self.slack = (
            None if part is None else part.max(-1, keepdims=True, initial=0) for part in doubt(x)
        )
        reach = plus(plus(self.error, self.slack), 0)
        earlier, later = value[..., :-1], value[..., 1:]
        self.is_equal = earlier == later
        self.is_near = (later <= earlier + 2 * reach) & (reach > 0)
        # Where NaN sorts is the kernel's choice, and moves every other element. So is the order of -0 and 0.
        self.is_open = _in_row(value != value) | np.isinf(reach)
        if x.is_float:
            has_both_zeros = _in_row((value == 0) & np.signbit(value)) & _in_row(
                (value == 0) & ~np.signbit(value)
            )
            self.is_near |= self.is_equal & (later == 0) & has_both_zeros

    def runs(self, links: Array) -> Array:
        """A number for each element, the same for those that a chain of links joins."""
        starts = np.ones(self.value.shape, bool)
        starts[..., 1:] = ~links
        return np.cumsum(starts).reshape(starts.shape) - 1


def _in_row(mask: Array) -> Any:
    return mask.any(-1, keepdims=True)


def _along_last(function: Any, item: Any, axis: int | None = -1, kind: Any = None, stable: Any = None) -> Any:
    x: Any = track(item)
    x, axis = (x.reshape(-1), -1) if axis is None else (x, axis)
    is_stable = bool(stable) or kind in ("stable", "mergesort")
    return np.moveaxis(function(np.moveaxis(x, axis, -1), is_stable), -1, axis)


def _argsort(x: Tracked, is_stable: bool) -> Tracked:
    ordered = _Sorted(x)
    runs = ordered.runs(ordered.is_near if is_stable else ordered.is_near | ordered.is_equal)
    may_swap = np.bincount(runs.ravel())[runs] > 1
    return result_of([x], ordered.order, slack=opened(None, may_swap | ordered.is_open))


def _sort(x: Tracked, is_stable: bool) -> Tracked:
    ordered = _Sorted(x)
    slack = opened(ordered.slack, ordered.is_open)
    if not x.is_float:
        return result_of([x], ordered.value, slack=slack)
    slack = slack_of_a_pick(ordered.value, slack)
    result = computed([x], ordered.value, ordered.error, None, slack, is_signed=False, is_whole=x.is_whole)
    return result.record([x], partial(_sort_backward, ordered))


def _sort_backward(ordered: _Sorted, cotangent: Cotangent, y: Tracked, x: Tracked) -> Any:
    trace, g = current(), cotangent.collapsed()
    runs = ordered.runs(ordered.is_near | ordered.is_equal)
    sizes = np.bincount(runs.ravel())
    if sizes.max(initial=0) > 1:
        trace.has_ties = True

        def by_run(ufunc: np.ufunc, array: Array) -> Array:
            return ufunc.reduceat(array.ravel(), np.cumsum(sizes) - sizes)[runs]

        low, high = by_run(np.minimum, g.value), by_run(np.maximum, g.value)
        error, slack = (None if part is None else by_run(np.maximum, part) for part in (g.error, g.slack))
        if trace.shares is None:
            value, slack = (low + high) / 2, plus(slack, (high - low) / 2)
        else:
            weight = trace.shares.random()
            value = weight * g.value + (1 - weight) * by_run(np.add, g.value) / sizes[runs]
        g = replace(g, value=value, error=error, slack=slack, is_whole=False)
    unsorted = RULES["take_along_axis"](g, np.argsort(ordered.order, -1), -1)
    return [Cotangent(unsorted).open(ordered.is_open)]


RULES["sort"], RULES["argsort"] = partial(_along_last, _sort), partial(_along_last, _argsort)
