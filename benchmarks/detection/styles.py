"""The backend files of right kernels, imported."""

import importlib
import pkgutil

from detection import right

STYLES = {
    module.name: importlib.import_module(f"{right.__name__}.{module.name}")
    for module in pkgutil.iter_modules(right.__path__)
}


def offers(style, name, dtype):
    return name in style.__all__ and dtype in style.DTYPES
