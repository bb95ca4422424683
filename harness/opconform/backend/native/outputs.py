"""The host's side of the output callback: where the outputs of one call come from."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.backend.memory import Guarded, Overrun
from opconform.backend.native import abi, convert
from opconform.backend.native.devices import Host
from opconform.backend.native.fences import Fences
from opconform.dtypes import Array, Shape


class Outputs(ABC):
    def __init__(self, device: Host) -> None:
        self.device = device
        self.by_index: dict[int, Any] = {}
        self._structs: list[abi.Tensor] = []  # the plugin points at these until it returns
        self._error: BaseException | None = None

    @abstractmethod
    def _make(self, index: int, shape: Shape, dtype: np.dtype) -> tuple[Any, abi.Tensor]:
        """One output, as the caller gets it and as the plugin does."""

    def provide(self, index: int, dtype: abi.DType, ndim: int, sizes: Any) -> int | None:
        try:
            shape = tuple(sizes[:ndim]) if ndim > 0 else ()
            if ndim < 0 or min(shape, default=0) < 0:
                raise RuntimeError(f"the plugin asked for output {index} with rank {ndim} and shape {shape}")
            if index in self.by_index:
                raise RuntimeError(f"the plugin asked twice for output {index}")
            self.by_index[index], struct = self._make(index, shape, convert.from_dtype(dtype))
            self._structs.append(struct)
            return ctypes.addressof(struct)
        except BaseException as error:  # ctypes would print it and carry on
            self._error = self._error or error
            return None

    def raise_faults(self) -> None:
        """Raises what the host saw go wrong, whatever the plugin says."""
        if self._error is not None:
            raise self._error


CALLBACK = abi.OutputFunction(Outputs.provide)


class Allocated(Outputs):
    """New arrays, poisoned and between guards, but for those that go into an input."""

    def __init__(self, device: Host, fences: Fences, overwritten: Sequence[Array | None] = ()) -> None:
        super().__init__(device)
        self._fences, self._overwritten = fences, overwritten
        self._guarded: dict[int, Guarded] = {}

    def _make(self, index: int, shape: Shape, dtype: np.dtype) -> tuple[Any, abi.Tensor]:
        if index < len(self._overwritten) and (array := self._overwritten[index]) is not None:
            _expect_fit(index, shape, dtype, "the input that it goes into", array)
        elif self._fences.is_up:
            array = self._fences.output(index, shape, dtype)
        else:
            guarded = self._guarded[index] = Guarded.poisoned(shape, dtype)
            array = guarded.array
        return array, self.device.lend(array)

    def raise_faults(self) -> None:
        super().raise_faults()
        for index, guarded in self._guarded.items():
            if place := guarded.overrun():
                shape = guarded.array.shape
                raise Overrun(f"the plugin wrote outside output {index}, of shape {shape}: {place} it")


class Given(Outputs):
    """The caller's `out`."""

    def __init__(self, device: Host, arrays: Sequence[Array]) -> None:
        super().__init__(device)
        self._arrays = arrays

    def _make(self, index: int, shape: Shape, dtype: np.dtype) -> tuple[Any, abi.Tensor]:
        if index >= len(self._arrays):
            raise ValueError(f"out has no array for output {index}")
        array = self._arrays[index]
        struct = self.device.lend(array)
        _expect_fit(index, shape, dtype, "out", array)
        return array, struct


def _expect_fit(index: int, shape: Shape, dtype: np.dtype, name: str, array: Array) -> None:
    if (array.shape, array.dtype) != (shape, dtype):
        raise ValueError(
            f"the plugin asked for output {index} as {dtype} {shape}, "
            f"but {name} is {array.dtype} {array.shape}"
        )
    if not array.flags.writeable:
        raise ValueError(f"{name} is read-only for output {index}")


class Inferred(Outputs):
    """Pairs of shape and dtype, with no memory behind them. The inputs stay on the host."""

    def __init__(self) -> None:
        super().__init__(Host())

    def _make(self, index: int, shape: Shape, dtype: np.dtype) -> tuple[Any, abi.Tensor]:
        return (shape, dtype), convert.to_placeholder(shape, dtype)
