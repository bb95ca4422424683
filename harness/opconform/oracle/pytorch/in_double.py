"""Runs a PyTorch reference that cannot be traced: in float64, with autograd."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch

from opconform.backend.call import Call, each, members
from opconform.dtypes import Array, float_limits, is_complex, is_inexact, part_type
from opconform.oracle.allowance import declared_allowance
from opconform.oracle.complex.array import Complex
from opconform.oracle.linalg.parts import on_tape
from opconform.oracle.operands import given, track
from opconform.oracle.pytorch.tensors import Mode, Tensor, as_tensor, on_tensors
from opconform.oracle.trace import Unjudgeable, current
from opconform.oracle.tracked import Tracked
from opconform.spec.fields import Tolerance
from opconform.spec.torch_reference import numpy_dtype, to_numpy, to_torch

_WIDER = dict.fromkeys((torch.float16, torch.bfloat16, torch.float32), torch.float64) | {
    torch.complex64: torch.complex128
}


def _wider(tensor: Tensor) -> Tensor:
    return tensor.to(_WIDER.get(tensor.dtype, tensor.dtype))


class _InDouble(Mode):
    """So that `x.float()`, and the tensors that it makes, narrow nothing."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        def widened(item: Any) -> Any:
            return _WIDER.get(item, item) if isinstance(item, torch.dtype) else on_tensors(_wider, item)

        if func.is_view and func is not torch.ops.aten.lift_fresh.default:
            return func(*args, **kwargs or {})
        result = func(*map(widened, args), **{key: widened(item) for key, item in (kwargs or {}).items()})
        return on_tensors(_wider, result)


def _in_double(x: Tracked) -> Tensor:
    return as_tensor(x, np.dtype(complex if x.is_complex else float) if x.is_float else None)


def _expect_moderate(x: Tracked) -> None:
    size, bound = np.abs(x.value), float_limits(current().precision.compute).largest ** 0.2
    if x.is_float and (~(size <= bound) | ((size < 1 / bound) & (size > 0))).any():
        raise Unjudgeable("the values are too extreme for a reference that is not traced")


def _result(values: Array, dtype: np.dtype, slack: Any = None) -> Tracked:
    if is_complex(dtype):
        return Complex(*(_result(part, part_type(dtype), slack) for part in (values.real, values.imag)))
    x = given(values)
    return (
        replace(x, dtype=dtype, slack=slack, is_signed=False, is_whole=False, roundings=2)
        if x.is_float
        else x
    )


def run_in_double(call: Call, tensors: dict[str, Any], tolerance: Tolerance) -> Any:
    operator, trace = call.operator, current()
    assert operator.torch_reference
    run = partial(operator.torch_reference, attributes=operator.defaults | call.attributes, sizes=call.sizes)
    operands = [x for _, x in members("", list(tensors.values()))]
    for x in operands:
        _expect_moderate(x)
    trace.is_elementwise, trace.steps = False, trace.steps + 2

    leaves = list(map(_in_double, operands))
    with torch.enable_grad(), _InDouble():
        copies = (leaf.clone() for leaf in leaves)
        result = run({name: each(lambda _: next(copies), argument) for name, argument in tensors.items()})
    try:  # only a run in the case's own dtypes shows those of the outputs
        own = run({name: each(lambda x: as_tensor(x.detached()), item) for name, item in tensors.items()})
    except RuntimeError:
        own = result
    remaining = (y for _, y in members("", own))

    def pullback(y: Tensor, leaf: Tensor, x: Tracked, dy: Tracked) -> Tracked:
        upstream = to_torch(dy.value.astype(numpy_dtype(y.dtype)))
        (found,) = torch.autograd.grad(y, leaf, upstream, retain_graph=True, materialize_grads=True)
        gradient = to_numpy(found)
        # A gradient grows with dy, and so does what is absolute in its tolerance.
        scaled = tolerance.model_copy(
            update={"atol": tolerance.atol * float(np.abs(dy.value).max(initial=1))}
        )
        room = declared_allowance(np.abs(gradient), part_type(x.dtype), scaled)
        return _result(gradient, x.dtype, room)

    def output(y: Any) -> Tracked:
        dtype = getattr(next(remaining), "dtype", None)
        if dtype is None:
            return track(y)
        found = _result(to_numpy(y), numpy_dtype(dtype))
        if not is_inexact(found.dtype) or not y.requires_grad:
            return found
        pairs = zip(leaves, operands, strict=True)
        return on_tape(found, *((x, partial(pullback, y, leaf, x)) for leaf, x in pairs if x.node))

    return each(output, result)
