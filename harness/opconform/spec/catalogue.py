"""The operators on offer: the shipped specs, and the user's own over them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from opconform.errors import SpecError, UsageError, unknown
from opconform.spec import YAML_SUFFIXES
from opconform.spec.document import Document
from opconform.spec.limits import MAX_BYTES
from opconform.spec.loader import document_of, load_document, load_spec
from opconform.spec.operator import Operator
from opconform.spec.validation import meant_key

_TELLING_KEYS = {"dtypes", "reference", "extends"}
_SPEC_LINE = re.compile(rb"""(^[^\w\s#-]{0,5}|\r)(op|dtypes|reference)['"]? *:""", re.MULTILINE)


def read_if_spec(path: Path) -> Document | None:
    """Other YAML, such as a profile or a file that specs extend, may lie beside the specs."""
    if not path.is_file():
        return None
    try:
        document = Document.read(path)
    except SpecError:
        with suppress(OSError), path.open("rb") as file:
            if not _SPEC_LINE.search(file.read(MAX_BYTES).replace(b"\0", b"")):  # UTF-16 has zeros between
                return None
        raise
    data = document.data
    return document if isinstance(data, dict) and ("op" in data or _misspells_op(data)) else None


def _misspells_op(data: dict[str, Any]) -> bool:
    """Whether most of its keys are a spec's, and another of them might hold an operator's name."""
    strangers = data.keys() - Operator.file_keys()
    if not data.keys() & _TELLING_KEYS or len(data) < max(3, 2 * len(strangers)):
        return False
    return any(isinstance(data[key], str) and meant_key(key, Operator) in ("op", None) for key in strangers)


@cache
def _shipped() -> dict[str, Path]:
    """Shipped files are named after their operators, so that only those in use need to be read."""
    return {path.stem: path for path in Path(str(files("opconform_specs"))).glob("*/[!_]*.yaml")}


_load_shipped = cache(load_spec)


def check_unique(operator: Operator, seen: dict[str, Path]) -> None:
    """Adds it to those seen, unless another file has its name."""
    if (first := seen.setdefault(operator.op, operator.path)) != operator.path:
        raise document_of(operator).error([(("op",), f"{first} defines {operator.op!r} too")])


def own_specs(path: Path) -> Iterator[Operator | UsageError]:
    """Each spec in a file or folder, or what is wrong with it."""
    found: dict[str, Path] = {}
    is_empty = True
    for file in _yaml_files(path) if path.is_dir() else [path]:
        try:
            if not (document := Document.read(file) if file == path else read_if_spec(file)):
                continue
            operator = load_document(document)
            check_unique(operator, found)
            yield operator
        except SpecError as error:
            yield error
        is_empty = False
    if is_empty:
        yield UsageError(f"{path} holds no spec: no YAML file there has a top-level `op`")


def _yaml_files(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.suffix.lower() in YAML_SUFFIXES)
    return sorted(f for f in files if not any(part.startswith(".") for part in f.relative_to(folder).parts))


def raise_all(errors: Iterable[Exception]) -> None:
    """A mistake in a file that several specs extend is told once."""
    if lines := dict.fromkeys(line for error in errors for line in str(error).split("\n")):
        raise SpecError("\n".join(lines))


class Catalogue(Mapping[str, Operator]):
    def __init__(self, paths: Iterable[str | Path] = ()):
        found = [each for path in paths for each in own_specs(Path(path))]
        raise_all(each for each in found if isinstance(each, UsageError))
        self._own = {each.op: each for each in found if isinstance(each, Operator)}
        self._names = sorted({*_shipped(), *self._own})

    def __getitem__(self, name: str) -> Operator:
        return self._own[name] if name in self._own else _load_shipped(_shipped()[name])

    def __contains__(self, name: object) -> bool:
        return name in self._own or name in _shipped()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def is_users(self, name: str) -> bool:
        return name in self._own

    def find(self, name: str | Path) -> Operator:
        """An operator by its name, or by the path of its spec."""
        if Path(name).suffix.lower() in YAML_SUFFIXES:
            return load_spec(Path(name))
        return self.named(str(name))

    def named(self, name: str) -> Operator:
        if name not in self:
            raise UsageError(unknown("operator", name, self))
        return self[name]
