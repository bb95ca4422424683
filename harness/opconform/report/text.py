"""Text from a backend or a spec, made safe to show."""

from collections.abc import Iterable


def printable(text: str) -> str:
    """Spells out what a terminal would obey, or XML and UTF-8 would refuse, as Python escapes."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text.replace("\r\n", "\n")
    )


def one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Iterable[str], limit: int = 6) -> str:
    """The first few distinct names, and how many are left."""
    distinct = list(dict.fromkeys(names))
    rest = f" and {len(distinct) - limit:,} more" if len(distinct) > limit else ""
    return ", ".join(distinct[:limit]) + rest
