"""The errors that a user can mend. Each door shows them as one message, with exit status 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(ValueError):
    """Bad input: an option, a name or a file."""


class SpecError(UsageError):
    """A spec or profile is wrong."""


class BackendError(UsageError):
    """A backend will not load."""


def nearest(name: str, known: Iterable[str], closeness: float = 0.6) -> str | None:
    return next(iter(get_close_matches(name.lower(), list(known), n=1, cutoff=closeness)), None)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt name, or nothing if no name is near."""
    return f"; did you mean {meant!r}?" if (meant := nearest(name, known)) else ""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    listing = f"; choose from {', '.join(names)}" if 0 < len(names) <= 20 else ""
    return f"unknown {kind} {name!r}{suggestion(name, names) or listing}"


def describe(error: BaseException) -> str:
    """An exception from a user's code, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
