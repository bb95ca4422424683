"""Confines a backend's monkeypatches of NumPy, SciPy and `math` to its own calls.

The oracle runs in the same process, so after `np.tanh = fast_tanh` it would compare the kernel with itself.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from threading import Lock
from types import ModuleType
from typing import Any, ClassVar

_MODULE_NAMES = frozenset(("math", "numpy", "numpy.linalg", "numpy.fft", "scipy.special", "scipy.linalg"))
_DELETED = object()


class _Snapshot:
    """The attributes of a module, as the oracle must see them."""

    def __init__(self, module: ModuleType):
        self._attributes = vars(module)
        self._save()

    def _save(self) -> None:
        self._originals, self._values = self._attributes.copy(), list(self._attributes.values())

    def apply(self, patches: dict[str, Any]) -> None:
        for name, value in patches.items():
            if value is _DELETED:
                self._attributes.pop(name, None)
            else:
                self._attributes[name] = value

    def revert(self, applied: dict[str, Any]) -> dict[str, Any]:
        """Restore the original attributes, and return the replaced ones. New attributes are kept.

        The names in `applied` are restored first, so that a full scan is needed only after a new patch.
        """
        patches = self._revert_attributes(applied) if applied else {}
        if not self.is_unchanged():
            patches |= self._revert_attributes(self._originals)
            self._save()
        return patches

    def _revert_attributes(self, candidates: dict[str, Any]) -> dict[str, Any]:
        current = {name: self._attributes.get(name, _DELETED) for name in candidates}
        patches = {name: value for name, value in current.items() if value is not self._originals[name]}
        self._attributes.update({name: self._originals[name] for name in patches})
        return patches

    def is_unchanged(self) -> bool:
        try:
            return [*self._attributes.values()] == self._values  # compares by identity first
        except Exception:  # the `==` of a replacement, such as an array
            return False


_snapshots: dict[str, _Snapshot] = {}


class _SnapshotLoader(SourceFileLoader):
    """Takes the snapshot of a lazily imported module before its importer can patch it."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _MODULE_NAMES else None
        if not spec or type(spec.loader) is not SourceFileLoader:
            return None
        spec.loader = cls(name, spec.loader.path)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _snapshots[self.name] = _Snapshot(module)


class ModulePatches:
    """A context manager that applies one backend's patches on entry, and collects and reverts them on exit.

    Modules are global, so when calls nest or overlap in threads, only the outermost one does so.
    """

    _lock: ClassVar = Lock()
    _depth: ClassVar[int] = 0

    def __init__(self) -> None:
        self._patches: dict[str, dict[str, Any]] = {}
        if _SnapshotLoader not in sys.meta_path:
            sys.meta_path.insert(0, _SnapshotLoader)
        if not ModulePatches._depth:
            _snapshots.update({n: _Snapshot(sys.modules[n]) for n in _MODULE_NAMES & sys.modules.keys()})

    def __enter__(self) -> None:
        with self._lock:
            ModulePatches._depth += 1
            if ModulePatches._depth == 1:
                for name, patches in self._patches.items():
                    _snapshots[name].apply(patches)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            ModulePatches._depth -= 1
            if ModulePatches._depth:
                return
            if self._patches or not all(map(_Snapshot.is_unchanged, [*_snapshots.values()])):
                self._patches = {
                    name: patches
                    for name, snapshot in list(_snapshots.items())
                    if (patches := snapshot.revert(self._patches.get(name, {})))
                }
