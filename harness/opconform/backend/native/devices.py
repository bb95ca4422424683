"""Where the tensors of one call live while the plugin has them."""

from types import ModuleType
from typing import Any

from opconform.backend import cuda
from opconform.backend.native import abi, convert
from opconform.dtypes import Array


class Host:
    """The plugin gets the arrays themselves."""

    def lend(self, array: Array) -> abi.Tensor:
        return convert.to_tensor(array)

    def take_back(self) -> None:
        pass


class Cuda(Host):
    """The plugin gets copies, guard zones and all, which are copied back for the host to check."""

    def __init__(self, cupy: ModuleType):
        self._cupy = cupy
        self._lent: dict[int, tuple[Any, Array]] = {}  # by identity, so that an in-place call stays one

    def lend(self, array: Array) -> abi.Tensor:
        tensor = convert.to_tensor(array)
        if id(array) not in self._lent:
            self._lent[id(array)] = cuda.upload(self._cupy, array), array
            self._cupy.cuda.runtime.deviceSynchronize()  # the plugin may use a stream that does not wait
        pointer = self._lent[id(array)][0]
        tensor.data, tensor.device = pointer.ptr, abi.Device(abi.CUDA, pointer.device_id)
        return tensor

    def take_back(self) -> None:
        self._cupy.cuda.runtime.deviceSynchronize()  # raises what a kernel met
        for pointer, array in self._lent.values():
            if array.flags.writeable:
                cuda.download(pointer, array)
