"""Judges outputs by a spec's `properties`, for operators with many right answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.backend.call import Call
from opconform.cases.matrices import scale_of
from opconform.dtypes import Array, float_limits
from opconform.errors import describe
from opconform.oracle.chance import independent, plausible
from opconform.oracle.linalg.parts import radius_of, value_of
from opconform.oracle.linalg.stack import MATRIX, backward_error, length
from opconform.oracle.operands import given, mark_nonfinite_unspecified
from opconform.oracle.precision import Accuracy
from opconform.oracle.rules import integers
from opconform.oracle.rules.branches import as_bool, unsure
from opconform.oracle.trace import Unjudgeable, Untrackable, current
from opconform.oracle.tracked import Origin, Tracked
from opconform.oracle.truth import narrowest_float, tracing, tracked_scope


def close(left: Any, right: Any) -> Any:
    """Equal, within the rounding errors of both sides and of the outputs. NaN is close to NaN."""
    if integers.are_integers((left, right)):
        return np.equal(left, right)
    gap, reach, _ = _difference(left, right)
    return _verdict(np.isinf(reach) | (gap <= reach))


def close_in_norm(left: Any, right: Any) -> Any:
    """For each pair of matrices: equal but for what a backward stable kernel may leave, by their norm."""
    gap, reach, size = _difference(left, right)
    if gap.ndim < 2:
        raise Untrackable("close_in_norm compares matrices", "give a vector one more axis")
    scale, sides = scale_of(size), gap.shape[-2:]
    room = backward_error(*sides) * length(size / scale) + length(reach / scale)
    room = room + backward_error(*sides) / current().precision.eps * current().precision.underflow / scale
    return _verdict((np.isinf(reach).any(MATRIX, keepdims=True) | (length(gap / scale) <= room))[..., 0, 0])


def _difference(left: Any, right: Any) -> tuple[Array, Array, Array]:
    """How far apart two tensors are, how far rounding could put them, and the larger magnitude."""
    a, b = value_of(left), value_of(right)
    limits, size = float_limits(current().precision.narrowest), np.maximum(np.abs(a), np.abs(b))
    size = np.where(np.isfinite(size), size, 0)
    reach = radius_of(left) + radius_of(right) + size * limits.eps + limits.smallest_subnormal
    return np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b)), reach, size


def _verdict(holds: Any) -> Tracked:
    return Tracked(np.asarray(holds), np.dtype(bool), Origin.FLOATS)


_HELPERS = {function.__name__: function for function in (close, close_in_norm, plausible, independent)}


def _name(condition: object) -> str:
    """A block that opens with a comment goes by it."""
    text = str(condition)
    return f'"{text.splitlines()[0].strip("# .")}"' if text.startswith("#") else f"`{text}`"


def broken_property(call: Call, outputs: Sequence[Array], dtype: np.dtype, accuracy: Accuracy) -> str | None:
    """Words the first property that surely does not hold. They are tried in order."""
    names = call.operator.output_names
    dtypes = [array.dtype for array in (*outputs, *(tensor.values for tensor in call.tensors.values()))]
    accuracy = accuracy.restrict_to_outputs(output.dtype for output in outputs)
    with tracing(dtype, narrowest_float(dtypes), accuracy, allows_if=True) as trace:
        tracked = [given(output) for output in outputs]
        inputs = (tensor.values for tensor in call.tensors.values())
        if trace.precision.is_finite_only and not all(np.isfinite(values).all() for values in inputs):
            tracked = list(map(mark_nonfinite_unspecified, tracked))
        named = dict(zip(names, tracked, strict=True)) if len(names) == len(tracked) else {names[0]: tracked}
        scope = tracked_scope(call) | named | _HELPERS
        for condition in call.operator.properties:
            try:
                holds = as_bool(condition(scope))
            except Unjudgeable:
                continue
            except (IndexError, ValueError) as error:  # as a wrong index or shape makes it do
                return f"{_name(condition)} raises {describe(error)}, and so does not hold"
            is_broken = ~holds.value & ~unsure(holds)
            if is_broken.any():
                where = f" at {np.argwhere(is_broken)[0].tolist()}" if is_broken.ndim else ""
                return f"{_name(condition)} does not hold{where}"
    return None
