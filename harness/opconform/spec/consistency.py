"""The mistakes in a spec that show only when its parts are held against each other."""

from collections.abc import Collection, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from opconform.errors import UsageError, unknown
from opconform.spec import magnitudes
from opconform.spec.document import Key, Line, Mistake, UnknownNameMessage, listed
from opconform.spec.example import Example, excess, shape_of
from opconform.spec.expression import Expression
from opconform.spec.model import Model
from opconform.spec.operator import Attribute, Operator
from opconform.spec.shapes import as_axes
from opconform.spec.torch_reference import TORCH_NAMES

_WITHOUT_CODE = {"examples", "invalid", "tolerance", "dtypes", "tags"}
_MAY_BE_INTENDED = ("inputs", "reference", "gradient", "require", "tolerance", "properties")


def mistakes(operator: Operator) -> Iterator[Mistake]:
    matched = {*operator.output_names, "order_like", "signs_like"} if operator.matched_reference else set()
    extra = {
        "properties": {*operator.output_names, "close", "close_in_norm", "plausible", "independent"},
        "inputs": operator.member_indices,
        "torch_reference": set(TORCH_NAMES),
        "matched_reference": matched,
        "gradient": {"dy", *matched},
    }
    if operator.matched_reference and not operator.reference:
        yield ("matched_reference",), "it needs a `reference` too, for the outputs' shapes and dtypes"
    for name in (name for name, entry in operator.inputs.items() if entry.matrix and entry.range):
        yield ("inputs", name, "range"), "a `matrix` comes at every scale, so it takes no range"
    for key in operator.model_fields_set - _WITHOUT_CODE:
        known = () if key == "sizes" else operator.names | extra.get(key, set())
        yield from undefined_names(getattr(operator, key), (key.removeprefix("torch_"),), known)
    yield from magnitudes.mistakes(operator)
    intendable = [*_MAY_BE_INTENDED, *(f"attributes.{name}" for name in operator.attributes)]
    yield from _unknown(("intended",), "finding", operator.intended, intendable)
    for name in operator.inputs.keys() & operator.attributes.keys():
        yield ("attributes", name), "an input has this name too"
    for key, names in (("gradient", operator.gradient.inputs), ("in_place", operator.in_place)):
        yield from _unknown((key,), "input", names, operator.inputs)
    yield from _unknown(
        ("gradient", "optional"), "input", operator.gradient.optional, operator.gradient.inputs
    )
    for name, output in operator.outputs.items():
        yield from _unknown(("outputs", name, "into"), "input", listed(output.into), operator.inputs)
    for name, attribute in operator.attributes.items():
        yield from _attribute_mistakes(operator, attribute, ("attributes", name))
    for key, examples in (("examples", operator.examples), ("invalid", operator.invalid)):
        for index, example in enumerate(examples):
            yield from example_mistakes(operator, example, (key, index))
    if not operator.reference and not operator.properties:
        undeclared = [name for name in operator.dtypes if "float" in name and name not in operator.tolerance]
        if undeclared:
            yield ("tolerance",), f"a spec with no reference must declare it, for {', '.join(undeclared)}"


def _attribute_mistakes(operator: Operator, attribute: Attribute, key: Key) -> Iterator[Mistake]:
    if not attribute.draws and not attribute.has_default:
        yield key, "give a default, or one of range, choices, axis_of and value"
    if attribute.one_of and (attribute.is_drawn or attribute.length or attribute.value):
        yield (*key, "one_of"), "beside it only `default` counts; move the other keys into its items"
    for index, draw in enumerate(attribute.draws):
        place = (*key, "one_of", index)
        yield from _unknown((*place, "axis_of"), "input", listed(draw.axis_of), operator.inputs)
        if not draw.is_drawn and not draw.value:
            yield place, "give one of range, choices, axis_of and value"
    yield from _value_mistakes(attribute, attribute.default, (*key, "default"))
    is_axis = any(draw.axis_of for draw in attribute.draws)
    if is_axis and not all(isinstance(axis, int) for axis in listed(attribute.default)):
        yield (*key, "default"), "an axis is a whole number, a list of them, or null"


