"""From bytes to data. PyYAML does the reading; this keeps it within limits, and out of YAML 1.1's traps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar

import yaml

from opconform.spec import quoting
from opconform.spec.limits import MAX_DEPTH, MAX_VALUES

Slip = tuple[int, str]  # a line, and what is wrong there
_TAG = "tag:yaml.org,2002:"
_MOST_MENDS = 12
_CHARACTERS_PER_VALUE = 32  # a long text counts as many
_TOO_DEEP = f"lists and mappings may be nested {MAX_DEPTH} deep at most"
_USUAL_CAUSES = {
    r"^ *\t": "this line is indented with a tab; YAML takes only spaces",
    r"^[ -]*(\w+:)?\xa0": "this line has a no-break space, as text from a web page may; type a plain one",
    r"^```": "this line is Markdown's fence around the YAML; delete it",
}


class Toggle(str):
    """A bare yes, no, on or off. Only its place can say whether it is a word or a truth value."""

    @property
    def truth(self) -> bool:
        return self.lower() in ("yes", "on")


@dataclass(frozen=True)
class Parsed:
    """Callers share it, and so must not change it."""

    root: yaml.Node | None = None
    data: Any = None
    slips: tuple[Slip, ...] = ()
    is_readable: bool = True


class _Loader(yaml.CSafeLoader):
    """Plain data only: 1e-6 is a number, None is null, 010 is ten, and a date is text."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]
    yaml_constructors: ClassVar[dict[Any, Any]] = {
        tag: make
        for tag, make in yaml.CSafeLoader.yaml_constructors.items()
        if tag is None or tag.removeprefix(_TAG) in ("null", "bool", "float", "str", "seq", "map")
    }

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError, LookupError:
            raise _Refusal(f"cannot read this {node.tag.removeprefix(_TAG)}", node) from None


