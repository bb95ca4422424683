"""A pointwise reference gives the same truths however its elements are grouped.

So many small calls are judged as one, and a large call that repeats itself by one period.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from opconform.backend.call import Call, Tensor
from opconform.cases.case import Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import example_cases
from opconform.cases.periods import PERIOD, is_long, repeats
from opconform.dtypes import Array, Shape
from opconform.oracle.expected import Expected
from opconform.oracle.gradients import GradientTruth, find_gradients
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth, find_truth
from opconform.spec.operator import Example, Operator

_SEES_SHAPES = {"shape", "ndim", "size", "len", "_function", "_torch_function", "import"}


def is_pointwise(operator: Operator, dtype: np.dtype) -> bool:
    """Whether it is blind to shapes, and calls only elementwise functions on an ordinary case."""
    has_more = operator.properties or operator.matched_reference or operator.gradient.reference
    if not operator.reference or has_more or operator.reference.words & _SEES_SHAPES:
        return False
    if any(entry.count or entry.shape or entry.matrix for entry in operator.inputs.values()):
        return False
    with suppress(Unjudgeable, BrokenReference):
        for case in example_cases(Subject(operator, dtype, Limits()), [Example()]):
            return find_truth(case, dtype, Accuracy()).is_elementwise
    return False


def shape_of(call: Call) -> Shape:
    shapes = {tensor.values.shape for tensor in call.tensors.values()}
    return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)


def has_one_shape(call: Call) -> bool:
    """Then no gradient is a sum."""
    return len({tensor.values.shape for tensor in call.tensors.values()}) == 1


def flattened(tensor: Tensor, shape: Shape) -> Array:
    values = tensor.values
    return (values if values.shape == shape else np.broadcast_to(values, shape)).reshape(-1)


def with_inputs(call: Call, values_of: Callable[[str], Array]) -> Call:
    inputs: dict[str, Any] = {name: old and Tensor(values_of(name)) for name, old in call.inputs.items()}
    return Call(call.operator, inputs, call.attributes, call.sizes)


def joined(calls: Sequence[Call], shapes: Sequence[Shape]) -> Call:
    """One call on vectors that hold the elements of all, which must have the same dtypes and attributes."""
    return with_inputs(calls[0], lambda name: end_to_end((call.tensors[name] for call in calls), shapes))


def end_to_end(tensors: Iterable[Tensor], shapes: Sequence[Shape]) -> Array:
    return np.concatenate(list(map(flattened, tensors, shapes, strict=True)))


def parted(expected: Expected, shapes: Sequence[Shape]) -> list[Expected]:
    ends = accumulate(map(prod, shapes))
    return [
        expected.part(slice(end - prod(shape), end), shape) for end, shape in zip(ends, shapes, strict=True)
    ]


def truth_by_period(call: Call, dtype: np.dtype, accuracy: Accuracy) -> Truth | None:
    if not (start := _first_period(call)):
        return None
    truth = find_truth(start, dtype, accuracy)
    if not truth.is_elementwise or any(y.value.shape != (PERIOD,) for y in truth.outputs):
        return None
    return replace(truth, outputs=[y.repeated(shape_of(call)) for y in truth.outputs])


def gradients_by_period(
    call: Call, dy: Any, dtype: np.dtype, truth: Truth, accuracy: Accuracy
) -> GradientTruth | None:
    if truth.is_tuple or not truth.outputs[0].period or not has_one_shape(call):
        return None
    if not repeats(upstream := dy.values.reshape(-1)):
        return None
    start = with_inputs(call, lambda name: call.tensors[name].values.reshape(-1)[:PERIOD])
    found = find_gradients(start, Tensor(upstream[:PERIOD]), dtype, truth.narrowest, accuracy)
    return GradientTruth({name: g.repeated(dy.values.shape) for name, g in found.gradients.items()})


def _first_period(call: Call) -> Call | None:
    """The start of a call, if all the rest repeats it."""
    if not any(is_long(tensor.values.size) for tensor in call.tensors.values()):
        return None
    shape = shape_of(call)
    flat = {name: flattened(tensor, shape) for name, tensor in call.tensors.items()}
    return with_inputs(call, lambda name: flat[name][:PERIOD]) if all(map(repeats, flat.values())) else None
