"""The core operators in C++: a native plugin like any other, built on first use."""

from pathlib import Path
from types import SimpleNamespace

from opconform.backend.native import load_plugin
from opconform_backends.cpp.build import cached_library

__all__ = ["configure"]


def configure(**options: object) -> SimpleNamespace:
    """The one option is `engine`: `scalar`, the default, or `simd`."""
    return load_plugin(cached_library(Path(__file__).with_name("kernels")), **options)
