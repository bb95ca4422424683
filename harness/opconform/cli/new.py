"""`opconform new KIND NAME`: the spec NAME.yaml, or the files of templates/KIND in the folder NAME."""

import re
import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from opconform.backend.native import include_dir
from opconform.cli.schema import SCHEMA_FILES
from opconform.errors import UsageError
from opconform.spec import YAML_SUFFIXES
from opconform.spec.catalogue import Catalogue

_TEMPLATES = Path(__file__).with_name("templates")


def main(kind: str, name: str) -> int:
    if not name:
        raise UsageError("the name is empty")
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES), undefined=StrictUndefined, keep_trailing_newline=True
    )
    environment.globals["schemas"] = {kind: path.as_uri() for kind, path in SCHEMA_FILES.items()}
    commands = _spec(environment, Path(name)) if kind == "spec" else _project(environment, kind, Path(name))
    print(*(f"  {command}" for command in commands), sep="\n")
    return 0


def _spec(environment: Environment, path: Path) -> list[str]:
    """Returns the commands to give next."""
    path = (path if path.suffix.lower() in YAML_SUFFIXES else Path(f"{path}.yaml")).expanduser()
    op = re.sub(r"[-. ]", "_", path.stem)
    if not op.isidentifier():
        raise UsageError(f"{op!r} cannot name an operator: use letters, digits and _, and no digit first")
    if op in (shipped := Catalogue()):
        raise UsageError(
            f"{op} is a shipped operator; to replace it, start from a copy of {shipped[op].path}"
        )
    _create(path.parent, {path: environment.get_template("spec.yaml.jinja").render(op=op)})
    print(f"Wrote {path}. Next:")
    file = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    return [f"opconform lint {file}", f"opconform run --specs {file} --op {op}"]


def _project(environment: Environment, kind: str, folder: Path) -> list[str]:
    folder = folder.expanduser()
    environment.globals |= {"name": folder.resolve().name, "include_dir": include_dir()}
    files = {
        folder / template.stem: environment.get_template(f"{kind}/{template.name}").render()
        for template in sorted((_TEMPLATES / kind).glob("*.jinja"))
    }
    _create(folder, files)
    print(f"Wrote {', '.join(path.name for path in files)} in {folder}. Next:")
    commands = environment.get_template(f"{kind}.commands.jinja").render().splitlines()
    return [f"cd {shlex.quote(str(folder))}", *commands]


def _create(folder: Path, files: dict[Path, str]) -> None:
    try:
        if taken := [str(path) for path in files if path.is_symlink() or path.exists()]:
            raise UsageError(f"nothing was written, since it would overwrite {', '.join(taken)}")
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise UsageError(f"cannot write in {folder}: {error.strerror}") from None
