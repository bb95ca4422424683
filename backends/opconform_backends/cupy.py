"""CuPy on an NVIDIA GPU. The option `device=N` picks which."""

from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from opconform.backend import cuda
from opconform.dtypes import Array
from opconform.errors import BackendError, describe

DEVICE = "cuda"


def hooks(device: int | str = 0) -> SimpleNamespace:
    cupy = _start(device)
    return SimpleNamespace(**{name: partial(hook, cupy) for name, hook in _HOOKS.items()})


def configure(device: int | str = 0) -> SimpleNamespace:
    from opconform_backends._array_kernels import namespace

    cupy = _start(device)
    return namespace(cupy, scope=partial(cupy.cuda.Device, int(device)), **_HOOKS)


def _start(device: int | str) -> ModuleType:
    if not str(device).isdecimal():
        raise BackendError(f"the cupy backend's device is a GPU's number, as in device=0, not {device!r}")
    cupy = cuda.start("the cupy backend", int(device))
    try:
        # CuPy compiles on first use, so only running a kernel shows that the CUDA toolkit is there.
        cupy.arange(1).get()
    except Exception as error:
        raise BackendError(f"CuPy cannot run a kernel on GPU {device} ({describe(error)})") from error
    return cupy


def _to_device(cupy: ModuleType, array: Array) -> Any:
    """`cupy.asarray` would pack the elements, and leave the guard zones behind."""
    array = np.asarray(array)
    return cupy.ndarray(array.shape, array.dtype, cuda.upload(cupy, array), array.strides)


def _to_host(cupy: ModuleType, tensor: Any) -> Array:
    return cupy.asnumpy(tensor)


def _copy_back(cupy: ModuleType, tensor: Any, array: Array) -> None:
    cuda.download(tensor.data, array)


_HOOKS: dict[str, Any] = {"to_device": _to_device, "to_host": _to_host, "copy_back": _copy_back}
