"""The numbers in a spec that are known before any case is drawn: they must be in order, and within limits."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import inf
from numbers import Integral, Real
from typing import Any

from opconform.errors import describe
from opconform.spec.document import Key, Mistake
from opconform.spec.example import excess
from opconform.spec.expression import Expression
from opconform.spec.fields import Bounds
from opconform.spec.limits import MAX_COUNT, MAX_ELEMENTS, MAX_RANK
from opconform.spec.operator import Operator
from opconform.spec.shapes import as_axes


def mistakes(operator: Operator) -> Iterator[Mistake]:
    found = [
        (key, problem)
        for key, bounds, most in _all_bounds(operator)
        if bounds and (problem := _problem(bounds, most, key[0] == "sizes", operator))
    ]
    yield from found or ((("inputs", name, "shape"), cause) for name, cause in excesses(operator, {}))


def _all_bounds(operator: Operator) -> Iterator[tuple[Key, Bounds | None, int | None]]:
    """Each with the most that it may be, if it counts something."""
    for name, bounds in operator.sizes.items():
        yield ("sizes", name), bounds, MAX_RANK if operator.size_names[name] else MAX_ELEMENTS
    for name, entry in operator.inputs.items():
        yield ("inputs", name, "count"), entry.count, MAX_COUNT
        for bounds, dtype in {bounds: dtype for dtype, bounds in entry.range.items()}.items():
            yield ("inputs", name, "range", dtype), bounds, None
    for name, attribute in operator.attributes.items():
        for index, draw in enumerate(attribute.draws):
            yield ("attributes", name, "one_of", index, "range"), draw.range, None
            yield ("attributes", name, "one_of", index, "length"), draw.length, MAX_COUNT


def _problem(bounds: Bounds, most: int | None, may_be_open: bool, operator: Operator) -> str | None:
    ends: list[Any] = []
    for end in (bounds.low, bounds.high):
        if not _is_constant(end, operator):
            continue
        try:
            ends.append(value := end({}))
        except Exception as error:
            return f"`{end}` raises {describe(error)}"
        if not isinstance(value, Real) or value != value:
            return f"{end} is not a number"
        is_only_a_cap = may_be_open and end is bounds.high
        if most and not (is_only_a_cap and value == inf):
            if not isinstance(value, Integral) or value < 0:
                return f"{end} is not a whole number, from 0 up"
            if int(value) > most and not is_only_a_cap:
                return f"it may be {most:,} at most"
    if len(ends) == 2 and ends[0] > ends[1]:
        return f"the low end, {bounds.low}, is above the high end, {bounds.high}"
    return None


def _is_constant(expression: Expression, operator: Operator) -> bool:
    return operator.names.isdisjoint(expression.names) and not expression.undefined(())


def excesses(operator: Operator, given: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The inputs that are too large with these sizes and attributes, however small the other sizes are."""
    least = {}
    for name, is_group in operator.size_names.items():
        with suppress(Exception):  # a mistake in it is told elsewhere
            low = operator.sizes[name].low({}) if name in operator.sizes else 0
            least[name] = (1,) * min(low, MAX_RANK) if is_group else max(low, 1)
    scope = {**least, **{name: a.default for name, a in operator.attributes.items()}, **given}
    for name, entry in operator.inputs.items():
        for form in entry.shape:
            shape: tuple[int, ...] = ()
            for extent in form:
                with suppress(Exception):  # it needs what only a case has
                    shape += as_axes(scope[extent.name] if extent.name else extent.size(scope))
            if cause := excess(shape):
                yield name, cause
