"""From each operator's call to an ONNX node. Every module here offers one family."""

import pkgutil
from importlib import import_module

TRANSLATIONS = {
    op: translate
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for op, translate in import_module(module.name).offer.items()
}
