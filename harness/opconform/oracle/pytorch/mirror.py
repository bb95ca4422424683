"""Repeats each ATen operator that is called on real tensors, on the oracle's arrays.

PyTorch so settles shapes, dtypes, views and what has a gradient, and the oracle the values.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any

import numpy as np
import torch
from torch._decomp import decomposition_table

from opconform.backend.call import each
from opconform.dtypes import float_limits, is_float, part_type
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.results import as_complex
from opconform.oracle.library.stand_ins import table
from opconform.oracle.operands import as_float, track
from opconform.oracle.pytorch.aten import COPYING, RULES
from opconform.oracle.pytorch.guard import LOSES_ALLOWANCE, OWN_GRADIENT
from opconform.oracle.pytorch.memory import Memory
from opconform.oracle.pytorch.tensors import Mode, Tensor, on_tensors, tensors_in
from opconform.oracle.rules.casts import astype
from opconform.oracle.trace import Untrackable, current
from opconform.oracle.tracked import Origin, Tracked
from opconform.spec.torch_reference import numpy_dtype, to_numpy

_FUSED = import_module("opconform_specs._aten").RULES
_PLACEMENT = {"layout", "device", "pin_memory", "memory_format", "non_blocking"}
_MOVED = {
    "self",
    "input",
    "tensors",
    "src",
    "source",
}  # the arguments whose elements a copying operator moves


class Mirror(Mode):
    def __init__(self) -> None:
        super().__init__()
        self.memory = Memory()
        self.numbers: dict[float, Tracked] = {}
        self._within: list[Any] = []  # the operators being taken apart, below autograd

    def read(self, tensor: Tensor) -> Tracked:
        x = self.memory.read(tensor)
        return x if self._has_gradient(tensor) else x.detached()

    def _has_gradient(self, tensor: Tensor) -> bool:
        return bool(tensor.requires_grad or self._within or getattr(tensor, "is_resolved", False))

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if _is_composite(func):  # it comes whole only from below autograd
            return self._below_autograd(None, func.decompose, args, kwargs)
        if func.is_view or torch.Tag.inplace_view in func.tags:
            return func(*args, **kwargs)
        if func is torch.ops.aten._local_scalar_dense.default:
            return self._scalar(*args)
        name = func.overloadpacket.__name__
        if func._schema.is_mutable:
            return self._overwriting(func, args, kwargs)
        inputs = tensors_in(*args, *kwargs.values())
        rule = _FUSED.get(name) or RULES.get(name) if func.namespace == "aten" else None
        if not rule and name not in COPYING and not all(map(self._is_exact, inputs)):
            return self._taken_apart(func, args, kwargs)
        try:
            result = func(*args, **kwargs)
        except NotImplementedError:
            raise Untrackable(f"PyTorch has no {name} in this dtype on the CPU", "cast to float32") from None
        outputs = tensors_in(result)
        if all(any(y.untyped_storage() is x.untyped_storage() for x in inputs) for y in outputs):
            return result  # views that do not say so, or no tensor at all
        if rule:
            values = self._by_rule(name, rule, args, kwargs)
        else:
            values = (
                self._copied(func, args, kwargs)
                if name in COPYING
                else self._exact(func, args, kwargs, result)
            )
        if values is NotImplemented:
            return self._taken_apart(func, args, kwargs)
        values = list(values) if isinstance(result, tuple | list) else [values]
        for y, value in zip(outputs, values + [None] * len(outputs), strict=False):
            self.memory.write(y, None if value is None else _held_as(y, value))
        if name == "clone" and (args[0].is_conj() or args[0].is_neg()):
            # PyTorch resolves a lazy conjugate below autograd, so the copy does not show its gradient.
            result.is_resolved = torch.is_grad_enabled()
        return result

    def _scalar(self, tensor: Tensor) -> Any:
        x = self.read(tensor)
        if x.is_float and x.origin is not Origin.CONSTANT:
            raise Untrackable(*LOSES_ALLOWANCE)
        if x.dtype.kind == "b" and x.origin is Origin.FLOATS:
            raise Untrackable("an `if`, `and` or `or` tests a tensor's value", "use torch.where")
        return x.certain().item()

    def _by_rule(self, name: str, rule: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        def convert(item: Any) -> Any:
            if isinstance(item, torch.dtype):
                return numpy_dtype(item)
            if isinstance(item, float):
                return replace(self.numbers[item]) if item in self.numbers else item
            return self.read(item) if isinstance(item, torch.Tensor) else item

        options = {key: each(convert, option) for key, option in kwargs.items() if key not in _PLACEMENT}
        try:
            return rule(*each(convert, args), **options)
        except TypeError:
            try:
                signature(rule).bind(*args, **options)
            except TypeError:  # a form of the operator that the rule does not know
                return NotImplemented
            raise

    def _copied(self, func: Any, args: Any, kwargs: Any) -> Any:
        """The operator itself says where each element goes, if it is run on their positions."""
        sources: list[Any] = []

        def positions(tensor: Tensor) -> Tensor:
            start = 1 + sum(x.size for x in sources)
            sources.append(self.read(tensor).reshape(-1))
            return torch.arange(start, start + tensor.numel(), dtype=torch.float64).view(tensor.shape)

        def index(tensor: Tensor) -> Tensor:
            self.read(tensor).certain()
            return tensor

        names = [argument.name for argument in func._schema.arguments]
        moved = [
            on_tensors(positions if name in _MOVED else index, item)
            for name, item in zip(names, args, strict=False)
        ]
        places = func(*moved, **kwargs)
        flat = np.pad(np.concatenate(sources), (1, 0))  # for the elements that it makes up
        return on_tensors(lambda own: flat[own.numpy().astype(np.intp)], places)

    def _is_exact(self, tensor: Tensor) -> bool:
        x = self.read(tensor)
        return x.slack is None and (not x.is_float or (x.origin is Origin.CONSTANT and x.error is None))

    def _exact(self, func: Any, args: Any, kwargs: Any, result: Any) -> Any:
        """On integers and constants, which have no allowance to lose, any operator will do."""
        takes_dtype = any(
            argument.name == "dtype" and argument.kwarg_only for argument in func._schema.arguments
        )
        if takes_dtype and isinstance(result, torch.Tensor) and result.is_floating_point():
            result = func(*args, **kwargs | {"dtype": torch.float64})
        origin = max((self.read(x).origin for x in tensors_in(*args)), default=Origin.CONSTANT)
        current().is_elementwise &= not origin

        def constant(tensor: Tensor) -> Tracked:
            x = table(to_numpy(tensor))
            return x if x.is_float else replace(x, origin=origin)

        return on_tensors(constant, result)

    def _overwriting(self, func: Any, args: Any, kwargs: Any) -> Any:
        """As the operator that returns its result, and a copy."""
        name = func.overloadpacket.__name__
        outs = [argument.name for argument in func._schema.arguments if argument.is_out]
        targets = tensors_in([kwargs[out] for out in outs] if outs else args[0])
        functional = (
            getattr(torch.ops.aten, name.removesuffix("_"), None) if func.namespace == "aten" else None
        )
        if functional is None or not (outs or name.endswith("_")):
            raise self._no_rule(func)
        is_followed = self._within or (torch.is_grad_enabled() and all(x.requires_grad for x in targets))
        is_unseen = not is_followed and any(map(self.memory.is_on_tape, targets))
        if is_unseen and torch.is_grad_enabled() and any(x.requires_grad for x in tensors_in(*args)):
            raise Untrackable(*OWN_GRADIENT)
        options = {key: option for key, option in kwargs.items() if key not in outs}
        values = list(
            map(self.memory.read, tensors_in(self._below_autograd(None, functional, args, options)))
        )
        result = func(*args, **kwargs)
        for target, value in zip(targets, values, strict=True):
            new = _held_as(target, value)
            if is_unseen:  # by autograd, so the gradient flows on as if the values were the old ones
                for part, old in zip(new.parts, self.memory.read(target).parts, strict=True):
                    part.node = old.node
            self.memory.write(target, new)
        return result

    def _taken_apart(self, func: Any, args: Any, kwargs: Any) -> Any:
        """Into the simpler operators by which PyTorch defines it."""
        parts = func.prim_impl if func.namespace == "prims" else decomposition_table.get(func)
        if parts is None or func in self._within:
            raise self._no_rule(func)
        if (result := self._below_autograd(func, parts, args, kwargs)) is NotImplemented:
            raise self._no_rule(func)
        # Autograd counts on results that share no memory.
        return result if self._within else on_tensors(self._copy, result)

    def _copy(self, tensor: Tensor, is_detached: bool = False) -> Tensor:
        twin, x = tensor.clone(), self.memory.read(tensor)
        self.memory.write(twin, x.detached() if is_detached else x)
        return twin

    def _below_autograd(self, func: Any, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        def as_seen(tensor: Tensor) -> Tensor:
            is_stopped = not self._has_gradient(tensor) and self.memory.is_on_tape(tensor)
            return self._copy(tensor, is_detached=True) if is_stopped else tensor

        args, kwargs = (
            on_tensors(as_seen, args),
            {key: on_tensors(as_seen, item) for key, item in kwargs.items()},
        )
        self._within.append(func)
        try:
            with self:
                return function(*args, **kwargs)
        finally:
            self._within.pop()

    def _no_rule(self, func: Any) -> Untrackable:
        outermost = next(filter(None, self._within), func)
        return Untrackable(
            f"the oracle has no rule for {outermost.overloadpacket}", "write it with other operators"
        )


@cache
def _is_composite(func: Any) -> bool:
    return torch._C._dispatch_has_kernel_for_dispatch_key(func.name(), "CompositeImplicitAutograd")


def _held_as(tensor: Tensor, item: Any) -> Tracked:
    """With the shape and dtype that PyTorch gave it. One that is narrower than the trace's is a rounding."""
    x, dtype, shape = track(item), numpy_dtype(tensor.dtype), tuple(tensor.shape)
    if x.shape != shape:
        x = x.reshape(shape) if x.size == tensor.numel() else track(np.broadcast_to(x, shape))
    if tensor.is_complex():
        return Complex(*(_in_float(part, part_type(dtype)) for part in as_complex(x).parts))
    return _in_float(as_float(x), dtype) if is_float(dtype) else x if x.dtype == dtype else astype(x, dtype)


def _in_float(x: Tracked, dtype: np.dtype) -> Tracked:
    if float_limits(dtype).eps > float_limits(current().precision.narrowest).eps:
        return astype(x, dtype)
    return replace(x, dtype=dtype, is_weak=x.is_weak and x.origin is Origin.CONSTANT)
