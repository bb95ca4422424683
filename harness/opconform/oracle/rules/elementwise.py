"""Applies a row of the table of primitives: its value, its error, and its place on the tape."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from math import frexp
from typing import Any

import numpy as np

from opconform.dtypes import Array, float_limits
from opconform.oracle.operands import Doubt, as_float, computed, doubt, open_made_nan, opened, peak_of, plus
from opconform.oracle.rules import correlation, integers, regrouping
from opconform.oracle.rules.primitives import EXACT, IEEE, PRIMITIVES
from opconform.oracle.rules.propagation import propagate
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import RULES, Origin, Tracked

_LINEAR = ("add", "subtract", "negative", "positive")
_NEAR_SUBNORMAL = 64  # further up, a doubt that reaches the subnormals is all but the whole value anyway
_POLE_AT_ZERO_OF = {"divide": 1, "floor_divide": 1, "power": 0}  # which operand


def apply(name: str, *items: Any) -> Tracked:
    if name in integers.NAMES and integers.are_integers(items):
        return integers.apply(name, items)
    primitive, trace = PRIMITIVES[name], current()
    operands = list(map(as_float, items))
    first, last = operands[0], operands[-1]  # there are one or two
    values = [operand.value for operand in operands]
    if first.value.shape != last.value.shape:
        trace.spend(np.broadcast(*values).size)
    value = np.asarray(primitive.value(*values))
    magnitude = np.abs(value)
    is_plain = first.is_tame and last.is_tame and bool(peak_of(magnitude) < np.inf)

    doubts = [
        blurred_doubt(x, operands)
        if trace.is_for_gradient and _may_blur(name, x, operands)
        else doubt(x, operands)
        for x in operands
    ]
    carried, slack = propagate(primitive, value, values, doubts, is_plain)
    if not is_plain:
        value, slack = _special_values(name, value, operands, slack)
    if name == "arctan2" and not (first.is_signed and last.is_signed):
        slack = opened(slack, (values[0] == 0) & (values[1] <= 0))  # ±π or ±0, by the signs of zeros
    if primitive.slack:
        slack = plus(slack, primitive.slack(trace.precision, value, *values))

    if primitive.ulps != EXACT and trace.precision.flushes and (carried is not None or slack is not None):
        slack = plus(slack, _slack_of_flushing(magnitude, carried, slack))

    earlier = max(first.roundings, last.roundings)
    is_one_operation = primitive.ulps == IEEE and not earlier and carried is None and not primitive.is_step
    facts: dict[str, Any] = {
        "is_signed": primitive.signs_zero and first.is_signed and last.is_signed,
        "is_whole": primitive.keeps_whole and first.is_whole and last.is_whole,
        "roundings": earlier if primitive.ulps == EXACT else 1 if is_one_operation else 2,
    }
    if name in ("negative", "positive"):
        facts |= {"terms": first.terms, "factors": first.factors}
    elif name in ("add", "subtract"):
        facts["terms"] = first.terms + last.terms
        carried = plus(carried, regrouping.error_of_joining(*operands))
    elif name in ("multiply", "divide"):
        facts |= regrouping.product_facts(first, last, 1 if name == "multiply" else -1)
        slack = plus(slack, regrouping.slack_of_any_order(facts["factors"], magnitude))
        if name == "multiply" and not is_plain:
            slack = plus(slack, regrouping.slack_of_multiplying_out(*operands))
    elif primitive.is_step and trace.gaps is not None and value.size:
        trace.gaps += [float(values[0].flat[0]) - edge for edge in (0.5, 1, 2.5, -1.5)]
    if trace.precision.storage_eps:
        facts["drifts"] = correlation.drifts_of(name, operands, doubts, value)
    own = _own_error(name, value, magnitude, operands)
    return computed(operands, value, own, carried, slack, **facts).record(operands, partial(_backward, name))


def _own_error(name: str, value: Array, magnitude: Array, operands: Sequence[Tracked]) -> Array | None:
    primitive, precision = PRIMITIVES[name], current().precision
    if primitive.ulps == EXACT:
        return None
    if not operands[0].origin and not operands[-1].origin:  # constants are worked out on the host
        return magnitude * (primitive.ulps * precision.eps)
    own = precision.rounding(magnitude, primitive.ulps)
    scalings = operands if name == "multiply" else operands[1:] if name == "divide" else ()
    if any(map(_is_power_of_two, scalings)):  # exact, so that a tie after it is a tie for the kernel too
        return np.where(magnitude < precision.smallest_normal, own, 0)
    return own + primitive.extra(precision, value, *[x.value for x in operands]) if primitive.extra else own


def _slack_of_flushing(magnitude: Array, carried: Array | None, slack: Array | None) -> Array | None:
    """A normal result that its operands' doubts may make subnormal may then be flushed too."""
    smallest = current().precision.smallest_normal
    if not np.count_nonzero(is_near := (magnitude < _NEAR_SUBNORMAL * smallest) & (magnitude >= smallest)):
        return None
    least = magnitude - plus(carried, slack)
    return np.where(is_near & (least > 0) & (least < smallest), least, 0)


