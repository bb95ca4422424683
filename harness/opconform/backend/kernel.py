"""One function of a backend, and how an operator's arguments fit its signature."""

import inspect
from collections.abc import Callable, Sequence
from inspect import Parameter
from typing import Any

from opconform.errors import nearest
from opconform.spec.operator import Operator

_BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_ANYTHING = inspect.signature(lambda *tensors, **attributes: None)


def expected_signature(operator: Operator, suffix: str = "") -> str:
    return operator.signature.replace("(", f"{suffix}({'dy, ' * ('_grad' in suffix)}", 1)


class Kernel:
    def __init__(self, function: Callable[..., Any], operator: Operator, suffix: str = ""):
        self._function, self._operator, self._suffix = function, operator, suffix
        try:
            self.signature = inspect.signature(function)
        except ValueError:  # some compiled functions have none
            self.signature = _ANYTHING
        parameters = self.signature.parameters
        kinds = {parameter.kind for parameter in parameters.values()}
        self._names = names = ["dy"] * ("_grad" in suffix) + list(operator.inputs)
        has_out = "out" in parameters and "out" not in operator.names
        self.needs_out = has_out and parameters["out"].default is Parameter.empty
        self.takes_out = self.needs_out or (has_out and not operator.into)
        # A native plugin asks the host for its outputs, so it must be told which of them are inputs.
        self.takes_overwritten = "_overwritten" in parameters

        positional = [p for p in parameters.values() if p.kind in _BY_POSITION]
        leading = positional[: [*map(self._is_attribute, positional), True].index(True)]
        place = next((i for i, p in enumerate(leading) if has_out and p.name == "out"), None)
        self._place_of_out = place if self.needs_out else None
        slots = len(leading) if place is None else len(leading) - 1 if self.needs_out else place
        self._slots = len(names) if Parameter.VAR_POSITIONAL in kinds else min(slots, len(names))
        self._tensors_by_name = names[self._slots :]
        self._attributes_by_position = [
            p.name
            for p in positional
            if p.kind is Parameter.POSITIONAL_ONLY and p.name in operator.attributes
        ]
        self._has_default = {name for name, p in parameters.items() if p.default is not Parameter.empty}

        def is_taken(name: str) -> bool:
            by_name = name in parameters and parameters[name].kind in _BY_NAME
            return by_name or name in self._attributes_by_position or Parameter.VAR_KEYWORD in kinds

        optional = {*operator.defaults, *(name for name, entry in operator.inputs.items() if entry.optional)}
        self._untaken = [n for n in (*self._tensors_by_name, *operator.attributes) if not is_taken(n)]
        # These are tested at their defaults only.
        self.lacks = frozenset(optional.intersection(self._untaken))
        tensors = [p.name for p in leading if not (has_out and p.name == "out")][: self._slots]
        self._strangers = [
            name
            for name, p in parameters.items()
            if p.kind in (*_BY_POSITION, *_BY_NAME)
            and name not in (*tensors, *names, *operator.attributes, "out", "_overwritten")
        ]
        self._unless_given = {
            n: value for n, value in operator.defaults.items() if n not in self._has_default
        }
        is_rearranged = (
            self._tensors_by_name or self._attributes_by_position or self._place_of_out is not None
        )
        self._is_plain = not is_rearranged and not self.lacks

    def _is_attribute(self, parameter: Parameter) -> bool:
        """Or is meant as one: `eps=1e-5` must not be handed an optional tensor."""
        name, operator = parameter.name, self._operator
        if name in operator.attributes or name in self._names:
            return name in operator.attributes
        untaken = operator.attributes.keys() - self.signature.parameters.keys()
        return isinstance(parameter.default, int | float | str) and bool(_meant(name, sorted(untaken)))

    def __call__(self, tensors: Sequence[Any], attributes: dict[str, Any], **out: Any) -> Any:
        defaults = self._operator.defaults
        named = self._unless_given | attributes
        if self._is_plain:
            return self._function(*tensors, **named, **out)
        named |= zip(self._tensors_by_name, tensors[self._slots :], strict=True)
        for name in self.lacks:
            default = defaults.get(name)
            value = named.pop(name, default)
            if value is not default and (default is None or value != default):
                raise NotImplementedError(f"it does not take {name}")
        by_position = list(tensors[: self._slots])
        if self._place_of_out is not None and self._place_of_out <= self._slots and "out" in out:
            by_position.insert(self._place_of_out, out.pop("out"))
        by_position += [named.pop(name, defaults.get(name)) for name in self._attributes_by_position]
        return self._function(*by_position, **named, **out)

    @property
    def expected(self) -> str:
        return expected_signature(self._operator, self._suffix)

    @property
    def misfit(self) -> str | None:
        """Why no call can succeed, to judge by the signature."""
        problems = [
            f"it needs {name}, which the operator does not have{self._hint(name)}"
            for name in self._strangers
            if name not in self._has_default
        ]
        problems += [f"it does not take {name}" for name in self._untaken if name not in self.lacks]
        return self._complaint("does not fit", problems)

    @property
    def misspelling(self) -> str | None:
        """A parameter that is never passed, and resembles an attribute that therefore is not tested."""
        problems = [f"{name} is never passed{hint}" for name in self._strangers if (hint := self._hint(name))]
        return self._complaint("is tested only in part", problems)

    def _hint(self, name: str) -> str:
        is_only_candidate = len(self._strangers) == len(self._untaken) == 1
        meant = self._untaken[0] if is_only_candidate else _meant(name, self._untaken)
        return f" (did you mean {meant!r}?)" if meant else ""

    def _complaint(self, verdict: str, problems: list[str]) -> str | None:
        own = f"{self._operator.op}{self._suffix}({', '.join(self._shown_parameters())})"
        return f"{own} {verdict}: {'; '.join(problems)}; expected {self.expected}" if problems else None

    def _shown_parameters(self) -> list[str]:
        bare = (p.replace(annotation=p.empty, default=p.empty) for p in self.signature.parameters.values())
        return [str(parameter) for parameter in bare if parameter.name != "_overwritten"]


def _meant(name: str, candidates: list[str]) -> str | None:
    abbreviated = (c for c in candidates if min(len(c), len(name)) > 2 and c[: len(name)] == name[: len(c)])
    return next(abbreviated, None) or nearest(name, candidates, closeness=0.7)
