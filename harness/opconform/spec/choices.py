"""An attribute's `choices`, where only the rest of the spec can say which words are text."""

from collections.abc import Iterator
from typing import Any

from opconform.spec.expression import LIBRARY, Expression
from opconform.spec.fields import literal
from opconform.spec.operator import Attribute, Operator
from opconform.spec.parsing import Toggle


def settled(attribute: Attribute, operator: Operator) -> Attribute:
    """With its choices as expressions. Raises ValueError if their meaning is not plain."""
    names = {*operator.attributes, *operator.size_names}
    is_flag = _is_flag(attribute, names)

    def code(written: Any) -> Any:
        if isinstance(written, list):
            return [code(item) for item in written]
        if isinstance(written, Toggle) and written not in names:
            return written.truth if is_flag else repr(written)
        return written if not isinstance(written, str) or written in names else _code(written, operator)

    def with_code(draw: Any) -> Any:
        if (written := draw.choices) is None:
            return draw
        is_whole = isinstance(written, str) and not written.isidentifier()
        return draw.model_copy(update={"choices": Expression(written if is_whole else code(written))})

    return with_code(attribute).model_copy(update={"one_of": tuple(map(with_code, attribute.one_of))})


def _is_flag(attribute: Attribute, names: set[str]) -> bool:
    """Whether a bare yes or off in it is a truth value. Its other values must tell."""
    values = list(_leaves([attribute.default, *(draw.choices for draw in (attribute, *attribute.one_of))]))
    toggles = [value for value in values if isinstance(value, Toggle) and value not in names]
    has_truths = any(isinstance(value, bool) for value in values)
    has_words = any(type(value) is str and value.isidentifier() and value not in names for value in values)
    if toggles and has_truths == has_words:
        word, truth = toggles[0], str(toggles[0].truth).lower()
        raise ValueError(f'{word} may be a word or a truth value; write "{word}" in quotes, or {truth}')
    return has_truths


def _leaves(written: Any) -> Iterator[Any]:
    if isinstance(written, list | tuple):
        yield from (leaf for item in written for leaf in _leaves(item))
    else:
        yield written


def _code(written: str, operator: Operator) -> str:
    """A choice is an expression if it mentions the spec's names or none at all. Otherwise it is text."""
    if written.isidentifier():
        return repr(literal(written))
    try:
        names = set(Expression(written).names)
    except ValueError:
        if written.count("(") != written.count(")"):
            raise
        return repr(written)
    is_text = names and not names & {*operator.names, *LIBRARY}
    return repr(written) if is_text else written
