"""For an operator with free choices, such as an order or signs: the truth, given those that a kernel made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.backend.call import Call, Tensor
from opconform.cases.matrices import HERMITIAN, adjoint
from opconform.dtypes import Array
from opconform.oracle.gradients import GradientTruth, find_gradients
from opconform.oracle.linalg.parts import radius_of, value_of
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import Truth, find_truth


def order_like(true: Any, chosen: Any) -> Array:
    """The indices that put the last axis of `true` in the order of `chosen`."""
    a, b = value_of(true), value_of(chosen)
    if not np.iscomplexobj(a):
        return np.take_along_axis(np.argsort(a), np.argsort(np.argsort(b, stable=True)), -1)
    from scipy.optimize import linear_sum_assignment  # slow to import

    distances, radii = np.abs(b[..., :, None] - a[..., None, :]), radius_of(true)[..., None, :]
    # Near the end of the range a radius is infinite, and still the nearest is the best.
    nearness = distances / (distances + np.abs(a)[..., None, :])
    shares = np.where(np.isinf(radii), np.nan_to_num(nearness, nan=1), distances / radii)
    # Any pairing within the allowances costs less than any that is not.
    costs = np.where(shares <= 1, shares, 2.0 * a.shape[-1]).astype(float)
    costs[b[..., :, None] == a[..., None, :]] = 0
    pairings = [linear_sum_assignment(costs[index])[1] for index in np.ndindex(a.shape[:-1])]
    return np.array(pairings, np.intp).reshape(a.shape)


def signs_like(true: Any, chosen: Any) -> Array:
    """A row of the signs, or complex phases, that turn each column of `true` towards that of `chosen`."""
    overlap = np.sum(np.conj(value_of(true)) * value_of(chosen), -2, keepdims=True)
    return np.where(np.isfinite(overlap) & (overlap != 0), np.sign(overlap), 1)


@dataclass(frozen=True, eq=False)
class _MatchedCall(Call):
    def scope(self, view: Callable[[Tensor], Any] = lambda tensor: tensor.values) -> dict[str, Any]:
        return {"order_like": order_like, "signs_like": signs_like} | super().scope(view)


def _matched(call: Call, outputs: Sequence[Array], truth: Truth) -> Call | None:
    """The outputs become further inputs, if they have the right shapes and dtypes."""
    operator = call.operator
    if [(y.shape, y.dtype) for y in outputs] != [(y.value.shape, y.dtype) for y in truth.outputs]:
        return None
    return _MatchedCall(
        operator.model_copy(update={"reference": operator.matched_reference}),
        call.inputs | dict(zip(operator.output_names, map(Tensor, outputs), strict=True)),
        call.attributes,
        call.sizes,
    )


def matched_truth(
    call: Call, outputs: Sequence[Array], truth: Truth | None, dtype: np.dtype, accuracy: Accuracy
) -> Truth | None:
    """What these outputs may be: `truth`, unless the spec has a `matched_reference`."""
    matched = truth and call.operator.matched_reference and _matched(call, outputs, truth)
    return find_truth(matched, dtype, accuracy) if matched else truth


def matched_gradients(
    call: Call, outputs: Sequence[Array], dy: Any, truth: Truth, dtype: np.dtype, accuracy: Accuracy
) -> GradientTruth:
    matched = _matched(call, outputs, truth)
    if matched is None:
        raise Unjudgeable("the outputs, on which the gradient depends, have the wrong shapes or dtypes")
    accuracy = replace(accuracy, may_regroup=not truth.is_elementwise)
    return find_gradients(matched, dy, dtype, truth.narrowest, accuracy)


def where_defined(call: Call, drawn: list[Tensor | None]) -> list[Tensor | None]:
    """Each output's dy, with zeros where the spec's `dy_where` says that it has no derivative."""
    if not call.operator.gradient.dy_where:
        return drawn
    masks = call.operator.gradient.dy_where(call.scope())

    def masked(dy: Tensor | None, mask: Any) -> Tensor | None:
        if dy is None or np.all(mask):
            return dy
        values = np.where(mask, dy.values, np.zeros_like(dy.values))
        return Tensor(values) if dy.layout == "expanded" else replace(dy, values=values)

    return [masked(*pair) for pair in zip(drawn, masks if len(drawn) > 1 else [masks], strict=True)]


def meaningful_part(call: Call, label: str, gradient: Array) -> Array:
    """A Hermitian input can only move to another, so the rest of its gradient is a kernel's free choice."""
    is_hermitian = call.operator.inputs[label.partition("[")[0]].matrix in HERMITIAN
    x = call.tensors.get(label)
    if not is_hermitian or x is None or (gradient.shape, gradient.dtype) != (x.values.shape, x.values.dtype):
        return gradient
    with np.errstate(all="ignore"):
        return np.where(gradient == adjoint(gradient), gradient, gradient / 2 + adjoint(gradient) / 2)
