"""The Python inside a spec: a size, a bound, a condition or a reference."""

import ast
import builtins
import math
import re
import symtable
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache
from importlib import import_module
from textwrap import indent
from types import CodeType
from typing import Any, Protocol

import numpy as np

from opconform.dtypes import DTYPES, prepare_for
from opconform.errors import nearest, suggestion
from opconform.spec.document import UnknownNameMessage

LIBRARY = {
    "np": np,
    "math": math,
    "prod": math.prod,
    "inf": math.inf,
    "nan": math.nan,
    "bfloat16": None,  # given when code that names it is compiled
    "open_where": lambda mask, result: result,  # only the oracle has allowances to open
    "open_gradient": lambda mask, tensor: tensor,
}
_MODULES = {"np": "numpy", "math": "math", "special": "scipy.special"}
# These need no look at SciPy, which takes longer to import than all the shipped specs do to read.
_USUAL_SPECIAL = re.compile(
    r"(log_)?(expit|softmax|ndtr)|erf(c|inv)?|logit|logsumexp|xlog(1p)?y|(di)?gamma|gammaln"
)
_IN_SCOPE = {*LIBRARY, "special", *vars(builtins)}
_IN_PYTHON = {
    **{"true": "True", "false": "False", "null": "None", "numpy": "np", "scipy": "special for scipy.special"},
    "torch": "NumPy, or put it under `reference: {torch: ...}`",
}
_USUAL_SLIPS = {
    r"[^\s:;] +return\b": "for several lines of code, write | after the key",
    r"&&|\|\|": "write `and` and `or`",
    r"^\.+\w+$|^\w+(\.\.|…)$": "any number of axes is written name...",
}
_MEMBERS = {name for kind in (np.ndarray, np.dtype, list, str, int, float) for name in dir(kind)}


class Scope(Protocol):
    def __contains__(self, name: str, /) -> bool: ...
    def __getitem__(self, name: str, /) -> Any: ...


def _source(written: Any) -> str:
    if isinstance(written, list | tuple):
        return "(" + "".join(f"{_source(item)}, " for item in written) + ")"
    if isinstance(written, dict):
        raise ValueError("expected a value or an expression; quote an expression that holds a colon")
    return written.strip() if isinstance(written, str) else repr(written)


class BadSyntax(ValueError):
    def __init__(self, error: SyntaxError):
        text = (error.text or "").strip()
        advice = next((f"; {way}" for slip, way in _USUAL_SLIPS.items() if re.search(slip, text)), "")
        if text.count("(") != text.count(")"):
            advice = "; inside [...], quote what holds a comma"
        super().__init__(f"{error.msg} in {text!r}{advice}")
        self.line = error.lineno


@lru_cache(maxsize=4096)  # specs share most of their code
def _parse(source: str) -> tuple[list[ast.stmt], dict[type, list[Any]]]:
    """Its statements, the last of which returns, and all its nodes by their kind."""
    try:
        module = ast.parse(source)
    except SyntaxError as error:
        raise BadSyntax(error) from None
    except RecursionError, MemoryError:
        raise ValueError("this code is nested too deeply") from None
    if module.body and isinstance(last := module.body[-1], ast.Expr):
        module.body[-1] = ast.copy_location(ast.Return(last.value), last)
    nodes: dict[type, list[Any]] = {}
    for node in (node for line in module.body for node in ast.walk(line)):
        nodes.setdefault(type(node), []).append(node)
    if not any(ast.Return in map(type, ast.walk(line)) for line in module.body[::-1] if not _is_def(line)):
        raise ValueError(_why_no_value(module.body))
    return module.body, nodes


def _is_def(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef)


def _why_no_value(body: list[ast.stmt]) -> str:
    if body and _is_def(body[-1]):
        return "this defines a function and never calls it; write only its body"
    advice = "; to compare, write ==" if [type(line) for line in body] == [ast.Assign] else ""
    return f"expected an expression, or a block that returns{advice}"


