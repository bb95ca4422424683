"""A YAML file that knows its lines, so that a mistake in a spec or profile can be pointed at."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import yaml

from opconform.errors import SpecError
from opconform.spec.limits import MAX_BYTES, MAX_MISTAKES
from opconform.spec.parsing import parse

Key = tuple[str | int, ...]
Mistake = tuple[Key, str]
ADDED_UP = ("require", "properties")  # a spec's own come after those of the files that it extends
_LONGEST_MESSAGE = 600


class Line(int):
    """As the last part of a key: a line of a block of code, from 1."""


class UnknownNameMessage(str):
    """The message of a mistake that refers to something undefined, with that `name` as a field."""

    name: str

    def __new__(cls, message: str, name: str) -> Self:
        instance = super().__new__(cls, message)
        instance.name = name
        return instance


def listed(written: Any) -> Any:
    """One item may stand where a list is usual."""
    return () if written is None else written if isinstance(written, list | tuple) else [written]


def as_spelt(key: Key, data: Any) -> Key:
    """Those parts of a key that the data has, since a file may leave levels out. A name finds its item."""
    found: list[str | int] = []
    for part in key:
        if isinstance(part, Line):
            return (*found, part)
        if isinstance(data, list) and isinstance(part, str) and part in data:
            part = data.index(part)
        is_index = isinstance(data, list) and isinstance(part, int) and part < len(data)
        if is_index or (isinstance(data, dict) and part in data):
            found.append(part)
            data = data[part]
    return tuple(found)


class Place(NamedTuple):
    path: Path
    line: int
    key: Key

    def saying(self, text: str) -> str:
        key = ".".join(map(str, self.key))
        whole = f"{key}: {text}" if key else text
        clipped = whole if len(whole) <= _LONGEST_MESSAGE else whole[:_LONGEST_MESSAGE] + "…"
        visible = "".join(c if c.isprintable() else repr(c)[1:-1] for c in clipped)
        return f"{self.path}:{self.line}: {visible}"


@dataclass(frozen=True)
class Document:
    path: Path
    source: bytes
    data: Any
    bases: tuple[Document, ...] = ()  # all the files under it, the one that overrides most last

    @classmethod
    def read(cls, path: Path) -> Document:
        """Mistakes that leave it readable wait for `check`, so that they are shown with the others."""
        try:
            with path.open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise SpecError(f"{path}: {error.strerror}") from None
        if len(source) > MAX_BYTES:
            raise SpecError(f"{path}:1: a spec or profile may be {MAX_BYTES >> 20} MiB at most")
        parsed = parse(source)
        document = cls(path, source, parsed.data)
        if not parsed.is_readable:
            raise document.error([])
        return document

    @property
    def has_slips(self) -> bool:
        """Mistakes in its YAML."""
        return any(self._slips())

    def check(self, mistakes: Iterable[Mistake]) -> None:
        if str(error := self.error(mistakes)):
            raise error

    def error(self, mistakes: Iterable[Mistake]) -> SpecError:
        found = [*self._slips(), *((self.locate(key), cause) for key, cause in mistakes)]
        found.sort(key=lambda mistake: mistake[0][:2])
        lines = list(dict.fromkeys(place.saying(cause) for place, cause in found))
        more = [f"{self.path}: and more"] if len(lines) > MAX_MISTAKES else []
        return SpecError("\n".join(lines[:MAX_MISTAKES] + more))

    def _slips(self) -> Iterator[tuple[Place, str]]:
        for file in (*self.bases, self):
            yield from ((Place(file.path, line, ()), cause) for line, cause in parse(file.source).slips)

    def locate(self, key: Key) -> Place:
        files = [self, *reversed(self.bases)]
        if self.bases and len(key) > 1 and key[0] in ADDED_UP and type(key[1]) is int:
            items = [(file, index) for file in files[::-1] for index in range(file._count(key[0]))]
            for file, index in items[key[1] :]:
                return file._place((key[0], index, *key[2:]))
        place = max((file._place(key) for file in files), key=lambda place: len(place.key))
        return place if place.key else place._replace(key=key)

    def _count(self, name: str | int) -> int:
        return len(listed(parse(self.source).data.get(name)))

    def _place(self, key: Key) -> Place:
        parsed = parse(self.source)
        node: Any = parsed.root
        found, line = as_spelt(key, parsed.data), node.start_mark.line + 1 if node else 1
        for part in found:
            if isinstance(part, Line):
                return Place(self.path, line + part * (getattr(node, "style", None) == "|"), found[:-1])
            if isinstance(node, yaml.MappingNode):
                marked, node = next(pair for pair in reversed(node.value) if pair[0].value == part)
            else:
                marked = node = node.value[part]
            line = marked.start_mark.line + 1
        return Place(self.path, line, found)
