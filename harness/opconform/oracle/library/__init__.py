"""The names that a reference sees: the real ones, but for what NumPy cannot dispatch.

Its imports give the same, whether it stands in the spec or in a file.
"""

import builtins
from collections.abc import Callable
from contextvars import Context
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from opconform.oracle.library.arrays import NUMPY
from opconform.oracle.library.numbers import MATH, PYTHON
from opconform.oracle.library.science import SCIPY
from opconform.oracle.opening import open_gradient, open_where
from opconform.spec.files import run_anew

_MODULES = {"numpy": NUMPY, "math": MATH, "scipy": SCIPY}


def _import(name: str, importer: Any = None, local: Any = None, members: Any = (), level: int = 0) -> Any:
    module: Any = builtins.__import__(name, importer, local, members, level)
    package, *path = name.split(".")
    if package in _MODULES and not level:
        module = _MODULES[package]
        for part in path if members else ():
            module = getattr(module, part)
        return module
    own, other = (importer or {}).get("__file__"), getattr(module, "__file__", None)
    is_neighbour = own and other and Path(own).parent == Path(other).parent
    return SimpleNamespace(**_namespace(Path(str(other)))) if is_neighbour else module


_BUILTINS = vars(builtins) | PYTHON | {"__import__": _import}


@cache
def _namespace(path: Path) -> dict[str, Any]:
    """Outside any trace, so that its tables are plain arrays, good for every dtype."""
    return Context().run(run_anew, path, {"__builtins__": _BUILTINS})


def _function(path: Path, name: str) -> Callable[..., Any]:
    return _namespace(path)[name]


LIBRARY = PYTHON | {
    "np": NUMPY,
    "math": MATH,
    "special": SCIPY.special,
    "open_where": open_where,
    "open_gradient": open_gradient,
    "_function": _function,
    "__builtins__": _BUILTINS,
}
