"""Python that was written into YAML without the quotes that it needs."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import yaml

_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_STRUCTURE = re.compile(rf"""[\s\[\]{{}},]+|[-:]\s|#.*|{_QUOTED}|&\S+|[\w<][^\s\[\]{{}},]*:(?=\s|$)""")
_GLOB_KEY = re.compile(r"[*?][\w*?]*(?=:(\s|$))")
_ENTRY = re.compile(r"""(\s*(?:- +)?[\w"'*]+: +|\s*- +)([^\s\[{].*?)(\s+#.*)?""")
_CRAMPED_KEY = re.compile(r"(^[ -]*\w+:|[{,] *\w\w+:|[{,] *\w:(?=[\[{]))(?=\S)")
_LONGEST_LINE = 2000


def mends(line: str, lines: list[str]) -> Iterator[str]:
    """Ways to write a line that YAML refuses: with spaces after its keys, or with items or all quoted."""
    if len(line) > _LONGEST_LINE:
        return
    if (spaced := _CRAMPED_KEY.sub(r"\1 ", line)) != line:
        yield (line := spaced)
    if (mended := _with_items_quoted(line, "\n".join(lines))) != line:
        yield mended
    entry = _ENTRY.fullmatch(line)
    if entry and not re.match(r"[!&\"']|[|>][-+]?$|\w+:(\s+[\[{]|$)", entry[2]):
        yield entry[1] + _quoted(entry[2]) + (entry[3] or "")


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text and "'" not in text else json.dumps(text, ensure_ascii=False)


def _with_items_quoted(line: str, whole: str) -> str:
    mended, start = "", 0
    while start < len(line):
        if found := _STRUCTURE.match(line, start):
            part = written = found[0]
        elif found := _GLOB_KEY.match(line, start):
            part, written = _quoted(found[0]), found[0]
        else:
            part = written = _item(line[start:])
            is_no_alias = written.startswith("*") and f"&{written[1:]}" not in whole
            if is_no_alias or re.search(r"""[\[{]|,\s*["'*]|^\?""", written):
                part = _quoted(written)
        mended, start = mended + part, start + len(written)
    return mended


def _item(text: str) -> str:
    """Up to the comma, bracket or comment that ends it, as Python would see them."""
    depth = 0
    for mark in re.finditer(r"[()\[\]{},]|\s#", text):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] in ")]}" and depth:
            depth -= 1
        elif not depth and mark[0] != ")":
            return text[: mark.start()].rstrip()
    return text.rstrip()


def rejoined(collection: yaml.CollectionNode) -> list[Any]:
    """The entries in [...] or {...}, with each `min(m, n)` that YAML has split at its commas made whole."""
    entries, is_mapping = list(collection.value), isinstance(collection, yaml.MappingNode)
    place = 0
    while place < len(entries):
        first = entries[place][1] if is_mapping else entries[place]
        if _is_bare(first) and _unclosed(first.value) > 0:
            pieces = [first.value, *_continuations(entries[place + 1 : place + 64], is_mapping)]
            depths = list(accumulate(map(_unclosed, pieces)))
            if 0 in depths:
                count = depths.index(0) + 1
                first.value = ", ".join(pieces[:count])
                del entries[place + 1 : place + count]
        place += 1
    return entries


def _continuations(entries: list[Any], is_mapping: bool) -> Iterator[str]:
    """In a mapping, they come as keys with no value."""
    for entry in entries:
        piece, rest = (entry[0], entry[1].value) if is_mapping else (entry, "")
        if not _is_bare(piece) or rest != "":
            return
        yield piece.value


def _is_bare(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _unclosed(text: str) -> int:
    return text.count("(") - text.count(")")
