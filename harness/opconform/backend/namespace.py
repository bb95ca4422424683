"""Reads a loaded module by the backend contract: its functions, dtypes and hooks."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.backend.conduct import Fault
from opconform.backend.loading import load
from opconform.backend.profile import DEVICE_KIND
from opconform.errors import BackendError, describe

SUFFIXES = ("", "_grad", "_infer", "_grad_infer")
_HOOKS = ("configure", "hooks", "to_device", "to_host", "copy_back", "to_dtype", "vjp")
_SETTINGS = {
    "FRAMEWORK": (str, "a backend's name in quotes"),
    "DTYPES": (Iterable, "a list of dtypes"),
    "CASES_PER_SHAPE": (int, "a whole number"),
    "__all__": (Iterable, "a list of names"),
}
_LIBRARIES = (
    *("builtins", "math", "operator", "numpy", "numpy.linalg", "numpy.fft", "scipy.special", "cupy"),
    *("torch", "torch.nn.functional", "torch.linalg", "jax", "jax.numpy", "jax.nn", "jax.lax"),
)


class Namespace:
    def __init__(self, text: str, only_hooks: bool = False):
        loaded = load(text, only_hooks)
        self.module = loaded.module
        self.profile_path = loaded.profile_path
        self.is_file = loaded.is_file
        self._holders = [loaded.namespace, loaded.module]
        self._members = loaded.namespace
        self._check_settings(text)
        self._exported = self._get("__all__") if loaded.namespace is loaded.module else None
        self._is_array_api = not loaded.is_file and bool(self._get("__array_api_version__"))
        self.allows_composites = bool(self._get("COMPOSITE"))
        self.fences: Any = self._get("FENCES")  # of a native plugin on the host

        name = self._get("FRAMEWORK")
        framework = Namespace(name, only_hooks=True) if name else None
        self.dtypes: tuple[str, ...] = self._dtypes(framework)
        self.declares_dtypes = self._is_array_api or self._get("DTYPES") is not None
        self.device: str = framework.device if framework else self._device()
        self.is_immutable: bool = bool(self._get("IMMUTABLE") or (framework and framework.is_immutable))
        self.cases_per_shape: int = self._get("CASES_PER_SHAPE") or (
            framework.cases_per_shape if framework else 1
        )
        self.to_device: Callable[..., Any] | None = self._hook("to_device", framework)
        self.to_host: Callable[..., Any] | None = self._hook("to_host", framework)
        self.vjp: Callable[..., Any] | None = self._hook("vjp", framework)
        self.to_dtype: Callable[..., Any] | None = self._hook("to_dtype", framework)
        # Only whoever made a tensor knows what lies around it.
        is_lender = framework and framework.to_device is self.to_device
        self.copy_back: Callable[..., Any] | None = self._hook("copy_back", framework if is_lender else None)
        if self._is_array_api:
            self.to_device, self.to_host = self._get("asarray"), np.from_dlpack
        elif not loaded.is_file and self._get("from_dlpack") and not self.to_device:
            raise BackendError(
                f"{text} is an array library that has no adapter and is no Array API namespace"
            )

    def function(self, name: str) -> Callable[..., Any] | None:
        if self._is_array_api:
            spaces = (self._members, self._get("linalg"), self._get("fft"))
            return next((f for space in spaces if callable(f := getattr(space, name, None))), None)
        function = _member(self._members, name)
        if not callable(function) or self._is_borrowed(function):
            return None
        return function if self._exported is None or name in self._exported else None

    def on_host(self, tensor: Any, copy: bool | None = True) -> dtypes.Array:
        try:
            array = np.array(self.to_host(tensor) if self.to_host else tensor, copy=copy)
        except NotImplementedError as error:  # the kernel has run, so this does not decline the case
            raise Fault(f"cannot copy {type(tensor).__name__} to the host: {describe(error)}") from error
        if array.dtype.kind in "OUS":
            raise Fault(f"it returned a {type(tensor).__name__}, where a tensor of numbers belongs")
        return array

    def attribute(self, value: Any) -> Any:
        """A framework has dtype objects of its own."""
        if not isinstance(value, np.dtype):
            return value
        is_offered = self.declares_dtypes and value.name in self.dtypes
        if not is_offered and (self._is_array_api or value.name not in dtypes.REAL):
            raise NotImplementedError(f"it has no {value.name}")
        if self._is_array_api:
            return self._get(value.name)
        return self.to_dtype(value) if self.to_dtype else value

    def names(self) -> list[str]:
        """Of the public functions, but for hooks."""
        names = list(self._members) if isinstance(self._members, Mapping) else dir(self._members)
        public = [name for name in names if name[0] != "_" and name not in _HOOKS]
        return [name for name in public if callable(_member(self._members, name))]

    def notes(self, operators: Iterable[str]) -> list[str]:
        """What a file has under an operator's name that is not tested."""
        expected = {operator + suffix for operator in operators for suffix in SUFFIXES}
        names = [name for name in self.names() if name in expected] if self.is_file else []
        borrowed = [name for name in names if self._is_borrowed(_member(self._members, name))]
        return [f"skipped, as a library's own and not in __all__: {', '.join(borrowed)}"] if borrowed else []

    def _is_borrowed(self, function: Any) -> bool:
        """Whether a file has it only because it imported it from a library."""
        if not self.is_file or self._exported is not None or self._members is not self._holders[-1]:
            return False
        libraries = [sys.modules[name] for name in _LIBRARIES if name in sys.modules]
        return any(function is member for library in libraries for member in vars(library).values())

    def _get(self, name: str) -> Any:
        return next((found for holder in self._holders if (found := _member(holder, name)) is not None), None)

    def _hook(self, name: str, framework: Namespace | None) -> Any:
        hook = self._get(name)
        return getattr(framework, name, None) if hook is None or self._is_borrowed(hook) else hook

    def _check_settings(self, text: str) -> None:
        for name, (kind, meaning) in _SETTINGS.items():
            if (value := self._get(name)) is not None and not isinstance(value, kind):
                raise BackendError(f"backend {text}: {name} is {meaning}, not {value!r}")

    def _device(self) -> str:
        """A file of kernels may have its own use for the name, so only text such as cuda:0 counts."""
        name = self._get("DEVICE")
        found = re.match(DEVICE_KIND, name.lower()) if isinstance(name, str) else None
        return found[0] if found else "cpu"

    def _dtypes(self, framework: Namespace | None) -> tuple[str, ...]:
        if (declared := self._get("DTYPES")) is not None:
            names = [declared] if isinstance(declared, str) else declared
            return dtypes.expand(map(_dtype_name, names))
        if self._is_array_api:
            return tuple(name for name in dtypes.DTYPES if self._get(name) is not None)
        return tuple(name for name in dtypes.DTYPES if not framework or name in framework.dtypes)


def _dtype_name(dtype: Any) -> str:
    """Of a name, a NumPy type, or a framework's dtype that prints as `library.name`."""
    return np.dtype(dtype).name if isinstance(dtype, type) else str(dtype).rpartition(".")[2]


def _member(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
