"""Takes real or complex operands apart into plain arrays, and puts results together."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.complex.results import as_complex, gradient_of, normwise
from opconform.oracle.operands import as_float, computed, opened, plus, radius
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import rule as any_rule

Pullback = tuple[Any, Callable[[Any], Any]]  # an operand, and what takes the result's cotangent to its own
rule = partial(any_rule, takes_complex=True)


def value_of(item: Any) -> Array:
    return as_float(item).value


def radius_of(item: Any) -> Array:
    """How far each element may be from its value. It is infinite where any value is right."""
    x = as_float(item)
    return plus(radius(x), np.zeros(x.shape))


def estimate(operands: Sequence[Any], value: Array, error: Any, is_open: Any = False) -> Any:
    """A result within `error` of `value`."""
    precision, is_complex = current().precision, np.iscomplexobj(value)
    value = np.asarray(value, np.result_type(precision.wide, 1j if is_complex else 1))
    own = np.asarray(error + np.abs(value) * precision.storage_eps, precision.wide)
    slack = opened(None, np.broadcast_to(is_open, value.shape))
    if is_complex:
        return normwise(operands, value, own, None, [slack, slack])
    parts = [part for operand in operands for part in operand.parts]
    return computed(parts, value, own, None, slack, is_signed=False, roundings=2)


def on_tape(y: Any, *pullbacks: Pullback) -> Any:
    """A twin of y through which gradients flow. y itself stays off the tape, for the pullbacks to use."""
    operands = [x for x, _ in pullbacks]
    is_needed = [bool(x.node) for x in operands]

    def to(x: Any, pullback: Callable[[Any], Any], g: Any) -> list[Any]:
        parts = as_complex(pullback(g)).parts[: len(x.parts)]
        return [Cotangent(part).summed_to(x.shape) for part in parts]

    def backward(g: Any) -> list[Any]:
        pairs = zip(pullbacks, is_needed, strict=True)
        return [part for (x, f), needs in pairs for part in (to(x, f, g) if needs else [None] * len(x.parts))]

    if y.is_complex:
        return y.detached().join_tape(operands, lambda arrived: backward(gradient_of(arrived)))
    parts = [part for x in operands for part in x.parts]
    return y.detached().record(parts, lambda cotangent, *_: backward(cotangent.collapsed()))
