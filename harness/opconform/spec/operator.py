"""An operator, as its spec declares it."""

from functools import cached_property
from keyword import iskeyword
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn, get_args

from pydantic import AfterValidator, BeforeValidator, PlainValidator, model_validator
from pydantic.json_schema import SkipJsonSchema

from opconform import dtypes
from opconform.spec.document import listed
from opconform.spec.example import Example, Invalid
from opconform.spec.fields import Code, Count, DtypeCode, DtypeNames, Many, Range, Ranges, Tolerances, Value
from opconform.spec.model import Model, Schema, Spelt, key, one_of
from opconform.spec.parsing import Toggle
from opconform.spec.references import GradientReference, Reference
from opconform.spec.shapes import Forms
from opconform.spec.torch_reference import TorchReference

Matrix = Literal["general", "full_rank", "hermitian", "positive_definite"]
_WAYS = {"range", "choices", "axis_of", "dtypes"}
_NAMES: list[Schema] = [{"type": "array", "items": {"type": "string"}}, {"type": "string"}]


def _identifier(name: str) -> str:
    if not name.isidentifier():
        raise ValueError(f"{name!r} cannot be a name in Python; use letters, digits and _")
    return name


def _variable(name: str) -> str:
    if iskeyword(name):
        raise ValueError(f"{name!r} is a keyword in Python; call it {name}_")
    return _identifier(name)


def _named(written: Any) -> Any:
    """A name with nothing to declare may stand alone."""
    if isinstance(written, dict):
        return {name: {} if entry is None else entry for name, entry in written.items()}
    if not all(isinstance(name, str) for name in listed(written)):
        raise ValueError("expected names, or a mapping by name with no - before its keys")
    if len(named := {name: {} for name in listed(written)}) < len(listed(written)):  # type: ignore[var-annotated]
        raise ValueError("a name is repeated")
    return named


def _or_names(schema: Schema) -> Schema:
    entry = {"anyOf": [schema["additionalProperties"], {"type": "null"}]}
    return {"anyOf": [schema | {"additionalProperties": entry}, *_NAMES]}


def _not_a_key(_: Any) -> NoReturn:
    raise ValueError("unknown key")


Name = Annotated[str, AfterValidator(_variable)]
Named, OrNames, Internal = BeforeValidator(_named), Spelt(_or_names), PlainValidator(_not_a_key)


class Input(Model):
    """A tensor that the operator takes."""

    shape: Forms = key(
        "Sizes: a new name is drawn, and `name...` is any number of axes. A list of such lists offers "
        "alternatives. Left out: any shape, and all such inputs broadcast together.",
        (),
    )
    broadcast: bool = key("The leading group of axes, or else every axis, may be 1 or missing.", False)
    range: Ranges = key("[low, high], for all dtypes or by dtype. Left out: all, NaN and inf too.", dict)
    dtype: Many[DtypeCode] = key("When it is not the one under test. A list offers alternatives.", ())
    optional: bool = key("It may be None.", False)
    count: Count | None = key("It is a list of this many tensors: a number, or [low, high].", None)
    ragged: Code | None = key("An axis along which each tensor has a size of its own.", None)
    matrix: Annotated[Matrix, one_of("kind of matrix", get_args(Matrix))] | None = key(
        "It is a stack of finite matrices of this kind.", None
    )
    value: Code | None = key("Builds it from its own draw and other names, before it is rounded.", None)


class Draw(Model):
    """One way to draw an attribute."""

    range: Range | None = key("[low, high]; integers if both ends are.", None)
    # The loader makes it one Expression, once it knows which words are names.
    choices: Any = key("A list, or an expression that gives one.", None)
    axis_of: str | None = key("An axis of this input, negative or not.", None)
    dtypes: DtypeNames = key("A NumPy dtype among these.", ())
    length: Count | None = key("Makes it a tuple of this length: a number, or [low, high].", None)
    value: Code | None = key("An expression, which may use the attribute's own draw.", None)

    @classmethod
    def spelt_out(cls, written: Any) -> Any:
        is_none = (
            isinstance(written, dict) and written.get("value", "") is None and not _WAYS & written.keys()
        )
        return written | {"value": "None"} if is_none else written

    @model_validator(mode="after")
    def _one_way(self) -> Any:
        if len(ways := self.model_fields_set & _WAYS) > 1:
            raise ValueError(f"{' and '.join(sorted(ways))} exclude each other; list them under one_of")
        if self.choices == []:
            raise ValueError("choices is empty")
        return self

    @property
    def is_drawn(self) -> bool:
        return bool(self.range or self.axis_of or self.dtypes or self.choices is not None)


class Attribute(Draw):
    """A keyword argument."""

    takes_null = ("default",)
    default: Value = key("Some cases leave it out, to test the kernel's own default.", None)
    one_of: Many[Draw] = key("Several ways to draw it.", ())

    @cached_property
    def has_default(self) -> bool:
        return "default" in self.model_fields_set

    @cached_property
    def draws(self) -> tuple[Draw, ...]:
        return self.one_of or ((self,) if self.is_drawn or self.value else ())

    def convert(self, value: Any) -> Any:
        """A value as backends get it: a dtype's name becomes the dtype, and a flag's `yes` becomes True."""
        if isinstance(value, Toggle):
            words = {word for draw in self.draws if draw.choices for word in draw.choices.words}
            return value.truth if isinstance(self.default, bool) or words & {"True", "False"} else str(value)
        if isinstance(value, tuple):
            return tuple(map(self.convert, value))
        names_dtype = isinstance(value, str) and any(draw.dtypes for draw in self.draws)
        return dtypes.parse(value) if names_dtype else value


