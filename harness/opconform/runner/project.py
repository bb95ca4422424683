"""A project's default options: `[tool.opconform]` in the nearest pyproject.toml that has that table."""

import tomllib
from dataclasses import fields
from json import detect_encoding
from os.path import relpath
from pathlib import Path
from typing import Any

from opconform.errors import UsageError, unknown
from opconform.runner.options import Options

_PATHS, _MAYBE_PATHS = ("profile", "specs", "out"), ("backend", "against")


def with_project_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """Fills in those of the options that are None."""
    defaults = _project_defaults()
    if given.get("backend") and not _is_same(given["backend"], defaults.get("backend", given["backend"])):
        defaults.pop("profile", None)  # it is that of the project's own backend
    return {name: defaults.get(name) if value is None else value for name, value in given.items()}


def _is_same(backend: str, other: str) -> bool:
    return Path(backend.partition(":")[0]).resolve() == Path(other.partition(":")[0]).resolve()


def _project_defaults() -> dict[str, Any]:
    paths = (directory / "pyproject.toml" for directory in (Path.cwd(), *Path.cwd().parents))
    candidates = (_read_defaults(path) for path in paths if path.is_file())
    return next((defaults for defaults in candidates if defaults is not None), {})


def _read_table(path: Path) -> Any:
    """Return `[tool.opconform]`, or None. A file that does not mention opconform need not be valid TOML."""
    content = path.read_bytes()
    encoding = detect_encoding(content)  # from the byte order mark, which decoding then drops
    if "opconform" not in content.decode(encoding, "replace"):
        return None
    return dict(tomllib.loads(content.decode(encoding)).get("tool", {})).get("opconform")


def _read_defaults(path: Path) -> dict[str, Any] | None:
    """Return the validated options in the file at `path`, or None if it has no `[tool.opconform]`."""
    # A key is an option's flag, or its name in Python.
    options = {key: o for o in fields(Options) for key in (o.name, o.metadata["flag"].lstrip("-"))}
    defaults = {}
    try:
        if (table := _read_table(path)) is None:
            return None
        for key, value in dict(table).items():
            if key not in options:
                raise UsageError(unknown("option", key, options))
            _check_type(key, value, options[key])
            defaults[options[key].name] = _from_here(options[key].name, value, path.parent)
        Options.checked(**{"against": "any"} | defaults)
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"{relpath(path)}, [tool.opconform]: {error}") from None
    return defaults


def _check_type(key: str, value: Any, option: Any) -> None:
    kind = option.metadata["type"]
    kinds: Any = {bool: (bool,), int: (int, str), float: (int, float, str)}.get(kind, (str,))
    if option.default == ():
        kinds = (str, list)
    if type(value) not in kinds:
        words = {bool: "true or false", int: "a whole number", float: "a number"}
        raise UsageError(f"{key} takes {words.get(kind, 'text')}, not {value!r}")


def _from_here(name: str, value: Any, project: Path) -> Any:
    """A path counts from the project's folder, wherever in it the command is given."""
    if isinstance(value, list):
        return [_from_here(name, item, project) for item in value]
    if name in _MAYBE_PATHS:
        file, colon, options = value.partition(":")
        is_path = (project / file).is_file() or "/" in file or file.endswith((".py", ".so"))
        return relpath(project / file) + colon + options if is_path else value
    return relpath(project / value) if name in _PATHS else value
