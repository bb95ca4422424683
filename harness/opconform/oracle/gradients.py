"""The true gradient of a call: from the reference's tape, or from the spec's own formula."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from opconform.backend.call import Call, each, members
from opconform.dtypes import Array, float_limits, is_inexact
from opconform.oracle.allowance import expect
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.results import as_complex, entangled
from opconform.oracle.expected import Expected
from opconform.oracle.operands import as_float, given, opened, peak_of
from opconform.oracle.precision import Accuracy
from opconform.oracle.tape import backward
from opconform.oracle.trace import Node, Trace, current
from opconform.oracle.tracked import Tracked
from opconform.oracle.truth import BrokenReference, run_reference, tracing, tracked_scope

GRADIENT_MARGIN = 4  # kernels' backward formulas differ from the tape's more than forward ones do
_SURELY_DIFFERENT = 1e8
_MOST_TIED_ELEMENTS = 2**14  # adding up shares takes two more passes; each element is judged at any size


@dataclass(frozen=True)
class Ties:
    """Equal elements may share a gradient in any way, but the shares must add up."""

    values: Array  # each distinct input value
    groups: Array  # for each element of each differentiable input, which of those it has
    totals: Array
    allowances: Array

    def add_up(self, parts: list[Array]) -> Array:
        totals = np.zeros(len(self.values), np.longdouble)
        np.add.at(totals, self.groups, np.concatenate([part.ravel().astype(totals.dtype) for part in parts]))
        return totals


@dataclass(frozen=True)
class GradientTruth:
    gradients: dict[str, Expected]  # by each tensor's name in messages
    ties: Ties | None = None
    note: str | None = None


def find_gradients(
    call: Call, dy: Any, dtype: np.dtype, narrowest: np.dtype, accuracy: Accuracy
) -> GradientTruth:
    operator = call.operator
    with tracing(dtype, narrowest, accuracy, is_for_gradient=True) as trace:
        scope = tracked_scope(call)
        upstream = each(lambda tensor: given(tensor.values), dy)
        tensors = [pair for name in operator.gradient.inputs for pair in members(name, scope[name])]
        inputs = {label: x.detached() for label, x in tensors if is_inexact(x.dtype)}
        if operator.gradient.reference:
            found = _by_formula(call, scope | {"dy": upstream})
            return GradientTruth(
                {label: _expected(_parts_for(found[label], x), x, trace) for label, x in inputs.items()}
            )

        leaves = []
        for part in (part for label, x in tensors if label in inputs for part in x.parts):
            part.node = Node([])
            leaves.append(part.node)
        outputs, is_tuple = run_reference(call, scope)
        is_elementwise = trace.is_elementwise  # the backward pass may sum
        seeds = [
            (part, _unless_overflowed(part, _as_stored(seed)))
            for y, g in zip(outputs, upstream if is_tuple else [upstream], strict=True)
            if g is not None
            for part, seed in zip(y.parts, g.parts, strict=True)
        ]

        # A regrouped kernel may weigh by zero what the tape never touches, and zero times NaN is not zero.
        opens_zeros = accuracy.may_regroup and not all(
            np.isfinite(t.values).all() for t in call.tensors.values()
        )

        def one_pass() -> list[Expected]:
            found = (_from_stored_results(g, seeds, is_elementwise) for g in backward(seeds, leaves))
            return [_expected([next(found) for _ in x.parts], x, trace, opens_zeros) for x in inputs.values()]

        gradients = dict(zip(inputs, one_pass(), strict=True))
        has_ties = trace.has_ties and not any(x.is_complex for x in inputs.values())
        if not has_ties or max(y.size for y in (*outputs, *inputs.values())) > _MOST_TIED_ELEMENTS:
            return GradientTruth(gradients, note=trace.note)
        trace.shares = np.random.default_rng(0)
        return GradientTruth(gradients, _ties(list(inputs.values()), one_pass(), one_pass()), trace.note)


def _as_stored(dy: Tracked) -> Tracked:
    """Where a 16-bit input has a wider output, dy may be rounded to 16 bits like any intermediate."""
    precision = current().precision
    if not precision.storage_eps or dy.dtype.itemsize <= precision.narrowest.itemsize:
        return dy
    return replace(dy, error=np.abs(dy.value) * (precision.storage_eps / 2), roundings=1)


def _unless_overflowed(y: Tracked, dy: Tracked) -> Tracked:
    """A backward kernel may start from the stored result, which a 16-bit type holds as an infinity."""
    if y.dtype.itemsize > 2 or not y.roundings:
        return dy
    slack = opened(dy.slack, np.isfinite(y.value) & (np.abs(y.value) > float_limits(y.dtype).largest))
    return dy if slack is None else replace(dy, slack=slack, is_tame=False, is_whole=False)


def _from_stored_results(
    g: Tracked | None, seeds: Sequence[tuple[Tracked, Tracked]], is_elementwise: bool
) -> Tracked | None:
    """A 16-bit result that is stored as a subnormal is off by up to one, and dy multiplies that."""
    if g is None or g.error is None or not current().precision.storage_eps:
        return g
    losses = [np.abs(dy.value) * float_limits(y.dtype).smallest_subnormal for y, dy in seeds]
    is_own = is_elementwise and all(loss.shape == g.shape for loss in losses)
    bounds: list[Any] = losses if is_own else list(map(peak_of, losses))
    loss = reduce(np.maximum, bounds)
    return replace(g, error=g.error + loss)


def _by_formula(call: Call, scope: dict[str, Any]) -> dict[str, Tracked]:
    gradient = call.operator.gradient
    assert gradient.reference
    returned = gradient.reference(scope)
    parts = returned if isinstance(returned, tuple) else (returned,)
    names = gradient.inputs if len(parts) == len(gradient.inputs) else tuple(call.inputs)
    if len(parts) != len(names):
        raise BrokenReference(
            f"the gradient's reference must return one for each of {', '.join(gradient.inputs)}"
        )
    found = {
        label: as_float(g)
        for name, part in zip(names, parts, strict=True)
        for label, g in members(name, part)
    }
    for label, tensor in call.tensors.items():
        if label in found and found[label].shape != tensor.values.shape:
            raise BrokenReference(f"the gradient's reference gives {label} the shape {found[label].shape}")
    return found


def _parts_for(gradient: Tracked, x: Tracked) -> Sequence[Tracked]:
    return as_complex(gradient).parts if x.is_complex else gradient.parts[:1]


def _expected(
    found: Sequence[Tracked | None], x: Tracked, trace: Trace, opens_zeros: bool = False
) -> Expected:
    """From the gradient of each of the input's parts."""
    parts = [as_float(np.zeros(x.shape)) if part is None else part for part in found]
    whole = entangled(Complex(*parts)) if x.is_complex else parts[0]
    # No standard says what a gradient is at an infinity or a NaN, or what stands for an infinite one.
    is_open = ~np.isfinite(whole.value) | ~np.isfinite(x.value) | ((whole.value == 0) & opens_zeros)
    if trace.steps > 1 and not whole.is_tame:  # a kernel's own terms may overflow too, with either sign
        is_open = is_open | (np.abs(whole.value) > float_limits(trace.precision.compute).largest)

    def final(g: Tracked) -> Tracked:
        slack, roundings = opened(g.slack, is_open), 2 * bool(g.roundings)
        is_tame, dtype = slack is None and g.is_tame, x.parts[0].dtype
        return replace(
            g, dtype=dtype, slack=slack, is_signed=False, is_tame=is_tame, is_weak=False, roundings=roundings
        )

    g = Complex(*map(final, whole.parts)) if x.is_complex else final(whole)
    return expect(g, trace.precision, None, steps=trace.steps + g.roundings, margin=GRADIENT_MARGIN)


def _ties(inputs: list[Tracked], first: list[Expected], second: list[Expected]) -> Ties:
    """Two valid gradients, picked at random, agree on just those totals that every valid one has."""
    values, groups = np.unique(np.concatenate([x.value.ravel() for x in inputs]), return_inverse=True)
    ties = Ties(values, groups, values, values)
    totals, others = (ties.add_up([g.value for g in gradients]) for gradients in (first, second))
    rounding = ties.add_up(
        [
            np.maximum(a.allowance, b.allowance) + _share_rounding(a)
            for a, b in zip(first, second, strict=True)
        ]
    )
    allowances = np.nan_to_num(
        rounding + _SURELY_DIFFERENT * np.abs(totals - others), nan=np.inf, posinf=np.inf
    )
    return replace(ties, totals=totals, allowances=allowances)


def _share_rounding(gradient: Expected) -> Array:
    """A kernel's shares, unlike these, are rounded; and many may be added into one element."""
    limits = float_limits(gradient.dtype)
    return np.abs(gradient.value) * (GRADIENT_MARGIN * limits.eps) + limits.smallest_subnormal
