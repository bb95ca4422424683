"""From `--backend NAME:OPTIONS` to the namespace that holds its functions."""

import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable
from configparser import ConfigParser
from dataclasses import dataclass
from importlib import import_module, util
from pathlib import Path
from typing import Any

from opconform.backend.neighbours import import_file
from opconform.errors import BackendError, UsageError, describe, suggestion, unknown
from opconform.spec import YAML_SUFFIXES

_BUILT_IN = "opconform_backends"
_ENTRY_POINTS = "opconform.backends"
_LIBRARY_SUFFIXES = {".so", ".dylib"}


@dataclass(frozen=True)
class Loaded:
    module: Any
    namespace: Any  # what `configure` returned, or else the module
    profile_path: Path | None
    is_file: bool


def load(text: str, only_hooks: bool = False) -> Loaded:
    """With `only_hooks`, a module's `hooks` stands in for its `configure`, and spares building operators."""
    name, _, rest = (text, "", "") if Path(text).is_file() else text.partition(":")
    options = {
        key.strip(): value or "true" for key, _, value in (o.partition("=") for o in rest.split(",") if o)
    }
    path = Path(name).expanduser()
    try:
        if path.suffix == ".py" or _LIBRARY_SUFFIXES & set(path.suffixes):
            return _load_file(path, options, only_hooks)
        module = _load_module(name)
        return Loaded(
            module, _configure(module, name, options, only_hooks), _profile_of(module), is_file=False
        )
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        raise BackendError(f"backend {name} failed to load: {describe(error)}{_place(error)}") from None


def _place(error: BaseException) -> str:
    own = ("<", str(Path(__file__).parent) + "/")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(own)]
    is_placed = frames and not isinstance(error, SyntaxError)  # whose text has the place already
    return f" ({frames[-1].filename}, line {frames[-1].lineno})" if is_placed else ""


def _load_file(path: Path, options: dict[str, str], only_hooks: bool) -> Loaded:
    if not path.is_file():
        siblings = [str(sibling) for sibling in path.parent.glob(f"*{path.suffix}")]
        raise BackendError(f"backend {path}: no such file{suggestion(str(path), siblings)}")
    profile = _profile_beside(path)  # first, since loading may change the working folder
    if path.suffix != ".py":
        from opconform.backend.native import load_plugin

        plugin = load_plugin(path.absolute(), **options)
        return Loaded(plugin, plugin, profile, is_file=True)
    module = import_file(path.absolute())
    namespace = _configure(module, str(path), options, only_hooks)
    return Loaded(module, namespace, profile, is_file=True)


def _load_module(name: str) -> Any:
    package = import_module(_BUILT_IN)
    modules = [module.name for module in pkgutil.iter_modules(package.__path__)]
    built_in = [module for module in modules if not module.startswith("_")]
    if name in built_in:
        return import_module(f"{_BUILT_IN}.{name}")
    from importlib.metadata import entry_points

    installed = entry_points(group=_ENTRY_POINTS)
    if name in installed.names:
        return installed[name].load()
    sys.path.append(str(Path.cwd()))
    if all(part.isidentifier() for part in name.split(".")) and util.find_spec(name.partition(".")[0]):
        return import_module(name)
    raise BackendError(
        unknown("backend", name, [*built_in, *installed.names]) + " (or give a .py file's path)"
    )


def _profile_of(module: Any) -> Path | None:
    file = getattr(module, "__file__", None)
    return _profile_beside(Path(file).parent if hasattr(module, "__path__") else Path(file)) if file else None


def _profile_beside(path: Path) -> Path | None:
    candidates = (path.with_name(f"{path.stem}.profile{suffix}") for suffix in YAML_SUFFIXES)
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def _configure(module: Any, name: str, options: dict[str, str], only_hooks: bool) -> Any:
    hooks = getattr(module, "hooks", None) if only_hooks else None
    configure: Callable[..., Any] | None = hooks if callable(hooks) else getattr(module, "configure", None)
    parameters = inspect.signature(configure).parameters if configure else {}
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    typed: dict[str, Any] = dict(options)
    for key, text in options.items():
        if key not in parameters and not takes_any:
            problem = (
                unknown("option", key, parameters) if parameters else f"it takes no options, but got {key}"
            )
            raise BackendError(f"backend {name}: {problem}")
        default = getattr(parameters.get(key), "default", None)
        if isinstance(default, bool):
            if text.lower() not in ConfigParser.BOOLEAN_STATES:
                raise BackendError(f"backend {name}: {key} is true or false, not {text!r}")
            typed[key] = ConfigParser.BOOLEAN_STATES[text.lower()]
        elif isinstance(default, int | float):
            try:
                typed[key] = type(default)(text)
            except ValueError:
                raise BackendError(
                    f"backend {name}: {key} is a number like {default}, not {text!r}"
                ) from None
    namespace = configure(**typed) if configure else None
    return module if namespace is None else namespace
