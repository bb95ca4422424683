"""What each tensor's storage holds for the oracle. So views and in-place operators need no rules."""

from dataclasses import replace
from functools import partial
from math import prod
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.lib.stride_tricks import as_strided

from opconform.dtypes import Array, Shape, part_type
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.results import as_complex
from opconform.oracle.library.stand_ins import table
from opconform.oracle.pytorch.tensors import Tensor
from opconform.oracle.rules.copies import copied
from opconform.oracle.trace import Untrackable, current
from opconform.oracle.tracked import Tracked
from opconform.spec.torch_reference import numpy_dtype, to_numpy, to_torch


class _Layout(NamedTuple):
    """In real elements: a complex tensor has one more axis, of its two parts."""

    shape: Shape
    strides: Shape
    offset: int

    @classmethod
    def of(cls, tensor: Tensor) -> _Layout:
        shape, strides, offset = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
        if tensor.is_complex():
            return cls((*shape, 2), (*(2 * stride for stride in strides), 1), 2 * offset)
        return cls(shape, strides, offset)

    def is_all_of(self, size: int) -> bool:
        """Whether it takes a storage's elements in their order."""
        steps = [
            (stride, prod(self.shape[a + 1 :])) for a, stride in enumerate(self.strides) if self.shape[a] > 1
        ]
        return prod(self.shape) == size and not self.offset and all(a == b for a, b in steps)

    def within(self, flat: Array) -> Array:
        return as_strided(
            flat[self.offset :], self.shape, [stride * flat.itemsize for stride in self.strides]
        )

    def read(self, flat: Array) -> Array:
        return self.within(np.ascontiguousarray(flat))

    def written(self, flat: Array, new: Array) -> Array:
        out = flat.astype(np.result_type(flat, new))
        self.within(out)[...] = new
        return out


class _Content(NamedTuple):
    value: Tracked | None  # None where no rule gave one
    layout: _Layout
    dtype: np.dtype


def _part_dtype(tensor: Tensor) -> np.dtype:
    return part_type(numpy_dtype(tensor.dtype))


def _size(tensor: Tensor) -> int:
    return tensor.untyped_storage().nbytes() // _part_dtype(tensor).itemsize


class Memory:
    def __init__(self) -> None:
        self._contents: WeakKeyDictionary[Any, _Content] = WeakKeyDictionary()

    def read(self, tensor: Tensor) -> Tracked:
        """A tensor that the trace did not make is a constant."""
        if (content := self._contents.get(tensor.untyped_storage())) is None:
            return table(to_numpy(tensor))
        layout = _Layout.of(tensor)
        if content.dtype != _part_dtype(tensor):
            raise Untrackable("a view of a tensor's bits loses its allowance", "use torch.frexp")
        if content.value is None:
            raise Untrackable(
                "it uses what a fused operator saves for its backward pass", "compute that anew"
            )
        x: Any = content.value
        if layout != content.layout:
            x = self._flat(tensor)
            x = x.reshape(layout.shape) if layout.is_all_of(x.size) else copied(layout.read, [x])
            current().is_elementwise = False
        x = Complex(x[..., 0], x[..., 1]) if tensor.is_complex() else replace(x)
        x = np.conj(x) if tensor.is_conj() else x
        return -x if tensor.is_neg() else x

    def write(self, tensor: Tensor, new: Tracked | None) -> None:
        """PyTorch goes on with the oracle's integers, since they decide shapes and indices."""
        layout, dtype = _Layout.of(tensor), _part_dtype(tensor)
        if new is not None and tensor.is_complex():
            new = np.stack(as_complex(np.conj(new) if tensor.is_conj() else new).parts, -1)  # type: ignore[assignment]
        if new is not None and not new.is_float:
            tensor.copy_(to_torch(new.value))
        if new is not None and new.size < _size(tensor):
            new = copied(layout.written, [self._flat(tensor), new])
            layout, current().is_elementwise = _Layout(new.shape, (1,), 0), False
        self._contents[tensor.untyped_storage()] = _Content(new, layout, dtype)

    def is_on_tape(self, tensor: Tensor) -> bool:
        content = self._contents.get(tensor.untyped_storage())
        return bool(content and content.value is not None and content.value.node)

    def _flat(self, tensor: Tensor) -> Tracked:
        storage, size = tensor.untyped_storage(), _size(tensor)
        if (content := self._contents.get(storage)) is None:
            whole = torch.empty(0, dtype=tensor.dtype.to_real()).set_(storage)
            return table(to_numpy(whole))
        x, layout, _ = content
        assert x is not None
        if layout.is_all_of(size):
            return x.reshape(-1)
        return copied(partial(layout.written, np.zeros(size, bool)), [x])
