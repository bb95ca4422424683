"""A fixed case, in a spec or a profile."""

from math import prod
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from opconform.spec.fields import DtypeNames, Value, literal
from opconform.spec.limits import MAX_ELEMENTS, MAX_RANK
from opconform.spec.model import Model, key
from opconform.spec.parsing import Toggle


def _numbers(written: Any) -> Any:
    """YAML gives some numbers as text: nan, 1-2j and 1 / 3."""
    if isinstance(written, list):
        return [_numbers(item) for item in written]
    if isinstance(written, Toggle):
        return written.truth
    try:
        if isinstance(written, str):
            return _number(written)
        float(written)
    except TypeError, ValueError, OverflowError:
        raise ValueError(f"{written!r} is not a number") from None
    return written


def _number(text: str) -> Any:
    if "j" in text:
        complex(text.replace(" ", ""))
        return text  # as data, a complex number stays text
    return value if isinstance(value := literal(text), int | float) else float(text)


def _tensors(written: Any) -> Any:
    if isinstance(written, dict):
        raise ValueError("expected values, as nested lists; a shape alone goes under `shapes`")
    return None if written is None else _numbers(written)


def _outputs(written: Any) -> Any:
    if isinstance(written, dict):
        return {name: _numbers(values) for name, values in written.items()}
    if not isinstance(written, list):
        raise ValueError("expected a list with one item for each output, or a mapping by name")
    return _numbers(written)


def _sizes(written: Any) -> Any:
    """A size, a shape, or a list of shapes."""
    if isinstance(sizes := literal(written), tuple):
        return tuple(map(_sizes, sizes))
    if isinstance(sizes, bool) or not isinstance(sizes, int | float) or sizes < 0 or sizes % 1 != 0:
        raise ValueError(f"{written!r} is not a size")
    return int(sizes)


def shape_of(values: Any) -> tuple[int, ...] | None:
    """Of nested lists, or None if they are ragged."""
    if not isinstance(values, list):
        return ()
    first, *others = set(map(shape_of, values)) or [()]
    return None if others or first is None else (len(values), *first)


def excess(shape: tuple[int, ...]) -> str | None:
    """Why a tensor may not have this shape."""
    if len(shape) > MAX_RANK:
        return f"a tensor may have {MAX_RANK} axes at most"
    if prod(filter(None, shape)) > MAX_ELEMENTS:
        return f"a tensor may have {MAX_ELEMENTS:,} elements at most, but its shape would be {shape}"
    return None


_Shapes = Annotated[Any, BeforeValidator(lambda written: None if written is None else _sizes(written))]


class Example(Model):
    """A fixed case. What it leaves out is generated, but for attributes, which take their defaults."""

    inputs: dict[str, Annotated[Any, BeforeValidator(_tensors)]] = key("Values, as nested lists.", dict)
    shapes: dict[str, _Shapes] = key("Shapes, by input. The values are generated.", dict)
    sizes: dict[str, Annotated[Any, BeforeValidator(_sizes)]] = key("By the names in the shapes.", dict)
    attributes: dict[str, Value] = key("Those left out take their defaults.", dict)
    outputs: Annotated[
        Any, BeforeValidator(_outputs), Field(json_schema_extra={"type": ["array", "object"]})
    ] = key("A list with one item for each output, or a mapping by name.", None)
    dtypes: DtypeNames = key("It is run only in these.", ())


class Invalid(Example):
    """A case that is not valid. It must not crash a kernel."""

    reason: str = key("Why it is not valid.", "the spec calls it invalid")
    must_refuse: bool = key("The operator's standard says that a kernel must raise.", False)
