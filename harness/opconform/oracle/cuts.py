"""Finds the axes along which a reference treats each part of a call alone: rows, a batch, heads.

The spec's shapes say which axes go together. A trial on a thin copy of the call says whether they may be cut.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from opconform.backend.call import Call, each, members
from opconform.dtypes import Array, Shape, from_parts, is_complex, is_inexact
from opconform.oracle.expected import Expected
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, find_truth
from opconform.spec.operator import Input
from opconform.spec.shapes import pair_up

_THIN, _LONG = 3, 1024  # units of the other dimensions in a trial, and of the one on trial
_MOST_IN_A_TRIAL = 2**20  # elements

Name = tuple[str, int]  # a size's, and for a group of axes, which of them from the end


@dataclass(frozen=True)
class Dimension:
    """Axes that grow together. Each is `count` units long."""

    name: Name
    count: int
    axes: dict[str, int]  # by tensor
    output_axes: tuple[int, ...] = ()

    def span(self, shape: Shape, axis: int, start: int, stop: int) -> tuple[slice, ...]:
        unit = shape[axis] // self.count
        return (*[slice(None)] * axis, slice(start * unit, stop * unit))

    def window(self, call: Call, start: int, stop: int) -> Call:
        arrays = {label: tensor.values for label, tensor in call.tensors.items()}
        arrays |= {
            t: arrays[t][self.span(arrays[t].shape, axis, start, stop)] for t, axis in self.axes.items()
        }
        return _with_arrays(call, arrays)


def _with_arrays(call: Call, arrays: dict[str, Array]) -> Call:
    remaining = iter(arrays.values())
    inputs = {name: each(lambda _: next(remaining), argument) for name, argument in call.inputs.items()}
    return Call.of(call.operator, inputs, call.attributes)


def _named_axes(entry: Input, shape: Shape) -> Iterator[tuple[Name, int]]:
    """Tensors of no stated shape line up as they broadcast."""
    if not entry.shape:
        yield from ((("", len(shape) - axis), axis) for axis in range(len(shape)))
    for form in entry.shape:
        axis = 0
        for extent, part in pair_up(form, shape) or ():
            width = len(part) if extent.is_group else 1
            for name in extent.size.names:
                yield from (((name, extent.is_group * (width - i)), axis + i) for i in range(width))
            axis += width


def dimensions(call: Call) -> dict[Name, Dimension]:
    found: dict[Name, dict[str, int]] = {}
    for name, argument in call.inputs.items():
        for label, tensor in members(name, argument):
            for key, axis in _named_axes(call.operator.inputs[name], tensor.values.shape):
                if tensor.values.shape[axis] > 1:
                    found.setdefault(key, {})[label] = axis
    result = {}
    for key, axes in found.items():
        extents = [call.tensors[label].values.shape[axis] for label, axis in axes.items()]
        count = max(extents) if key[1] else call.sizes.get(key[0])
        if isinstance(count, int) and count > 1 and not any(extent % count for extent in extents):
            result[key] = Dimension(key, count, axes)
    return result


def as_cut(call: Call, dimension: Dimension, dtype: np.dtype, accuracy: Accuracy) -> Dimension | None:
    """The dimension with its axis in each output, if parts of the call give the same parts of the outputs."""
    others = sorted((d for d in dimensions(call).values() if d.name != dimension.name), key=lambda d: d.count)
    accuracy = replace(accuracy, max_elements=_MOST_IN_A_TRIAL)
    reach = _reach(call, dimension)
    widths = (reach + _THIN, _THIN) if reach > 2 * _THIN else (_THIN,)
    # An index may need the whole of its axis.
    for spared, width in product((None, *(other.name for other in others)), widths):
        thin = call
        for other in others:
            thin = thin if other.name == spared else _cropped(thin, other.name, width)
        fitting = dimension.count * _MOST_IN_A_TRIAL // (2 * thin.elements) if spared else _LONG
        thin = _cropped(
            thin, dimension.name, max(min(_LONG, fitting), 2 * min(reach, dimension.count), _THIN)
        )
        if thin.elements <= _MOST_IN_A_TRIAL and (on_trial := dimensions(thin).get(dimension.name)):
            thin = _with_random_values(thin)
            with suppress(BrokenReference, Unjudgeable):
                axes = _output_axes(
                    thin, find_truth(thin, dtype, accuracy).outputs, on_trial, dtype, accuracy
                )
                return replace(dimension, output_axes=axes) if axes else None
    return None


def thinned(call: Call, units: int) -> Call:
    for name in dimensions(call):
        call = _cropped(call, name, units)
    return call


def _reach(call: Call, dimension: Dimension) -> int:
    """An offset, a window or a length may show only past its own value."""
    assert call.operator.reference
    given = [value for _, value in members("", list((call.operator.defaults | call.attributes).values()))]
    shared = [tensor.values for label, tensor in call.tensors.items() if label not in dimension.axes]
    lengths = [values.max(initial=0) for values in shared if values.dtype.kind in "iu"]
    given += [length for length in lengths if length <= dimension.count]
    numbers = [
        abs(int(n)) for n in (*given, *call.operator.reference.integers) if isinstance(n, int | np.integer)
    ]
    return max(numbers, default=0)


def _cropped(call: Call, name: Name, count: int) -> Call:
    dimension = dimensions(call).get(name)
    return dimension.window(call, 0, count) if dimension and dimension.count > count else call


def _with_random_values(call: Call) -> Call:
    """On a corner of zeros, any reference seems to keep its parts apart. Indices must stay as they are."""
    random, arrays = np.random.default_rng(0), {}
    for name, argument in call.inputs.items():
        entry = call.operator.inputs[name]
        for label, tensor in members(name, argument):
            values = tensor.values
            drawn: Any = random.uniform(0.1, 0.9, (2, *values.shape))
            if is_inexact(values.dtype):
                drawn = from_parts(*drawn) if is_complex(values.dtype) else drawn[0]
            else:
                drawn = drawn[0] < 0.5 if values.dtype.kind == "b" else drawn[0] * 5
            is_kept = entry.matrix or (not is_inexact(values.dtype) and (entry.range or entry.value))
            arrays[label] = values if is_kept else np.asarray(drawn).astype(values.dtype)
    return _with_arrays(call, arrays)


def _output_axes(
    call: Call, whole: list[Expected], dimension: Dimension, dtype: np.dtype, accuracy: Accuracy
) -> tuple[int, ...] | None:
    count, axes = dimension.count, None
    for start, stop in dict.fromkeys([(count - 1, count), (0, 1), (1, count // 2 + 1)]):
        try:
            parts = find_truth(dimension.window(call, start, stop), dtype, accuracy).outputs
        except BrokenReference:
            return None
        if [y.value.ndim for y in parts] != [y.value.ndim for y in whole]:
            return None
        pairs = list(zip(whole, parts, strict=True))
        changed = [np.flatnonzero(np.subtract(y.value.shape, part.value.shape)) for y, part in pairs]
        if any(len(found) != 1 for found in changed):
            return None
        axes = tuple(int(found[0]) for found in changed)
        for axis, (y, part) in zip(axes, pairs, strict=True):
            if y.value.shape[axis] % count or not _is_same(
                part, y, dimension.span(y.value.shape, axis, start, stop)
            ):
                return None
    return axes


def _is_same(part: Expected, whole: Expected, span: tuple[slice, ...]) -> bool:
    """And tells something: results that are all open, or all alike, would be the same by any cut."""
    value, allowance = whole.value[span], whole.allowance[span]
    if part.value.shape != value.shape or part.dtype != whole.dtype:
        return False
    judged = whole.value[np.isfinite(whole.allowance) & np.isfinite(whole.value)]
    if not judged.size or (judged == judged[0]).all():
        return False
    if not is_inexact(part.dtype):
        return bool(np.array_equal(part.value, value))
    is_near = np.allclose(part.value, value, rtol=1e-9, atol=1e-12, equal_nan=True)
    return is_near and np.allclose(part.allowance, allowance, rtol=1e-3, atol=0, equal_nan=True)
