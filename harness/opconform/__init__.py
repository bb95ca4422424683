"""A conformance harness for tensor operators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opconform.api.assertion import assert_conforms
    from opconform.api.calling import functional
    from opconform.api.running import run, strategy
    from opconform.errors import UsageError
    from opconform.results import Report, Result

__all__ = ["Report", "Result", "UsageError", "assert_conforms", "functional", "run", "strategy"]

_HOMES = {
    "assert_conforms": "api.assertion",
    "functional": "api.calling",
    "run": "api.running",
    "strategy": "api.running",
    "UsageError": "errors",
    "Report": "results",
    "Result": "results",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command and the pytest plugin start quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'opconform' has no attribute {name!r}")
    return getattr(import_module(f"opconform.{_HOMES[name]}"), name)
