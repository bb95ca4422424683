"""The mistakes in a spec that show only when cases are drawn from it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from opconform.cases.case import Case, Limits, Undrawable
from opconform.cases.draft import Subject
from opconform.cases.generator import NoCase, example_cases, planned_cases
from opconform.dtypes import DTYPES
from opconform.errors import SpecError
from opconform.spec.catalogue import raise_all
from opconform.spec.consistency import expressions
from opconform.spec.document import Key, Mistake
from opconform.spec.limits import MAX_ELEMENTS
from opconform.spec.loader import document_of
from opconform.spec.operator import Example, Operator

_LARGEST_FIXED = 2**24  # elements, in a spec with no small case


def check_satisfiable(operators: Iterable[Operator]) -> None:
    """Refuses the specs whose conditions no case meets, or whose examples are not valid cases."""
    errors = []
    for operator in operators:
        try:
            with drawing_from(operator):
                if mistakes := list(_mistakes(operator)):
                    raise document_of(operator).error(mistakes)
        except SpecError as error:
            errors.append(error)
    raise_all(errors)


@contextmanager
def drawing_from(operator: Operator) -> Iterator[None]:
    """Points at the input or attribute that cannot be drawn."""
    try:
        yield
    except Undrawable as error:
        key = "inputs" if error.name in operator.inputs else "attributes", error.name
        raise document_of(operator).error([(key, str(error))]) from None


def case_of(operator: Operator, example: Example, max_elements: int = MAX_ELEMENTS) -> Case | None:
    """In some dtype that holds it."""
    subjects = (Subject(operator, DTYPES[name], Limits(max_elements)) for name in reversed(operator.dtypes))
    return next((case for subject in subjects for case in example_cases(subject, [example])), None)


def _mistakes(operator: Operator) -> Iterator[Mistake]:
    if unmet := _unmet_condition(operator):
        yield _key_quoted(unmet, operator), unmet
        return
    for index, example in enumerate(operator.examples):
        if example.inputs and not case_of(operator, example):
            yield ("examples", index), "no dtype holds it, or it does not meet `require`"


def _unmet_condition(operator: Operator) -> str | None:
    cases = planned_cases(Subject(operator, DTYPES[operator.dtypes[-1]], Limits()), 0)
    try:
        next(cases)
    except NoCase as error:
        return None if case_of(operator, Example(), _LARGEST_FIXED) else str(error)
    return None


def _key_quoted(unmet: str, operator: Operator) -> Key:
    """Of the code that the text quotes."""
    parts = {"require": operator.require, "inputs": operator.inputs, "attributes": operator.attributes}
    found = (key for key, code in expressions(parts, ()) for part in code.conjuncts if f"`{part}`" in unmet)
    return next(found, ("inputs",))
