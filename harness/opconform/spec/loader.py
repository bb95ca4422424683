"""Reads one spec, or says all that is wrong with it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opconform.spec.choices import settled
from opconform.spec.consistency import mistakes
from opconform.spec.document import Document, Mistake
from opconform.spec.expression import Expression
from opconform.spec.extending import with_bases
from opconform.spec.operator import Operator
from opconform.spec.references import ForTorch, InFile
from opconform.spec.torch_reference import as_reference
from opconform.spec.validation import Validation

# In place of what is missing or wrong, so that the rest can still be checked.
_STAND_INS = {"op": "op", "dtypes": "bool"}
_SOME_CODE = Expression(None)


def load_spec(path: Path) -> Operator:
    return load_document(Document.read(path))


def load_document(document: Document) -> Operator:
    document = with_bases(document)
    validation = Validation(Operator, document.data, _STAND_INS)
    operator = validation.value
    if operator and not operator.extends:  # if it has that still, the key is misspelt, and no base was read
        parts: dict[str, Any] = {"path": document.path.absolute()}
        parts |= {"reference": _SOME_CODE} if validation.is_lost("reference") else {}
        validation.add(_settle_attributes(operator, parts))
        validation.add(_find_references(operator, document, parts))
        operator = operator.model_copy(update=parts)
        validation.add(mistakes(operator))
    document.check(validation.mistakes)
    assert operator
    return operator


def document_of(operator: Operator) -> Document:
    """For a mistake that shows only later. Its messages name the file from the working folder."""
    path, here = operator.path, Path.cwd()
    return with_bases(Document.read(path.relative_to(here) if path.is_relative_to(here) else path))


def _settle_attributes(operator: Operator, parts: dict[str, Any]) -> Iterator[Mistake]:
    parts["attributes"] = attributes = dict(operator.attributes)
    for name, attribute in operator.attributes.items():
        try:
            attributes[name] = settled(attribute, operator)
        except ValueError as error:
            attributes[name] = type(attribute)(default=None)
            yield ("attributes", name, "choices"), str(error)


def _find_references(operator: Operator, document: Document, parts: dict[str, Any]) -> Iterator[Mistake]:
    inputs, attributes = list(operator.inputs), list(operator.attributes)
    written: Any
    for key, written in (
        (("reference",), operator.reference),
        (("gradient", "reference"), operator.gradient.reference),
    ):
        if not isinstance(written, InFile | ForTorch):
            continue
        folder = document.locate(key).path.absolute().parent
        try:
            if isinstance(written, ForTorch):
                parts["torch_reference"] = torch = written.found(folder)
                found = as_reference(torch, inputs, attributes, operator.size_names)
            else:
                found = written.call(folder, ["dy", *inputs] if len(key) > 1 else inputs, attributes)
        except ValueError as error:
            found = _SOME_CODE
            yield key, str(error)
        parts[key[0]] = operator.gradient.model_copy(update={"reference": found}) if len(key) > 1 else found
