"""The kinds of value that specs and profiles share, each with the spellings that it accepts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from opconform import dtypes
from opconform.spec.document import listed
from opconform.spec.expression import LIBRARY, Expression
from opconform.spec.model import Model, Schema, Spelt, key

T = TypeVar("T")
SCALAR: Schema = {"type": ["string", "number", "boolean"]}
_ENDS: Schema = {"type": "array", "items": SCALAR, "minItems": 2}
_ALL = "*"  # in place of a dtype, where one value is given for all


def literal(written: Any) -> Any:
    """An attribute's value as Python has it. YAML reads `inf`, `(1, 1)` and `1 / 6` as text."""
    if isinstance(written, list):
        return tuple(map(literal, written))
    if isinstance(written, dict):
        raise ValueError("expected a number, a word or a list, not a mapping")
    if type(written) is not str or (written.isidentifier() and written not in ("inf", "nan", "None")):
        return written
    with suppress(Exception):  # then it is text
        expression = Expression(written)
        value = expression({}) if LIBRARY.keys() >= set(expression.names) else written
        if value is None or isinstance(value, int | float | tuple | list):
            return literal(value) if isinstance(value, list) else value
    if written.startswith("("):
        raise ValueError(f"cannot read {written!r}; write a tuple as a list, like [1, 1]")
    return written


@dataclass(frozen=True)
class Bounds:
    """Both ends are included."""

    low: Expression
    high: Expression


def _range(written: Any) -> Bounds:
    if not isinstance(written, list) or len(written) != 2:
        raise ValueError("expected [low, high]; quote an end that holds a comma")
    if None in written:
        raise ValueError("for an end with no bound, write inf or -inf")
    return Bounds(Expression(written[0]), Expression(written[1]))


def _count(written: Any) -> Bounds:
    return _range(written if isinstance(written, list) else [written, written])


def _dtype(written: Any) -> Expression:
    if not isinstance(written, str):
        raise ValueError("expected a dtype's name, or an expression that gives a dtype")
    if written.lower() in dtypes.GROUPS.keys() - dtypes.DTYPES.keys():
        raise ValueError(f"{written} is a group; name its dtypes: {', '.join(dtypes.expand([written]))}")
    if written.isidentifier() and "dtype" not in written:
        return Expression(f"np.dtype({dtypes.canonical(written)!r})")
    return Expression(written)


def _known_dtype(name: str) -> str:
    dtypes.expand([] if name == _ALL else [name])
    return name


def _spread[T](given: dict[str, T]) -> dict[str, T]:
    """A dtype overrides its group."""
    found: dict[str, T] = {}
    spelt: dict[tuple[str, ...], str] = {}
    for name in sorted(given, key=lambda name: (name != _ALL, name.lower() not in dtypes.GROUPS)):
        members = tuple(dtypes.DTYPES) if name == _ALL else dtypes.expand([name])
        if spelt.setdefault(members, name) != name:
            raise ValueError(f"{spelt[members]} and {name} are the same dtype")
        found |= dict.fromkeys(members, given[name])
    return found


def _or_one(is_one_value: Callable[[Any], bool]) -> BeforeValidator:
    return BeforeValidator(lambda written: {_ALL: written} if is_one_value(written) else written)


class Tolerance(Model):
    """A declared tolerance. With no field set, the result must be correctly rounded."""

    ulp: float = key("Units in the last place.", 0, ge=0, allow_inf_nan=False)
    rtol: float = key("A share of the true value.", 0, ge=0, allow_inf_nan=False)
    atol: float = key("An absolute error, added to that share.", 0, ge=0, allow_inf_nan=False)

    @classmethod
    def spelt_out(cls, written: Any) -> Any:
        if isinstance(written, dict | Tolerance):
            return written
        if str(written).lower() != "exact":
            raise ValueError("expected exact, {ulp: N} or {rtol: R, atol: A}")
        return {}


def _is_one_tolerance(written: Any) -> bool:
    if not isinstance(written, dict) or written.keys() & Tolerance.file_keys():
        return True
    with suppress(ValueError):
        return not dtypes.expand(written)
    return all(isinstance(value, int | float) for value in written.values())


def _by_dtype(schema: Schema) -> Schema:
    one = schema["additionalProperties"]
    return {"anyOf": [one, {"type": "object", "propertyNames": _DTYPE, "additionalProperties": one}]}


# The names are there for completion. The pattern lets other spellings through: FP32, bf16, double.
_DTYPE: Schema = {
    "anyOf": [
        {"enum": list(dict.fromkeys([*dtypes.GROUPS, *dtypes.DTYPES]))},
        {
            "type": "string",
            "pattern": r"^([A-Z]|(f|fp|bf|i|u|c|e|float)\d|c?(half|single|double|float|long)$|boolean$)",
        },
    ]
}

Many = Annotated[
    tuple[T, ...], BeforeValidator(listed), Spelt(lambda schema: {"anyOf": [schema, schema["items"]]})
]
Code = Annotated[Expression, PlainValidator(lambda written: Expression(written)), WithJsonSchema(SCALAR)]
Value = Annotated[Any, BeforeValidator(literal)]
Range = Annotated[Bounds, PlainValidator(_range), WithJsonSchema(_ENDS)]
Count = Annotated[Bounds, PlainValidator(_count), WithJsonSchema({"anyOf": [_ENDS, SCALAR]})]
DtypeCode = Annotated[
    Expression, PlainValidator(_dtype), WithJsonSchema({"anyOf": [_DTYPE, {"type": "string"}]})
]
DtypeName = Annotated[str, AfterValidator(dtypes.canonical), WithJsonSchema(_DTYPE)]
DtypeNames = Annotated[
    Many[Annotated[str, AfterValidator(lambda name: dtypes.expand([name]) and name), WithJsonSchema(_DTYPE)]],
    AfterValidator(dtypes.expand),
]
_DtypeKey = Annotated[str, AfterValidator(_known_dtype)]
_OneTolerance = Annotated[Tolerance, Spelt(lambda schema: {"anyOf": [{"enum": ["exact"]}, schema]})]
Ranges = Annotated[
    dict[_DtypeKey, Range],
    _or_one(lambda written: not isinstance(written, dict)),
    AfterValidator(_spread),
    Spelt(_by_dtype),
]
Tolerances = Annotated[
    dict[_DtypeKey, _OneTolerance], _or_one(_is_one_tolerance), AfterValidator(_spread), Spelt(_by_dtype)
]