for _kind, _pattern, _first in (
    ("null", r"~|null|Null|NULL|None|", [*"~nN", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", "tTfF"),
    ("toggle", r"(?i:yes|no|on|off)", "yYnNoO"),
    ("int", r"[-+]?(0x[0-9a-fA-F]+|0b[01]+|[0-9]+(_[0-9]+)*)", "-+0123456789"),
    ("float", r"[-+]?([0-9][0-9_]*(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?", "-+.0123456789"),
    ("float", r"(?i:[-+]?\.inf|\.nan)", "-+."),
    ("merge", r"<<", "<"),
):
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(rf"(?:{_pattern})\Z"), list(_first))
_Loader.add_constructor(_TAG + "toggle", lambda _, node: Toggle(node.value))
_Loader.add_constructor(
    _TAG + "int", lambda _, node: int(str(node.value), 0 if re.match("[-+]?0[xb]", str(node.value)) else 10)
)


class _Refusal(yaml.MarkedYAMLError):
    """Of what is valid YAML."""

    def __init__(self, problem: str, place: Any):
        super().__init__(None, None, problem, place.start_mark)


def text_of(source: bytes) -> str:
    reader: Any = yaml.reader.Reader(source)
    return source.decode(reader.encoding).lstrip("\ufeff")


@lru_cache(maxsize=128)  # many specs extend the same few files
def parse(source: bytes) -> Parsed:
    """Where quotes or a space would mend a line, it says so and reads on as if they were there."""
    slips: list[Slip] = []
    try:
        parsed = _attempt(source)
        while isinstance(parsed, yaml.MarkedYAMLError):
            error, place = parsed, _line_of(parsed)
            lines = [*text_of(source).splitlines(), "", ""]
            for mended in quoting.mends(lines[place], lines) if len(slips) < _MOST_MENDS else ():
                source = "\n".join([*lines[:place], mended, *lines[place + 1 :]]).encode()
                parsed = _attempt(source)
                if isinstance(parsed, Parsed) or _line_of(parsed) > place:
                    slips.append((place + 1, f"YAML cannot read this as it is; write {mended.strip()}"))
                    break
            else:
                return Parsed(slips=(*slips, _slip(error, lines)), is_readable=False)
    except yaml.reader.ReaderError as error:
        line = source.count(b"\n", 0, error.position) + 1
        return Parsed(slips=(*slips, (line, f"{error.reason}; save it as UTF-8 text")), is_readable=False)
    return replace(parsed, slips=(*slips, *parsed.slips))


def _line_of(error: yaml.MarkedYAMLError) -> int:
    """A key with no colon shows only on the line after it."""
    mark = error.context_mark if "simple key" in str(error.context) else error.problem_mark
    return mark.line if mark else 0


def _slip(error: yaml.MarkedYAMLError, lines: list[str]) -> Slip:
    place = _line_of(error)
    if "nesting depth" in str(error.problem):  # libyaml's scanner reads ahead, and meets its own limit first
        return place + 1, _TOO_DEEP
    if not isinstance(error, _Refusal):
        for suspect in (place, max(place - 1, 0)):  # YAML may take a broken line to go on in the next
            for pattern, cause in _USUAL_CAUSES.items():
                if re.search(pattern, lines[suspect]):
                    return suspect + 1, cause
    if not error.context or not error.context_mark:
        return place + 1, str(error.problem)
    return place + 1, f"{error.context} from line {error.context_mark.line + 1}, {error.problem}"


def _attempt(source: bytes) -> Parsed | yaml.MarkedYAMLError:
    loader = _Loader(source)
    try:
        _measure(source)
        root = loader.get_single_node()
        slips = tuple(_tidy(root, (), set()))
        return Parsed(root, root and loader.construct_document(root), slips)
    except yaml.MarkedYAMLError as error:
        return error


def _measure(source: bytes) -> None:
    """From the parser's events alone, since building what is too deep would overflow the stack."""
    anchored: dict[str | None, tuple[int, int]] = {}  # each one's values and depth, once it is closed
    unclosed: list[list[Any]] = [[None, 0, 0]]  # each one's anchor, the count at its start, and its depth
    count = 0
    for event in yaml.parse(source, _Loader):
        anchor, values, depth = getattr(event, "anchor", None), 1, 0
        if (getattr(event, "tag", None) or "").startswith("!"):
            raise _Refusal("YAML takes a leading ! for a tag; in code write `not`, and quote text", event)
        if isinstance(event, yaml.ScalarEvent):
            values += len(event.value) // _CHARACTERS_PER_VALUE
            anchored[anchor] = values, 0
        elif isinstance(event, yaml.AliasEvent):
            if not (measures := anchored.get(anchor)):
                raise _Refusal(f"*{anchor} refers to no anchor that is complete before it", event)
            values, depth = measures
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append([anchor, count, 0])
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start, inner = unclosed.pop()
            values, depth = 0, inner + 1
            anchored[anchor] = count - start, depth
        count += values
        unclosed[-1][2] = max(unclosed[-1][2], depth)
        if len(unclosed) - 1 + depth > MAX_DEPTH:
            raise _Refusal(_TOO_DEEP, event)
        if count > MAX_VALUES:
            raise _Refusal(f"a file may hold {MAX_VALUES:,} values at most, with its aliases expanded", event)


def _tidy(node: yaml.Node | None, key: tuple[str, ...], seen: set[int]) -> Iterator[Slip]:
    """Joins what commas have split, makes each key text, and finds those that are repeated."""
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    if node.flow_style:
        node.value = quoting.rejoined(node)
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield from _tidy(item, (*key, str(index)), seen)
        return
    lines: dict[str, int] = {}
    for name, value in node.value:
        if not isinstance(name, yaml.ScalarNode):
            raise _Refusal("a key must be a name; quote a value that starts with a brace", name)
        if not name.style and re.match(r"\w+:", name.value):
            raise _Refusal(f"{name.value}: YAML needs a space after a key's colon", name)
        if name.tag != _TAG + "merge":
            name.tag, line = _TAG + "str", name.start_mark.line + 1
            if name.value in lines:
                yield (
                    line,
                    f"{'.'.join((*key, name.value))}: this key is repeated from line {lines[name.value]}",
                )
            lines.setdefault(name.value, line)
        yield from _tidy(value, (*key, name.value), seen)
