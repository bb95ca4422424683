"""Tensors flush against unreadable pages, so that a read beyond one shows as a write does.

Touching such a page raises SIGSEGV. The handler notes whose page it was and opens it, and the plugin runs
on: the fault costs no process, and has a tensor's name. The structs are Linux's.
"""

import ctypes
import mmap
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from opconform.backend.call import Argument
from opconform.backend.memory import Overrun, extent, in_bytes
from opconform.dtypes import Array, Shape

_FENCE_BYTES = 16 * mmap.PAGESIZE
_POISON = 0x7F
_PROT_NONE, _SA_SIGINFO = 0, 4
_LIBC = ctypes.CDLL(None)


class _SignalInfo(ctypes.Structure):
    _fields_ = (("numbers", ctypes.c_int * 3), ("address", ctypes.c_size_t))


_Handler = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.POINTER(_SignalInfo), ctypes.c_void_p)


class _Action(ctypes.Structure):
    _fields_ = (
        ("handler", _Handler),
        ("mask", ctypes.c_uint64 * 16),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


class _Fence:
    def __init__(self, pages: Array, place: str):
        self._pages, self._address, self.place = pages, pages.ctypes.data, place
        self.close()

    def holds(self, address: int) -> bool:
        return 0 <= address - self._address < _FENCE_BYTES

    def open(self) -> None:
        self._protect(mmap.PROT_READ | mmap.PROT_WRITE)
        self._pages.fill(_POISON)

    def was_written(self) -> bool:
        return bool((self._pages != _POISON).any())

    def close(self) -> None:
        self._protect(_PROT_NONE)

    def _protect(self, access: int) -> None:
        if _LIBC.mprotect(ctypes.c_void_p(self._address), ctypes.c_size_t(_FENCE_BYTES), access):
            raise MemoryError("cannot protect a page")


class _Yard:
    """Room for one tensor, between two fences."""

    def __init__(self, size: int):
        self.size = max(1 << size.bit_length(), _FENCE_BYTES)
        pages = np.frombuffer(mmap.mmap(-1, self.size + 2 * _FENCE_BYTES, mmap.MAP_PRIVATE), np.uint8)
        self.room = pages[_FENCE_BYTES:-_FENCE_BYTES]
        self.fences = (
            _Fence(pages[:_FENCE_BYTES], "before the start of"),
            _Fence(pages[-_FENCE_BYTES:], "past the end of"),
        )


class Fences:
    def __init__(self) -> None:
        self.is_up = False
        self._yards: dict[int, _Yard] = {}  # kept from call to call, since mapping pages is slow
        self._names: list[str] = []  # of the tensor in each yard
        self._touched: dict[_Fence, str] = {}
        self._action, self._outer_action = _Action(_Handler(self._on_fault), flags=_SA_SIGINFO), _Action()

    @contextmanager
    def around(self, is_at_end: bool, output_names: Sequence[str]) -> Iterator[None]:
        """Inside, each tensor ends at a fence, or else starts at one. Raises Overrun if one was touched."""
        self._is_at_end, self._output_names = is_at_end, output_names
        self.is_up, self._names, self._touched = True, [], {}
        _LIBC.sigaction(signal.SIGSEGV, ctypes.byref(self._action), ctypes.byref(self._outer_action))
        try:
            yield
        finally:
            self._stand_down()
            faults = [(fence.was_written(), fence.place, name) for fence, name in self._touched.items()]
            for fence in self._touched:
                fence.close()
        for was_written, place, name in faults:
            verb = "wrote" if was_written else "read"
            raise Overrun(f"the call {verb} {place} {name}, where an unreadable page lay")

    def input(self, name: str, argument: Argument | tuple[Any, ...]) -> Any:
        if isinstance(argument, list | tuple):
            return type(argument)(self.input(f"{name}[{i}]", member) for i, member in enumerate(argument))
        if argument is None:
            return None
        values, strides = argument.values, argument.strides
        array = self._place(name, values.shape, values.dtype, strides)
        array[...] = values
        return array

    def output(self, index: int, shape: Shape, dtype: np.dtype) -> Array:
        name = self._output_names[index] if index < len(self._output_names) else f"output {index}"
        return self._place(name, shape, dtype, None)

    def _place(self, name: str, shape: Shape, dtype: np.dtype, strides: Shape | None) -> Array:
        before, span = (count * dtype.itemsize for count in extent(shape, strides))
        number = len(self._names)
        if number not in self._yards or self._yards[number].size < span:
            self._yards[number] = _Yard(span)
        self._names.append(name)
        yard = self._yards[number]
        start = before + (yard.size - span if self._is_at_end else 0)
        return np.ndarray(shape, dtype, yard.room, start, in_bytes(shape, dtype, strides))

    def _on_fault(self, _: int, info: Any, context: int) -> None:
        """Returning repeats the access: on an open page, or else under the handler that was there before."""
        for number, name in enumerate(self._names):
            for fence in self._yards[number].fences:
                if fence.holds(info.contents.address):
                    if fence not in self._touched:  # another thread may have been first
                        self._touched[fence] = name
                        fence.open()
                    return
        self._stand_down()

    def _stand_down(self) -> None:
        self.is_up = False
        _LIBC.sigaction(signal.SIGSEGV, ctypes.byref(self._outer_action), None)