def _value_mistakes(attribute: Attribute, value: Any, key: Key) -> Iterator[Mistake]:
    try:
        attribute.convert(value)
    except UsageError as error:
        yield key, str(error)


def example_mistakes(operator: Operator, example: Example, key: Key) -> Iterator[Mistake]:
    yield from _unknown((*key, "inputs"), "input", example.inputs, operator.inputs)
    yield from _unknown((*key, "shapes"), "input", example.shapes, operator.inputs)
    yield from _unknown((*key, "sizes"), "size", example.sizes, operator.size_names)
    yield from _unknown((*key, "attributes"), "attribute", example.attributes, operator.attributes)
    for name in example.attributes.keys() & operator.attributes.keys():
        yield from _value_mistakes(
            operator.attributes[name], example.attributes[name], (*key, "attributes", name)
        )
    for part, given in (("inputs", example.inputs), ("shapes", example.shapes)):
        for name in given.keys() & operator.inputs.keys():
            if problem := _tensor_problem(given[name], part == "shapes", bool(operator.inputs[name].count)):
                yield (*key, part, name), problem
    for name in example.sizes.keys() & operator.size_names.keys():
        if not operator.size_names[name] and isinstance(example.sizes[name], tuple):
            yield (*key, "sizes", name), "it is one size, not a group of axes"
        elif problem := _tensor_problem(example.sizes[name], is_shape=True, is_list=False):
            yield (*key, "sizes", name), problem
    if example.sizes and not any(excess((size,)) for size in example.sizes.values() if isinstance(size, int)):
        for name, cause in magnitudes.excesses(operator, example.sizes | example.attributes):
            yield (*key, "sizes"), f"for {name}, {cause}"
    outputs = example.outputs or []
    if isinstance(outputs, dict):
        yield from _unknown((*key, "outputs"), "output", outputs, operator.output_names)
    for place, values in outputs.items() if isinstance(outputs, dict) else enumerate(outputs):
        if problem := _tensor_problem(values, is_shape=False, is_list=False):
            yield (*key, "outputs", place), problem


def _tensor_problem(written: Any, is_shape: bool, is_list: bool) -> str | None:
    if written is None:
        return None
    if is_list and not isinstance(written, list | tuple):
        return "expected a list, with an item for each tensor"
    for item in written if is_list else [written]:
        if is_shape and any(isinstance(size, tuple) for size in listed(item)):
            return "expected a list of sizes"
        if (shape := as_axes(item) if is_shape else shape_of(item)) is None:
            return "its rows differ in length"
        if problem := excess(shape):
            return problem
    return None


def undefined_names(part: Any, key: Key, known: Collection[str]) -> Iterator[Mistake]:
    for place, expression in expressions(part, key):
        yield from (((*place, Line(line)), cause) for line, cause in expression.mistakes(known))


def expressions(part: Any, key: Key) -> Iterator[tuple[Key, Expression]]:
    """Every one in a part of a spec or profile."""
    if isinstance(part, Expression):
        yield key, part
        return
    children: Any = ()
    if isinstance(part, Model):
        children = ((name, getattr(part, name)) for name in part.model_fields_set)
    elif is_dataclass(part):
        children = ((field.name, getattr(part, field.name)) for field in fields(part))
    elif isinstance(part, dict | tuple):
        children = part.items() if isinstance(part, dict) else enumerate(part)
    for name, child in children:
        yield from expressions(child, (*key, name))


def _unknown(key: Key, kind: str, names: Collection[str], known: Collection[str]) -> Iterator[Mistake]:
    for name in names:
        if name not in known:
            yield (*key, name), UnknownNameMessage(unknown(kind, str(name), known), str(name))
