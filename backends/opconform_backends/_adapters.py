"""What the adapters of the frameworks share. An adapter translates names, and never repairs a result."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from opconform.errors import BackendError, describe

Function = Callable[..., Any]
FILLINGS_PER_COMPILATION = 16  # where a compilation costs as much as a hundred calls


class Adapters(dict[str, Function]):
    """A framework's operators by name. As a decorator, it adds a function under the function's own name."""

    def __call__(self, function: Function) -> Function:
        self[function.__name__] = function
        return function


def import_families(package: str) -> None:
    for module in pkgutil.iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")


def import_extra(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        problem = "is not installed" if error.name == name else f"does not import ({describe(error)})"
        raise BackendError(f"the {name} backend needs {name}, which {problem}: pip install {name}") from error


def decline_if(condition: Any, what: str) -> None:
    """For a call that the framework has no way to express."""
    if condition:
        raise NotImplementedError(f"it cannot express {what}")
