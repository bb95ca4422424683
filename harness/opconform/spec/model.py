"""What the parts of specs and profiles have in common."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic_core.core_schema import no_info_plain_validator_function

from opconform.errors import unknown

Schema = dict[str, Any]


def key(description: str, default: Any = ..., **limits: Any) -> Any:
    """A field that files may set. Editors show the description."""
    if callable(default):
        return Field(default_factory=default, description=description, **limits)
    return Field(default, description=description, **limits)


class Model(BaseModel):
    """A part of a spec or profile."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        arbitrary_types_allowed=True,
        defer_build=True,
        coerce_numbers_to_str=True,
    )
    takes_null: ClassVar[tuple[str, ...]] = ()  # for any other key, null is the same as leaving it out

    @classmethod
    @cache
    def file_keys(cls) -> frozenset[str]:
        return frozenset(name for name, field in cls.model_fields.items() if field.description)

    @classmethod
    def spelt_out(cls, written: Any) -> Any:
        """A mapping, from a shorter way to write this part."""
        return written

    @model_validator(mode="before")
    @classmethod
    def _as_mapping(cls, written: Any) -> Any:
        if not isinstance(written := cls.spelt_out(written), dict):
            return written
        return {
            name: value
            for name, value in written.items()
            if value is not None or name in cls.takes_null or name not in cls.file_keys()
        }


@dataclass(frozen=True)
class Spelt:
    """Beside a validator that takes looser spellings: the same, for the JSON Schema."""

    loosen: Callable[[Schema], Schema]

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> Schema:
        return self.loosen(handler(core))


def one_of(kind: str, known: Collection[str]) -> Any:
    """Annotates a word from a list, in capitals or not."""

    def check(written: Any) -> str:
        if (word := str(written).lower()) not in known:
            raise ValueError(unknown(kind, str(written), known))
        return word

    words = {"anyOf": [{"enum": list(known)}, {"type": "string", "pattern": "^[A-Z]"}]}
    return GetPydanticSchema(lambda *_: no_info_plain_validator_function(check), lambda *_: dict(words))
