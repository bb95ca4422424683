"""Errors carry their parts as fields, so that the text of a message never decides what is reported."""

import pytest

from opconform.oracle.trace import Untrackable
from opconform.oracle.truth import BrokenReference, ReferenceExecutionError
from opconform.spec.document import UnknownNameMessage
from opconform.spec.model import Model, key
from opconform.spec.validation import Validation
from oracle_support import expect, normal


class Settings(Model):
    count: int = key("A count.", 0)
    label: str = key("A label.", "")


def test_only_the_name_field_marks_a_mistake_as_a_consequence():
    validation = Validation(Settings, {"count": "dropped", "label": "a"})
    suppressed, reported = UnknownNameMessage("any wording", "dropped"), "unknown input 'dropped'"
    validation.add([(("label",), suppressed), (("label",), reported)])
    assert [message for _, message in validation.mistakes[1:]] == [reported]


def test_only_the_subject_of_a_message_is_replaced():
    error = ReferenceExecutionError("raised KeyError: the reference")
    assert str(error) == "the reference raised KeyError: the reference"
    assert error.format_with_subject("it") == "it raised KeyError: the reference"
    message = "the oracle raised KeyError: the reference"
    assert BrokenReference(message).format_with_subject("it") == message


def test_cause_and_advice_are_separate_fields():
    with pytest.raises(BrokenReference) as raised:
        expect("np.quantile(x, 0.5, method='a; b')", x=normal(2))
    error = raised.value.__cause__
    assert isinstance(error, Untrackable)
    assert (error.cause[-11:], error.advice) == ("method a; b", "index into np.sort")