class Output(Model):
    """A tensor that the operator returns."""

    dtype: DtypeCode | None = key("When it is not the reference's.", None)
    into: str | None = key("The input that it overwrites.", None)


class Gradient(Model):
    """Which gradients there are, and how they are judged."""

    inputs: Many[str] = key("Those that have a gradient.", ())
    optional: Many[str] = key("Those of them that a kernel may return None for.", ())
    reference: GradientReference | None = key("Replaces the derived gradient. It has `dy` in scope.", None)
    dy_where: Code | None = key("For each output, a mask of where it has a derivative.", None)
    step: float | None = key("Of central differences, for a spec with no reference.", None, gt=0)
    threshold: float | None = key("The relative error that central differences may have.", None, gt=0)

    @classmethod
    def spelt_out(cls, written: Any) -> Any:
        if isinstance(written, bool):
            raise ValueError("list the inputs that have a gradient, or leave this out")
        return written if isinstance(written, dict) else {"inputs": written}

    def is_needed(self, tensor: str) -> bool:
        """By an input's name, or the name of one of its members, such as arrays[0]."""
        name = tensor.partition("[")[0]
        return name in self.inputs and name not in self.optional


class Operator(Model):
    """What an operator means. Its cases, true answers, allowances and gradients are derived from this."""

    path: SkipJsonSchema[Annotated[Path, Internal]] = Path()
    torch_reference: SkipJsonSchema[Annotated[TorchReference | None, Internal]] = None
    op: Annotated[str, AfterValidator(_identifier)] = key("Its name, and that of a backend's function.")
    extends: Many[str] = key("Files whose keys this one starts from.", ())
    summary: str = key("What it does, in one line.", "")
    tags: Many[str] = key("Labels for --tag.", ())
    dtypes: DtypeNames = key("Names, or the groups float, int, uint, bool, complex and float8.", min_length=1)
    sizes: dict[Name, Count] = key("Constant bounds on a size, or on the rank of a group.", dict)
    inputs: Annotated[dict[Name, Input], Named, OrNames] = key("The tensors, in call order.", min_length=1)
    attributes: Annotated[dict[Name, Attribute], Named, OrNames] = key("The keyword arguments.", dict)
    outputs: Annotated[dict[Name, Output], Named, OrNames] = key(
        "Needed only to name several, or to give one a `dtype` or an `into`.", dict
    )
    require: Many[Code] = key("Conditions that every case meets.", ())
    may_refuse: Many[Code] = key("Conditions under which a kernel may raise, rather than answer.", ())
    reference: Reference | None = key(
        "NumPy code: an expression, a block that returns, or file.py:function. Or {torch: ...}.", None
    )
    matched_reference: Code | None = key("The reference, making the free choices that a kernel made.", None)
    properties: Many[Code] = key("Conditions on inputs and outputs, with close(a, b).", ())
    random: bool = key("Reruns and backends may differ.", False)
    tolerance: Tolerances = key("For all dtypes or by dtype. Left out, it is derived.", dict)
    gradient: Annotated[Gradient, Spelt(lambda schema: {"anyOf": [*_NAMES, schema]})] = key(
        "The inputs that have one, or a mapping.", Gradient
    )
    in_place: Many[str] = key("The inputs that the output may overwrite.", ())
    examples: Many[Example] = key("Fixed cases. Their outputs test the reference too.", ())
    invalid: Many[Invalid] = key("Cases that are not valid.", ())
    intended: dict[str, str] = key("By the key of a finding of `opconform lint`, why it is meant.", dict)

    @cached_property
    def member_indices(self) -> set[str]:
        """In the shape of a list of tensors, NAME_index says which of them it is for."""
        return {f"{name}_index" for name, entry in self.inputs.items() if entry.count}

    @cached_property
    def size_names(self) -> dict[str, bool]:
        """The free names in the inputs' shapes, each with whether it is a group of axes."""
        declared = {*self.inputs, *self.attributes, *self.member_indices}
        names: dict[str, bool] = {}
        for extent in (e for entry in self.inputs.values() for form in entry.shape for e in form):
            for name in [extent.name] if extent.name else extent.size.undefined(declared):
                if name not in declared:
                    names[name] = names.get(name, False) or (extent.is_group and name == extent.name)
        return names | {name: False for name in self.sizes if name not in names}

    @cached_property
    def names(self) -> frozenset[str]:
        """All that an expression may mention."""
        return frozenset({*self.inputs, *self.attributes, *self.size_names})

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: a.convert(a.default) for name, a in self.attributes.items() if a.has_default}

    @cached_property
    def output_names(self) -> tuple[str, ...]:
        return tuple(self.outputs) or ("result" if "y" in self.names else "y",)

    @cached_property
    def into(self) -> dict[int, str]:
        """The inputs that it overwrites, by the place of the output that goes into each."""
        return {place: y.into for place, y in enumerate(self.outputs.values()) if y.into}

    @property
    def signature(self) -> str:
        tensors = [f"[{n}]" if i.count else n + "?" * i.optional for n, i in self.inputs.items()]
        attributes = [f"{n}={self.defaults[n]!r}" if n in self.defaults else n for n in self.attributes]
        return f"{self.op}({', '.join(tensors + attributes)})"
