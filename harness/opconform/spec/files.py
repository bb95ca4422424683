"""Runs the Python file that holds a reference."""

import runpy
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from opconform.dtypes import prepare_for


def run_anew(path: Path, names: dict[str, Any] | None = None) -> dict[str, Any]:
    """It may import the files beside it."""
    prepare_for(path.read_text("latin-1"))
    sys.path.append(str(path.parent))
    try:
        return runpy.run_path(str(path), names)
    finally:
        sys.path.remove(str(path.parent))


run_file = cache(run_anew)


def function_in(path: Path, name: str) -> Callable[..., Any]:
    return run_file(path)[name]
