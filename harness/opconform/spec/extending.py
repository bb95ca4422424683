"""`extends`: lays a spec over other files, and each of those over the ones before it."""

import os
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any

from opconform.errors import suggestion
from opconform.spec.document import ADDED_UP, Document, listed
from opconform.spec.limits import MAX_BASES

_BY_NAME = ("sizes", "inputs", "attributes", "intended")


def with_bases(document: Document, above: tuple[Path, ...] = ()) -> Document:
    if not isinstance(document.data, dict) or "extends" not in document.data:
        return document
    own, above = dict(document.data), (*above, document.path.resolve())
    bases: list[Document] = []
    files: list[Document] = []
    for index, name in enumerate(listed(own.pop("extends"))):
        path = document.path.parent / str(name)
        if not (problem := _obstacle(path, above)):
            bases.append(base := with_bases(Document.read(path), above))
            files += [*base.bases, base]
            if not isinstance(base.data, dict):
                problem = f"{path} is not a mapping of keys to values"
        if problem or len(files) > MAX_BASES:
            raise document.error([(("extends", index), problem or _TOO_MANY)])
    data = reduce(_laid_over, [*(base.data for base in bases), own])
    return replace(document, data=data, bases=tuple(files))


_TOO_MANY = f"a spec may extend {MAX_BASES} files at most, directly or not"


def _obstacle(path: Path, above: tuple[Path, ...]) -> str | None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long)
        siblings = [file.name for file in above[-1].parent.glob("*.y*ml")]
        return f"there is no file {path}{suggestion(path.name, siblings)}"
    if path.resolve() in above:
        return f"{path} extends itself"
    return _TOO_MANY if len(above) > MAX_BASES else None


def _laid_over(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Names merge, conditions add up, and the rest is replaced."""
    own = dict(own)
    for key in _BY_NAME:
        if isinstance(base.get(key), dict) and isinstance(own.get(key), dict):
            inherited = {name: entry for name, entry in base[key].items() if name not in own[key]}
            removed = {name for name, entry in own[key].items() if entry is None and name in base[key]}
            own[key] = inherited | {name: entry for name, entry in own[key].items() if name not in removed}
    for key in ADDED_UP:
        if key in base and key in own:
            own[key] = [*listed(base[key]), *listed(own[key])]
    return base | own
