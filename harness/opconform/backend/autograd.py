"""Gradients through a backend's `vjp` hook, which differentiates a function of a flat list of tensors."""

from collections.abc import Callable, Sequence
from typing import Any

from opconform.backend.call import Call, each, members
from opconform.backend.overwriting import overwritten


class Differentiated:
    """One call, as a function of the tensors that need a gradient."""

    def __init__(self, call: Call, tensors: list[Any], compute: Callable[..., Any], vjp: Any):
        self._call, self._tensors, self._compute, self._vjp = call, tensors, compute, vjp
        is_needed = map(call.operator.gradient.is_needed, call.inputs)
        self._wanted = [argument if keep else None for argument, keep in zip(tensors, is_needed, strict=True)]
        self._flat = [tensor for _, tensor in members("", self._wanted)]

    def gradients(self, dy: Any) -> tuple[Any, ...]:
        return tuple(self._regroup(self._vjp(self._function, dy, *self._flat)))

    def conjugate_outputs(self, ones: tuple[Any, ...]) -> Sequence[Any]:
        """The hook gives only gradients, and that of z·y by z is the conjugate of y."""

        def scaled(*flat: Any) -> tuple[Any, ...]:
            outputs = members("", self._function(*flat[len(ones) :]))
            return tuple(z * y for z, (_, y) in zip(flat, outputs, strict=False))

        return self._vjp(scaled, ones, *ones, *self._flat)[: len(ones)]

    def _regroup(self, flat: Sequence[Any]) -> list[Any]:
        remaining = iter(flat)
        return each(lambda _: next(remaining), self._wanted)

    def _function(self, *flat: Any) -> Any:
        targets, merged = overwritten(self._call).values(), []
        for name, new, old in zip(self._call.inputs, self._regroup(flat), self._tensors, strict=True):
            # A framework lets no call overwrite what it differentiates by, so that is copied.
            merged.append(old if new is None else each(lambda x: x * 1, new) if name in targets else new)
        return self._compute(self._call, merged)
