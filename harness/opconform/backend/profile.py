"""What is particular to one backend: its limits, its precision and its known failures."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import AfterValidator, PlainValidator, WithJsonSchema, field_validator

from opconform import dtypes, results
from opconform.backend.conditions import evaluate_condition
from opconform.backend.input_classes import CONDITION_FUNCTIONS
from opconform.dtypes import Array
from opconform.errors import nearest, unknown
from opconform.results import FailureCode, Severity
from opconform.spec.catalogue import Catalogue
from opconform.spec.consistency import example_mistakes, undefined_names
from opconform.spec.document import Document, Key, Mistake
from opconform.spec.example import Example
from opconform.spec.expression import Expression, Scope
from opconform.spec.fields import SCALAR, Code, DtypeName, DtypeNames, Many, Tolerance, Tolerances
from opconform.spec.model import Model, key, one_of
from opconform.spec.operator import Operator
from opconform.spec.parsing import text_of
from opconform.spec.validation import Validation

LAYOUTS = ("contiguous", "permuted", "stepped", "reversed", "offset", "padded", "expanded")
Shortcut = Literal["tf32", "flush_subnormals", "narrow_accumulator", "narrow_range", "finite_only"]
Shortcuts = Many[Annotated[Shortcut, one_of("shortcut", get_args(Shortcut))]]
DEVICE_KIND = "[a-z][a-z0-9_]*"
KINDS = ("value", "exception", "memory", "crash")
VALUE_TYPES = ("nan", "inf", "zero", "finite")
CATEGORIES = ("bug", "extreme_input", "last_digits", "definition")
_MISSPELT = 0.75  # how near a name must be to an operator's


def _checked_device(name: str) -> str:
    if not re.fullmatch(DEVICE_KIND, name):
        raise ValueError(f"a kind of device is one word in lower case, such as cuda, and not {name!r}")
    return name


DeviceKind = Annotated[str, AfterValidator(_checked_device)]
Condition = Annotated[
    Expression,
    PlainValidator(lambda written: Expression(written, **CONDITION_FUNCTIONS)),
    WithJsonSchema(SCALAR),
]


class Limit(Model):
    """The cases that a kernel takes. They steer the generator."""

    device: DeviceKind | None = key("They hold only on this kind of device, such as cpu or cuda.", None)
    dtypes: DtypeNames = key("The others are unsupported.", tuple(dtypes.DTYPES))
    layouts: Many[Annotated[str, one_of("layout", LAYOUTS)]] = key(
        "How its tensors may lie in memory.", LAYOUTS, min_length=1
    )
    require: Many[Code] = key("Conditions that every case meets, in the spec's names.", ())


class Known(Model):
    """A failure that does not fail the run."""

    op: Many[str] = key("An operator, a glob or a list.")
    reason: str = key("What is wrong.")
    dtype: DtypeNames = key("Narrows it to some dtypes.", tuple(dtypes.DTYPES))
    check: Many[Annotated[str, one_of("check", results.CHECKS)]] = key(
        "Narrows it to some checks.", results.CHECKS
    )
    device: DeviceKind | None = key("Narrows it to one kind of device, such as cpu or cuda.", None)
    kind: Many[Annotated[str, one_of("kind of failure", KINDS)]] = key("Narrows it to some kinds.", KINDS)
    code: Many[Annotated[str, one_of("failure code", list(map(str, FailureCode)))]] = key(
        "Narrows it to some failure codes.", ()
    )
    output: Many[str] = key("Narrows it to some outputs or gradients, such as dx.", ())
    when: Condition | None = key("Narrows it to the cases, or the elements, that meet this condition.", None)
    severity: Annotated[str, one_of("severity", list(map(str, Severity)))] | None = key(
        "The highest severity that it excuses.", None
    )
    passes_with: Shortcuts = key("Narrows it to the errors that these precision flags explain.", ())
    worst: float | None = key(
        "The largest error that it excuses, as a multiple of the tolerance.", None, gt=1
    )
    max_error: float | None = key("The largest error that it excuses, relative to the output.", None, ge=0)
    gives: Many[Annotated[str, one_of("type of value", VALUE_TYPES)]] = key(
        "The wrong values that it excuses, beside those within `worst` and `max_error`.", ()
    )
    max_share: float | None = key("The largest mean fraction of an output that it excuses.", None, gt=0, le=1)
    ends_check: bool = key("Without `when`, the same as `severity: precision`.", False)
    category: Annotated[str, one_of("category", CATEGORIES)] | None = key("For the reader.", None)
    proof: str = key("Code that shows the fault, for the reader. It is never run.", "")

    @property
    def max_severity(self) -> Severity | None:
        declared = Severity(self.severity) if self.severity else None
        if self.ends_check and not self.when:
            return max(declared or Severity.CRASH, Severity.PRECISION, key=lambda each: each.rank)
        return declared

    def is_about(self, op: str, dtype: str, device: str | None) -> bool:
        return (
            dtype in self.dtype and self.device in (None, device) and any(fnmatchcase(op, g) for g in self.op)
        )

    def label(self, op: str) -> str:
        """Its name in a report. Each operator in a list can be mended alone, so each has its own."""
        return f"{next(glob for glob in self.op if fnmatchcase(op, glob))}: {self.reason}"

    def applies_to(self, code: FailureCode, output: str | None) -> bool:
        """Return whether it is about this type of violation. `output` is None for one of a whole call."""
        names = {output, output.partition("[")[0]} if output else set()
        is_named = not self.output or not names.isdisjoint(self.output)
        return is_named and code.kind in self.kind and code in (self.code or FailureCode)

    def evaluate_when(self, scope: Scope) -> Array:
        """Return a boolean, or a mask of the elements that meet the condition."""
        return evaluate_condition(self.when, scope) if self.when else np.array(True)


@dataclass(frozen=True)
class Terms:
    """What a profile says of one operator in one dtype."""

    offers_dtype: bool = True
    layouts: tuple[str, ...] = LAYOUTS
    require: tuple[Expression, ...] = ()
    index_dtype: str | None = None
    shortcuts: frozenset[Shortcut] = frozenset()
    tolerance: Tolerance | None = None
    examples: tuple[Example, ...] = ()
    known: tuple[Known, ...] = ()

    def about(self, operator: Operator) -> Terms:
        """Without the conditions in names that the operator lacks: under a glob, they are about others."""
        return replace(
            self,
            require=tuple(condition for condition in self.require if _fits(condition, operator)),
            known=tuple(entry for entry in self.known if not entry.when or _fits(entry.when, operator)),
        )


def _fits(condition: Expression, operator: Operator) -> bool:
    return not condition.undefined(operator.names)


class Profile(Model):
    """What is particular to one backend. Its mappings are by operator or glob."""

    required: Many[str] = key("Operators that must be judged, or the run exits 1.", ())
    workers: int | None = key("The most processes that may hold the backend at once.", None, ge=1)
    index_dtype: DtypeName | None = key("The dtype of index inputs, in place of int64.", None)
    limits: dict[str, Limit] = key("The cases that the backend takes.", dict)
    precision: dict[str, Shortcuts] = key("The shortcuts that its arithmetic takes.", dict)
    tolerance: dict[str, Tolerances] = key("Replaces the spec's, for all dtypes or by dtype.", dict)
    examples: dict[str, Many[Example]] = key("More cases, such as the sizes of production.", dict)
    known: Many[Known] = key("Failures that do not fail the run.", ())

    @field_validator("index_dtype")
    @classmethod
    def _is_integer(cls, name: str | None) -> str | None:
        if name and dtypes.DTYPES[name].kind not in "iu":
            raise ValueError(f"indices are integers, and {name} is not")
        return name

    def terms(self, op: str, dtype: str, device: str | None = None) -> Terms:
        # A name says more than a glob, and so overrides it.
        limits = [limit for limit in _matching(self.limits, op) if limit.device in (None, device)]
        stated = {name: getattr(limit, name) for limit in limits for name in limit.model_fields_set}
        tolerances = [entry[dtype] for entry in _matching(self.tolerance, op) if dtype in entry]
        return Terms(
            offers_dtype=dtype in stated.get("dtypes", dtypes.DTYPES),
            layouts=stated.get("layouts", LAYOUTS),
            require=tuple(condition for limit in limits for condition in limit.require),
            index_dtype=self.index_dtype,
            shortcuts=frozenset(name for names in _matching(self.precision, op) for name in names),
            tolerance=tolerances[-1] if tolerances else None,
            examples=tuple(example for examples in _matching(self.examples, op) for example in examples),
            known=tuple(entry for entry in self.known if entry.is_about(op, dtype, device)),
        )

    def mistakes(
        self, operator: Operator, matching: Callable[[str], Iterable[Operator]]
    ) -> Iterator[Mistake]:
        """What it says of an operator in names that neither it nor another under the same glob has."""

        def in_condition(condition: Expression | None, glob: str, *place: str | int) -> Iterator[Mistake]:
            if not condition or not fnmatchcase(operator.op, glob):
                return
            if _fits(condition, operator) or not any(_fits(condition, other) for other in matching(glob)):
                yield from undefined_names(condition, place, operator.names)
                for name, member in condition.get_members(operator.inputs):
                    if not hasattr(np.ndarray, member) and not hasattr(list, member):
                        yield place, f"{name} is a NumPy array in a condition, and has no {member!r}"

        for glob, limit in self.limits.items():
            for index, condition in enumerate(limit.require):
                yield from in_condition(condition, glob, "limits", glob, "require", index)
        for glob, examples in self.examples.items():
            for index, example in enumerate(examples if fnmatchcase(operator.op, glob) else ()):
                yield from example_mistakes(operator, example, ("examples", glob, index))
        for index, known in enumerate(self.known):
            for glob in known.op:
                yield from in_condition(known.when, glob, "known", index, "when")

    def globs(self) -> Iterator[tuple[Key, str]]:
        """Each operator or glob that it names, with the key that does."""
        for name in ("required", "limits", "precision", "tolerance", "examples"):
            yield from (((name, glob), glob) for glob in getattr(self, name))
        for index, known in enumerate(self.known):
            yield from ((("known", index, "op", glob), glob) for glob in known.op)

    def misspellings(self, ops: Collection[str], is_offered: Callable[[str], Any]) -> Iterator[Mistake]:
        """The names that the backend has no function for, and that are nearly those of its operators."""
        for place, name in self.globs():
            is_stray = name.isidentifier() and name not in ops and not is_offered(name)
            alike = (op for op in ops if abs(len(op) - len(name)) <= 1)  # add_relu is no slip for relu
            if is_stray and (meant := nearest(name, alike, _MISSPELT)) and is_offered(meant):
                yield place, unknown("operator", name, [meant])

    def notes(self, ops: list[str]) -> list[str]:
        """The names in it that no operator has. They may be of specs that this run was not given."""
        globs = dict.fromkeys(glob for place, glob in self.globs() if place[0] != "required")
        idle = [glob for glob in globs if glob not in ops and not any(fnmatchcase(op, glob) for op in ops)]
        return [f"its profile names an {unknown('operator', glob, ops)}" for glob in idle]


def _matching[T](entries: Mapping[str, T], op: str) -> list[T]:
    return [entries[glob] for glob in sorted(entries, key=op.__eq__) if fnmatchcase(op, glob)]


def read_profile(document: Document | None) -> Profile:
    if document is None or document.data is None:
        return Profile()
    validation = Validation(Profile, document.data)
    if validation.value and (validation.mistakes or document.has_slips):
        # It is refused before a run can hold it to its operators, so the shipped ones stand in for them.
        validation.add(_mistakes_about(Catalogue(), validation.value))
    document.check(validation.mistakes)
    assert validation.value
    return validation.value


def check_profile(document: Document, own_ops: Collection[str]) -> None:
    """With no backend at hand, and so as if it had each shipped operator, and each of these."""
    profile, shipped = read_profile(document), Catalogue()
    ops = {*shipped, *own_ops}
    strays = [
        (at, f"{cause} If it is yours, lint its spec too")
        for at, cause in profile.misspellings(ops, ops.__contains__)
    ]
    document.check([*_mistakes_about(shipped, profile), *strays])


def _mistakes_about(catalogue: Catalogue, profile: Profile) -> Iterator[Mistake]:
    """Only under a plain name, since a glob may be meant for a project's own specs."""
    for op in filter(catalogue.__contains__, {glob for _, glob in profile.globs()}):
        operator = catalogue[op]
        for place, cause in profile.mistakes(operator, lambda _: ()):
            globs = profile.known[place[1]].op if isinstance(place[1], int) else (place[1],)
            if op in globs:
                yield place, cause


def as_written(document: Document) -> results.Profile:
    return results.Profile(str(document.path), text_of(document.source))
