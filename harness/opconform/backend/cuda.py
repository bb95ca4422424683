"""Guarded arrays on an NVIDIA GPU, through CuPy: for its own backend, and for native plugins."""

from types import ModuleType
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from opconform.backend.memory import ALIGNMENT
from opconform.dtypes import Array
from opconform.errors import BackendError, describe


def start(user: str, index: int = 0) -> ModuleType:
    """CuPy, with this GPU current. `user` is who needs it, for messages."""
    try:
        import cupy
    except ImportError as error:
        problem = "is not installed" if error.name == "cupy" else f"does not import ({describe(error)})"
        raise BackendError(f"{user} needs CuPy, which {problem}: pip install cupy-cuda13x") from error
    try:
        count = cupy.cuda.runtime.getDeviceCount()
    except Exception as error:
        raise BackendError(f"{user} needs an NVIDIA GPU and driver ({describe(error)})") from error
    if index >= count:
        raise BackendError(f"{user} cannot use device={index}: CUDA finds {count} GPU(s)")
    cupy.cuda.Device(index).use()
    return cupy


def upload(cupy: ModuleType, array: Array) -> Any:
    """A pointer to the first element of a copy with the same strides, alignment and guard zones."""
    low, high = _bounds(array)
    padding = low % ALIGNMENT
    memory = cupy.cuda.alloc(padding + high - low) + padding
    memory.copy_from_host(low, high - low)
    return memory + (array.ctypes.data - low)


def download(pointer: Any, array: Array) -> None:
    """Copies back all that `upload` copied."""
    low, high = _bounds(array)
    (pointer - (array.ctypes.data - low)).copy_to_host(low, high - low)


def _bounds(array: Array) -> tuple[int, int]:
    base = array.base
    is_guarded = isinstance(base, np.ndarray) and base.dtype == np.uint8 and base.ndim == 1
    return byte_bounds(base if is_guarded else array)  # type: ignore[arg-type]
