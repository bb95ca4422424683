"""Shared libraries as backends, through the C ABI of include/opconform.h."""

from pathlib import Path

from opconform.backend.native.loader import load_plugin

__all__ = ["include_dir", "load_plugin"]


def include_dir() -> Path:
    """The folder that holds opconform.h and opconform.hpp."""
    return Path(__file__).with_name("include")
