"""Keeps a backend's habits away from the judge: its floating-point settings, patches and directory.

Loading a library built with -ffast-math makes the whole thread flush subnormals, NumPy included.
"""

import ctypes
from collections.abc import Callable
from contextlib import chdir
from contextvars import copy_context
from pathlib import Path
from typing import Any

import numpy as np

from opconform.backend.module_patches import ModulePatches

_FENV_BYTES = 256  # more than any platform's fenv_t


class FloatEnvironment:
    """A backend's own rounding mode, flushing and `np.errstate`."""

    def __init__(self) -> None:
        self._own, self._outer = (ctypes.create_string_buffer(_FENV_BYTES) for _ in range(2))
        process = ctypes.PyDLL(None)
        self._save, self._restore = process.fegetenv, process.fesetenv
        self._save(self._own)
        # NumPy keeps its errstate in the context. Cases hold NaN on purpose, so warnings of it are noise.
        self._context = copy_context()
        self._context.run(np.seterr, all="ignore")

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        self._save(self._outer)
        self._restore(self._own)
        context = self._context.copy()  # one context cannot be entered twice, as threads would
        try:
            return context.run(function, *arguments)
        finally:
            self._save(self._own)
            self._restore(self._outer)
            self._context = context


class Isolation(FloatEnvironment):
    """Also the folder that a backend moves to as it loads, since the user's paths count from this one."""

    def __init__(self) -> None:
        super().__init__()
        self._folder: Path | None = None
        self._patches = ModulePatches()

    def load[T](self, function: Callable[..., T], *arguments: Any) -> T:
        home = Path.cwd()
        with chdir(home):
            loaded = self.run(function, *arguments)
            self._folder = None if Path.cwd() == home else Path.cwd()
        return loaded

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        with self._patches:
            if not self._folder:
                return super().run(function, *arguments)
            with chdir(self._folder):
                return super().run(function, *arguments)
