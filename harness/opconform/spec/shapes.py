"""An input's `shape`: what it is made of, and the sizes that a real shape gives its names."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from opconform.dtypes import Shape
from opconform.spec.expression import Expression

Sizes = dict[str, int | Shape]
_TRIED_IN_TURN = 1024


@dataclass(frozen=True)
class Extent:
    """One item of a shape. An expression that gives a tuple stands for that many axes."""

    size: Expression
    is_group: bool  # written with "..."

    @property
    def name(self) -> str | None:
        return self.size.name

    def __repr__(self) -> str:
        return self.size.source + "..." * self.is_group


Form = tuple[Extent, ...]


def _extent(written: Any) -> Extent:
    written = "_axes..." if written == "..." else written
    if written is None or isinstance(written, float | bool) or (isinstance(written, int) and written < 0):
        raise ValueError(f"{written} is not a size")
    is_group = isinstance(written, str) and written.endswith("...")
    return Extent(Expression(written.removesuffix("...") if is_group else written), is_group)


def _forms(written: Any) -> tuple[Form, ...]:
    """A list of sizes, a list of such lists to choose from, or one expression for the whole shape."""
    if not isinstance(written, list):
        return ((_extent(written),),)
    has_alternatives = bool(written) and all(isinstance(item, list) for item in written)
    return tuple(tuple(map(_extent, form)) for form in (written if has_alternatives else [written]))


Forms = Annotated[
    tuple[Form, ...], PlainValidator(_forms), WithJsonSchema({"type": ["array", "string", "integer"]})
]


def as_axes(size: Any) -> Shape:
    return tuple(map(int, size)) if isinstance(size, tuple | list) else (int(size),)


def pair_up(form: Form, shape: Shape) -> list[tuple[Extent, Any]] | None:
    """Each extent with its part of the shape, or None if the rank does not fit or is ambiguous."""
    groups = [place for place, extent in enumerate(form) if extent.is_group]
    if not groups:
        return list(zip(form, shape, strict=True)) if len(form) == len(shape) else None
    start, stop = groups[0], len(shape) - (len(form) - groups[0] - 1)
    if len(groups) > 1 or stop < start:
        return None
    return list(zip(form, [*shape[:start], shape[start:stop], *shape[stop:]], strict=True))


def _solutions(size: Expression, unknown: str, known: Mapping[str, Any], extent: int) -> Iterator[int]:
    def value_at(candidate: int) -> Any:
        return size({**known, unknown: candidate})

    candidates = range(4 * extent + 64)
    for candidate in candidates[:_TRIED_IN_TURN]:
        with suppress(Exception):  # as from a division by zero; then it is no solution
            if value_at(candidate) == extent:
                yield candidate
    with suppress(Exception):  # a large size is found if it grows with its unknown
        if value_at(candidate := bisect_left(candidates, extent, 1, key=value_at)) == extent:
            yield candidate


def bind(
    shaped: Iterable[tuple[tuple[Form, ...], Shape]], names: Mapping[str, bool], scope: Mapping
) -> Sizes:
    """The sizes among `names` that some real shapes determine. `scope` holds attributes and tensors."""
    pairs = [
        pair for forms, shape in shaped for pair in next(filter(None, (pair_up(f, shape) for f in forms)), [])
    ]
    sizes: Sizes = {}
    missing = set(names)
    for extent, part in sorted(pairs, key=lambda pair: pair[0].name is None):
        unknown = [name for name in extent.size.names if name in missing]
        if len(unknown) != 1 or (not extent.name and (extent.is_group or names[unknown[0]])):
            continue
        found = (
            part if extent.name else next(_solutions(extent.size, unknown[0], {**scope, **sizes}, part), None)
        )
        if found is not None:
            sizes[unknown[0]] = found
            missing.remove(unknown[0])
    return sizes
