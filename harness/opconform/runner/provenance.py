"""What a run was made with: the backend's libraries and device, and a fingerprint of its sources."""

import faulthandler
import hashlib
import platform
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from opconform.backend import neighbours
from opconform.backend.backend import Backend
from opconform.backend.isolation import FloatEnvironment

_PROBE_SECONDS = 30
_NO_ARITHMETIC = {"opconform", "platformdirs"}
_PACKAGE = re.compile(rf"{neighbours.__name__}\.\w+|\w+")


@cache
def environment(backend: Backend, probes_device: bool) -> dict[str, Any]:
    """The `versions` and `device` of a BackendInfo. The probe may end the process: then ask without it."""
    namespace, tensor = backend.namespace, None
    if namespace.to_device is None:
        device = "cpu"
    else:
        tensor = _on_device(namespace) if probes_device else None
        device = str(getattr(tensor, "device", ""))
    device = namespace.device if device == "cpu" else device  # it may compute elsewhere on the host's arrays
    packages = {_package(type(tensor)), *_imported_by(namespace.module, set())} - _NO_ARITHMETIC
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in sorted(packages)}
    return {
        "versions": {
            name: str(version)
            for name, version in versions.items()
            if isinstance(version, str) and name not in sys.stdlib_module_names
        },
        "device": f"{device} ({platform.machine()})" if device == "cpu" else device or None,
    }


def _on_device(namespace: Any) -> Any:
    """It is no call of a kernel, so the parent does not time it."""
    faulthandler.dump_traceback_later(_PROBE_SECONDS, exit=True, file=2)
    try:
        return FloatEnvironment().run(namespace.to_device, np.zeros(1, namespace.dtypes[0]))
    except Exception:  # the checks will say what is wrong with the hook
        return None
    finally:
        faulthandler.cancel_dump_traceback_later()


def _package(member: Any) -> str:
    name = member.__name__ if isinstance(member, ModuleType) else getattr(member, "__module__", None)
    return match[0] if isinstance(name, str) and (match := _PACKAGE.match(name)) else ""


def _imported_by(module: Any, seen: set[int]) -> Iterator[str]:
    """The packages that a module names. Those of its own package are followed, unless it is a library."""
    if not isinstance(module, ModuleType) or id(module) in seen:
        return
    seen.add(id(module))
    own = _package(module)
    yield own
    if hasattr(sys.modules.get(own), "__version__"):
        return
    for member in list(vars(module).values()):
        if isinstance(member, ModuleType) or callable(member):
            yield _package(member)
            if _package(member) == own:
                is_module = isinstance(member, ModuleType)
                yield from _imported_by(member if is_module else sys.modules.get(member.__module__), seen)


def fingerprint(specs: Iterable[Path]) -> str:
    """`specs` are all those selected, whichever shard runs them. Where the files lie makes no difference."""
    # A shared library is left out: two builds of one source need not be the same bytes.
    files = {*specs, *(path for path in neighbours.sources if path.suffix == ".py")}
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
