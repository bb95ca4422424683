"""Imports a .py file so that it finds the files beside it, and nothing else in the process does.

The folder becomes a package of its own, and the import statements of its modules look there first. So a
neighbour may be called like an installed module, or like a neighbour of another backend. That package lies
under this module, so that a process which the backend spawns can import it by name, as unpickling does.
"""

import builtins
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import util
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from opconform.dtypes import prepare_for

# A folder of backends may well hold a numpy.py and a torch.py, and each means the library by both names.
_NEVER_NEIGHBOURS = {"numpy", "scipy", "torch", "jax", "cupy", "opconform", "__main__"}
_folders: list[Path] = []
__path__: list[str] = []
sources: list[Path] = []  # the files that were run as backends loaded


def import_file(path: Path) -> ModuleType:
    variable = f"OPCONFORM_FOLDER_{len(_folders)}"
    os.environ[variable] = str(path.parent)
    package = _Package(variable)
    sys.modules[package.name] = util.module_from_spec(package.spec)
    name = f"{package.name}.{path.stem.replace('.', '_')}"
    spec: Any = util.spec_from_file_location(name, path, loader=_Loader(name, str(path), package))
    module = sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    own = (each for name, each in list(sys.modules.items()) if name.startswith(f"{package.name}."))
    sources.extend(Path(file) for each in own if (file := getattr(each, "__file__", None)))
    return module


class _Heir:
    """Finds the packages of the process that spawned this one."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        parent, _, variable = name.rpartition(".")
        return _Package(variable).spec if parent == __name__ and variable in os.environ else None


sys.meta_path.append(_Heir())


class _Package:
    def __init__(self, variable: str):
        """It is named after the environment variable that holds its folder."""
        self.name, folder = f"{__name__}.{variable}", Path(os.environ[variable])
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._neighbours = _neighbours(folder)
        self.spec = ModuleSpec(self.name, None, is_package=True)
        self.spec.submodule_search_locations = [str(folder)]
        sys.meta_path.insert(0, self)
        sys.path.append(str(folder))  # for importlib.import_module, which is no import statement
        _folders.append(folder)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.name}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        return spec

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top, importer = name.partition(".")[0], globals or {}
        own = f"{self.name}.{top}"
        is_itself = importer.get("__name__") == own and "__path__" not in importer
        if level or top not in self._neighbours or is_itself:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[own]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, package: _Package):
        super().__init__(name, path)
        self._package = package

    def exec_module(self, module: ModuleType) -> None:
        prepare_for(Path(self.path).read_text("latin-1"))
        vars(module)["__builtins__"] = self._package.builtins
        super().exec_module(module)


def _neighbours(folder: Path) -> set[str]:
    """Without those that are installed from this very folder, which must not be loaded twice."""
    modules = {module.name for module in pkgutil.iter_modules([str(folder)])}
    plain_folders = {path.name for path in folder.glob("*/") if path.name.isidentifier()}

    def is_neighbour(name: str) -> bool:
        origin = getattr(util.find_spec(name), "origin", None)
        if name not in modules:  # a folder without __init__.py yields to an installed package, as in Python
            return not origin
        is_installed = origin and folder in (Path(origin).parent, Path(origin).parent.parent)
        return folder in _folders or not is_installed

    return set(filter(is_neighbour, (modules | plain_folders) - _NEVER_NEIGHBOURS))
