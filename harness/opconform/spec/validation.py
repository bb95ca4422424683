"""Holds data to a model. It sets each faulty part aside and goes on, so that all mistakes show at once."""

import re
import reprlib
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import ValidationError

from opconform.errors import nearest
from opconform.spec.document import Key, Line, Mistake, UnknownNameMessage, as_spelt
from opconform.spec.limits import MAX_MISTAKES
from opconform.spec.model import Model

_ROUNDS = 8  # each can uncover what a fault further in had hidden
_OTHER_WORDS = {
    **dict.fromkeys(("name", "operator", "op_name", "ops", "po"), "op"),
    **dict.fromkeys(("description", "doc"), "summary"),
    **dict.fromkeys(("attrs", "params", "parameters"), "attributes"),
    **dict.fromkeys(("ref", "formula"), "reference"),
    **dict.fromkeys(("min", "max", "low", "high", "bounds"), "range"),
    **{"type": "dtype", "values": "choices"},
    **{"tol": "tolerance", "grad": "gradient", "dims": "shape", "options": "choices", "why": "reason"},
}


def meant_key(name: str, model: type[Model]) -> str | None:
    if other := _OTHER_WORDS.get(name.lower()):
        return other if other in model.file_keys() else None
    return nearest(name, model.file_keys())


class Validation[M: Model]:
    """`value` is the model of what is right in the data, or None if too little is."""

    def __init__(self, model: type[M], data: Any, stand_ins: dict[str, Any] | None = None):
        self.value: M | None = None
        self.mistakes: list[Mistake] = []
        self._model, self._data = model, data
        self._edits: list[tuple[Key, str | None]] = []  # each key, with its new name unless it was dropped
        self._dropped: list[Key] = []
        self._lost_words: set[str] = set()
        for _ in range(_ROUNDS):
            try:
                self.value = model.model_validate(self._data)
                return
            except ValidationError as error:
                if not self._mend(error.errors()[: MAX_MISTAKES + 1], stand_ins or {}):
                    return

    def add(self, mistakes: Iterable[Mistake]) -> None:
        """Takes those found in `value`, but for what may only follow from a part that was set aside."""
        for key, cause in mistakes:
            is_consequence = isinstance(cause, UnknownNameMessage) and cause.name in self._lost_words
            written = self._as_written(as_spelt(key, self._data) or key)
            if not self._follows(written) and not is_consequence:
                self.mistakes.append((written, cause))
            if len(self.mistakes) > MAX_MISTAKES:
                return

    def is_lost(self, name: str) -> bool:
        return (name,) in self._dropped

    def _follows(self, key: Key) -> bool:
        return any(dropped[: len(key)] == key for dropped in self._dropped)

    def _as_written(self, key: Key) -> Key:
        for (*parent, old), new in reversed(self._edits):
            if list(key[: len(parent)]) == parent and len(key) > len(parent):
                part, rest = key[len(parent)], key[len(parent) + 1 :]
                if part == new:
                    key = (*parent, old, *rest)
                elif type(part) is int and isinstance(old, int) and part >= old:
                    key = (*parent, part + 1, *rest)
        return key

    def _mend(self, errors: list[Any], stand_ins: dict[str, Any]) -> bool:
        """Whether another round may find more."""
        edits: dict[Key, str | None] = {}
        absent: list[str] = []
        for error in sorted(errors, key=lambda error: error["type"] == "missing"):
            key, last = as_spelt(error["loc"], self._data), (error["loc"] or [""])[-1]
            if error["type"] == "missing":
                if any(new == last and edited[:-1] == key for edited, new in edits.items()):
                    continue
                if not self._follows(self._as_written((*key, last))):
                    self.mistakes.append((self._as_written(key), f"{last!r} is missing"))
                absent += [] if key else [last]
                edits |= {key: None} if key else {}
            elif error["type"] == "extra_forbidden":
                edits[key] = self._unknown_key(key, _model_at(self._model, error["loc"][:-1]))
            elif error["type"] != "too_short" or not any(other[: len(key)] == key for other in edits):
                line = getattr(error.get("ctx", {}).get("error"), "line", None)
                if not key or not self._follows(self._as_written(key)):
                    place = (*self._as_written(key), *([Line(line)] if line else []))
                    self.mistakes.append((place, _cause(error, self._model)))
                edits[key] = None
        if () in edits or len(errors) > MAX_MISTAKES or not stand_ins.keys() >= set(absent):
            return False
        for key in sorted(edits, key=lambda key: [(str(type(part)), part) for part in key], reverse=True):
            self._edit(key, edits[key])
        self._data = self._data | {name: stand_ins[name] for name in absent}
        return True

    def _unknown_key(self, key: Key, model: type[Model]) -> str | None:
        """Returns the key to read it as, if there is one."""
        name, parent = str(key[-1]), _part_at(self._data, key[:-1])
        meant = meant_key(name, model)
        if len(key) > 1 and parent[name] is None and (not meant or " " in name):
            cause, meant = f"unknown key {name!r}; inside {{...}}, quote a value that holds a comma", None
        elif meant:
            cause = f"unknown key {name!r}; did you mean {meant!r}?"
        else:
            cause = f"unknown key {name!r}; choose from {_keys(model)}"
        self.mistakes.append((self._as_written(key), cause))
        return None if meant in parent else meant

    def _edit(self, key: Key, new: str | None) -> None:
        if new is None:
            self._dropped.append(self._as_written(key))
            self._lost_words.update(re.findall(r"\w+", str([key[-1], _part_at(self._data, key)])))
        self._data = _edited(self._data, key, new)
        self._edits.append((key, new))


def _part_at(data: Any, key: Key) -> Any:
    for part in key:
        data = data[part]
    return data


def _edited(data: Any, key: Key, new: str | None) -> Any:
    """A copy, with a part renamed or dropped."""
    copy = data.copy()
    if len(key) > 1:
        copy[key[0]] = _edited(data[key[0]], key[1:], new)
    elif new:
        copy[new] = copy.pop(key[0])
    else:
        del copy[key[0]]
    return copy


def _model_at(kind: Any, key: Key) -> type[Model]:
    for part in key:
        members = get_args(kind)
        kind = members[get_origin(kind) is dict] if members else kind.model_fields[part].annotation
        while get_origin(kind) in (Annotated, Union, UnionType):
            kind = next(member for member in get_args(kind) if member is not NoneType)
    return kind


def _keys(model: type[Model]) -> str:
    return ", ".join(name for name in model.model_fields if name in model.file_keys())


def _cause(error: Any, model: type[Model]) -> str:
    message, given = error["msg"], "nothing" if error["input"] is None else reprlib.repr(error["input"])
    if error["type"] == "model_type":
        return f"expected a mapping, not {given}; its keys may be {_keys(_model_at(model, error['loc']))}"
    if error["type"] == "dict_type":
        return f"expected a mapping by name, not {given}"
    if error["type"] == "too_short":
        return "it needs at least one item"
    if message.startswith("Input should be "):
        return f"expected {message.removeprefix('Input should be ').partition(', unable')[0]}, not {given}"
    return message.removeprefix("Value error, ")