class Expression:
    """An expression, or a block that returns. Calling it looks up only the names that it mentions."""

    def __init__(self, written: Any, **helpers: Any):
        self.source = self.shown = _source(written)
        self.helpers = helpers
        self._compiled: dict[tuple[str, ...], Callable[..., Any]] = {}
        self._body, self._kinds = _parse(self.source)
        self.name = self.source if self.source.isidentifier() else None  # if it is nothing but that
        self.names = tuple(dict.fromkeys(node.id for node in self._nodes(ast.Name)))
        # The oracle has modules of its own for it to import.
        imports = ast.Import in self._kinds or ast.ImportFrom in self._kinds
        self._wanted = (*self.names, "__builtins__") if imports else self.names

    def __repr__(self) -> str:
        return self.shown

    def __call__(self, scope: Scope) -> Any:
        parameters = tuple([name for name in self._wanted if name in scope])
        if not (function := self._compiled.get(parameters)):
            function = self._compiled[parameters] = self._compile(parameters, scope)
        return function(*[scope[name] for name in parameters])

    @cached_property
    def integers(self) -> set[int]:
        """The integers written in it."""
        return {node.value for node in self._nodes(ast.Constant) if type(node.value) is int}

    @cached_property
    def words(self) -> set[str]:
        """The names, attributes and keywords written in it."""
        return set(re.findall(r"\w+", self.source))

    @cached_property
    def conjuncts(self) -> tuple[Expression, ...]:
        """The parts of `a and b`, which a case may be brought to meet one by one."""
        whole = getattr(self._body[0], "value", None) if len(self._body) == 1 else None
        if not isinstance(whole, ast.BoolOp) or not isinstance(whole.op, ast.And):
            return (self,)
        return tuple(part for term in whole.values for part in Expression(ast.unparse(term)).conjuncts)

    def get_members(self, owners: Collection[str]) -> list[tuple[str, str]]:
        """Return each `owner.member` that it reads, for the `owners` that its own code does not assign."""
        assigned = {node.id for node in self._nodes(ast.Name) if isinstance(node.ctx, ast.Store)}
        pairs = ((getattr(node.value, "id", ""), node.attr) for node in self._nodes(ast.Attribute))
        return [(owner, member) for owner, member in pairs if owner in owners and owner not in assigned]

    def undefined(self, known: Collection[str]) -> list[str]:
        """The names that it reads and that neither `known`, the library nor its own code defines."""
        strangers = [n for n in self.names if n not in known and n not in _IN_SCOPE and n not in self.helpers]
        if not strangers or self.name:
            return strangers
        header = f"def expression({', '.join(name for name in self.names if name in known)}):\n"
        try:
            tables = [symtable.symtable(header + indent(self.source, " "), "<spec>", "exec")]
        except SyntaxError, RecursionError:  # `mistakes` says what is wrong
            return []
        for table in tables:
            tables.extend(table.get_children())
        read = {s.get_name() for table in tables[1:] for s in table.get_symbols() if s.is_global()}
        return [name for name in strangers if name in read]

    def mistakes(self, known: Collection[str]) -> Iterator[tuple[int, str]]:
        """Each with its line."""
        for name in self.undefined(known):
            line = min(node.lineno for node in self._nodes(ast.Name) if node.id == name)
            yield line, UnknownNameMessage(f"undefined name {name!r}{_advice(name, known)}", name)
        for node in self._nodes(ast.Attribute):
            if members := self._members_without(node.attr, owner := getattr(node.value, "id", ""), known):
                yield node.lineno, f"{owner} has no {node.attr!r}{suggestion(node.attr, members)}"
        try:
            if len(self._body) > 1:  # a statement may be out of place, as `import *` is in a function
                self._code(())
        except SyntaxError as error:
            yield error.lineno or 1, error.msg

    def _members_without(self, member: str, owner: str, known: Collection[str]) -> Collection[str]:
        """What a module, or a name in the spec, has, if it surely lacks this."""
        if owner in known:
            if member in _MEMBERS or "torch" in known or not nearest(member, _MEMBERS, 0.75):
                return ()
            is_assigned = any(n.id == owner and isinstance(n.ctx, ast.Store) for n in self._nodes(ast.Name))
            return () if is_assigned else _MEMBERS
        if owner not in _MODULES or (owner == "special" and _USUAL_SPECIAL.fullmatch(member)):
            return ()
        return () if hasattr(module := import_module(_MODULES[owner]), member) else dir(module)

    def _nodes(self, kind: type) -> list[Any]:
        return self._kinds.get(kind, [])

    def _compile(self, parameters: tuple[str, ...], scope: Scope) -> Callable[..., Any]:
        namespace = {**LIBRARY, **self.helpers, "__source__": self.source}
        if "__builtins__" in parameters:
            namespace["__builtins__"] = scope["__builtins__"]
        prepare_for(self.source)
        if "bfloat16" in self.names:
            namespace["bfloat16"] = DTYPES["bfloat16"]
        if "special" in self.names:  # slow to import, so only on demand
            namespace["special"] = import_module("scipy.special")
        exec(self._code(parameters), namespace)
        return namespace["expression"]

    def _code(self, parameters: tuple[str, ...]) -> CodeType:
        module: Any = ast.parse(f"def expression({', '.join(parameters)}): pass")
        module.body[0].body = self._body
        return compile(module, "<spec>", "exec")


def _advice(name: str, known: Collection[str]) -> str:
    if name in _IN_PYTHON:
        return f"; in code, write {_IN_PYTHON[name]}"
    if len(name) > 2 and name in dir(np) and not nearest(name, known, 0.8):
        return f"; did you mean np.{name}?"
    return suggestion(name, [*known, *LIBRARY, "special"])