def _is_power_of_two(x: Tracked) -> bool:
    return (
        x.error is None
        and x.slack is None
        and x.origin is Origin.CONSTANT
        and x.size == 1
        and abs(frexp(x.value.flat[0])[0]) == 0.5
    )


def blurred_doubt(x: Tracked, operands: Sequence[Tracked]) -> Doubt:
    """A backward kernel has a formula of its own, often from saved and rounded results. To first order,
    that is the same as having been given inputs that are half a unit off.
    """
    error, slack = doubt(x, operands)
    trace = current()
    is_input = error is None and x.origin is Origin.FLOATS and not x.is_weak
    if is_input and trace.is_for_gradient and trace.precision.is_lenient:
        magnitude = np.abs(x.value) if x.is_tame else np.nan_to_num(np.abs(x.value), posinf=0)
        error = magnitude * (float_limits(x.dtype).eps / 2)
    return error, slack


def _may_blur(name: str, x: Tracked, operands: Sequence[Tracked]) -> bool:
    """Not where that would turn an exact point into a jump, or a whole exponent into a fraction."""
    jumps = PRIMITIVES[name].is_step or name in ("remainder", "fmod")
    return PRIMITIVES[name].ulps != EXACT and not jumps and not (name == "power" and x is operands[1])


def _special_values(name: str, value: Array, operands: Sequence[Tracked], slack: Any) -> tuple[Array, Any]:
    values = [operand.value for operand in operands]
    had_nan, had_infinity = (reduce(np.logical_or, map(test, values)) for test in (np.isnan, np.isinf))
    if PRIMITIVES[name].overflows:
        is_finite_in_truth = np.isinf(value) & ~had_infinity & (values[0] != 0)
        value = np.where(is_finite_in_truth, np.copysign(current().precision.widest_finite, value), value)
    if name in _POLE_AT_ZERO_OF and not (zero := operands[_POLE_AT_ZERO_OF[name]]).is_signed:
        # The infinity takes its sign from a zero whose sign is an accident.
        slack = opened(slack, (zero.value == 0) & np.isinf(value))
    return value, open_made_nan(slack, value, had_nan, had_infinity)


def _backward(name: str, cotangent: Cotangent, y: Tracked, *operands: Tracked) -> list[Any]:
    if name not in _LINEAR and not all(x.is_tame for x in (y, *operands)):
        # There is no derivative where there is no value; nor one way to have it when an operand is infinite.
        involved = [y, *operands] if len(operands) > 1 else [y]
        is_wild = reduce(np.logical_or, [~np.isfinite(x.value) for x in involved])
        cotangent = cotangent.open(is_wild if y.slack is None else is_wild | np.isinf(y.slack))
    y = replace(y, terms=0)

    def to(x: Tracked, derivative: Any) -> Cotangent:
        return cotangent.times(derivative(y, *operands)).summed_to(x.shape)

    return [partial(to, *pair) for pair in zip(operands, PRIMITIVES[name].derivatives, strict=True)]


RULES.update({name: partial(apply, name) for name in PRIMITIVES})
