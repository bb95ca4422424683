"""A reference that lies outside its spec: a function in a Python file, or code for PyTorch."""

import ast
import inspect
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from opconform.errors import describe, suggestion
from opconform.spec.expression import Expression
from opconform.spec.fields import SCALAR
from opconform.spec.files import function_in, run_file
from opconform.spec.torch_reference import TorchReference

_FILE_FUNCTION = re.compile(r"([^\n:]+\.py):(\w+)")
_TORCH = {
    "type": "object",
    "properties": {"torch": {"type": "string", "description": "file.py:function, or code with `torch`."}},
    "required": ["torch"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class InFile:
    """Stands for an Expression until the loader knows the file's folder, and the names to pass."""

    file: str
    name: str

    def call(self, folder: Path, inputs: Collection[str], attributes: Collection[str]) -> Expression:
        """It is called as a backend's function is."""
        function = self._function(folder)
        arguments = ", ".join([*inputs, *(f"{name}={name}" for name in attributes)])
        try:
            inspect.signature(function).bind(*inputs, **dict.fromkeys(attributes))
        except TypeError as error:
            raise ValueError(f"cannot call {self.name}({arguments}): {error}") from None
        except ValueError:  # written in C, with no signature to see
            pass
        # The oracle has a `_function` of its own, which loads the file anew with the oracle's NumPy.
        source = f"_function(_path, {self.name!r})({arguments})"
        call = Expression(source, _function=function_in, _path=folder / self.file)
        call.shown = f"{self.file}:{self.name}"
        return call

    def _function(self, folder: Path) -> Callable[..., Any]:
        try:
            namespace = run_file(folder / self.file)
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot load {self.file}: {describe(error)}") from None
        if not callable(namespace.get(self.name)):
            raise self._absent(namespace)
        return namespace[self.name]

    def for_torch(self, folder: Path) -> TorchReference:
        """The file is read but not run, since importing torch takes seconds."""
        try:
            tree = ast.parse((folder / self.file).read_bytes())
        except (OSError, SyntaxError, ValueError) as error:
            raise ValueError(f"cannot load {self.file}: {describe(error)}") from None
        names = {
            getattr(node, field, None) or "" for node in ast.walk(tree) for field in ("name", "asname", "id")
        }
        if not names & {self.name, "*"}:
            raise self._absent(names)
        return TorchReference(folder / self.file, self.name)

    def _absent(self, names: Collection[str]) -> ValueError:
        return ValueError(f"{self.file} has no function {self.name!r}{suggestion(self.name, names)}")


@dataclass(frozen=True)
class ForTorch:
    written: InFile | Expression

    def found(self, folder: Path) -> TorchReference:
        written = self.written
        return written.for_torch(folder) if isinstance(written, InFile) else TorchReference(code=written)


def _code_or_file(written: Any) -> InFile | Expression:
    named = isinstance(written, str) and _FILE_FUNCTION.fullmatch(written.strip())
    if not named and isinstance(written, str) and re.fullmatch(r"[\w./-]+\.py", written.strip()):
        raise ValueError(f"name the function too: {written.strip()}:FUNCTION")
    return InFile(*named.groups()) if named else Expression(written)


def _reference(written: Any) -> InFile | ForTorch | Expression:
    if not isinstance(written, dict):
        return _code_or_file(written)
    if list(written) != ["torch"] or not isinstance(written["torch"], str):
        advice = "".join(suggestion(name, ["torch"]) for name in written if name != "torch")
        raise ValueError(f"expected NumPy code, or {{torch: CODE}} with quotes if it holds a comma{advice}")
    return ForTorch(_code_or_file(written["torch"]))


Reference = Annotated[Expression, PlainValidator(_reference), WithJsonSchema({"anyOf": [SCALAR, _TORCH]})]
GradientReference = Annotated[Expression, PlainValidator(_code_or_file), WithJsonSchema(SCALAR)]
