"""Draws an attribute's value."""

from collections.abc import Callable, Sequence
from math import frexp, isinf, ldexp
from numbers import Integral
from typing import Any

from opconform.cases.case import Rejected
from opconform.cases.choices import Choices
from opconform.dtypes import DTYPES
from opconform.spec.expression import Expression
from opconform.spec.fields import Bounds
from opconform.spec.operator import Attribute, Draw

# Seven, a prime: the plan pairs each mode of each attribute with each mode of every other.
MODES = ("left out", "default", "round", "low", "high", "small", "any")
LEFT_OUT = object()
_STEPS = 2**20


class AttributeDrawer:
    def __init__(self, choices: Choices, evaluate: Callable[..., Any], rank_of: Callable[[str], int]):
        self._choices = choices
        self._evaluate = evaluate
        self._rank_of = rank_of

    def draw(self, name: str, attribute: Attribute, must_leave_out: bool) -> Any:
        label = f"attribute {name}"
        mode = "left out" if must_leave_out else self._choices.pick(label, MODES)
        if attribute.has_default and (mode in MODES[:2] or not attribute.draws):
            self._check_default_axes(name, attribute)
            return LEFT_OUT if mode == "left out" else attribute.convert(attribute.default)
        draw = self._choices.pick(f"{label} way", attribute.draws)
        own = {name: self._drawn(label, draw, mode)} if draw.is_drawn else {}
        return _plain(self._evaluate(draw.value, **own) if draw.value else own[name])

    def count(self, label: str, bounds: Bounds) -> int:
        low, high = self._ends(bounds)
        return self._choices.integer(label, int(low), int(high))

    def _check_default_axes(self, name: str, attribute: Attribute) -> None:
        tensor = next((draw.axis_of for draw in attribute.draws if draw.axis_of), None)
        if tensor and attribute.default is not None:
            rank = self._rank_of(tensor)
            axes = attribute.default if isinstance(attribute.default, tuple) else (attribute.default,)
            if not all(-rank <= axis < rank for axis in axes):
                raise Rejected(f"{name} is an axis of {tensor}")

    def _drawn(self, label: str, draw: Draw, mode: str) -> Any:
        length = self.count(f"{label} length", draw.length) if draw.length else 1
        items: list[Any] = []
        for place in range(length):
            items.append(self._item(f"{label} {place}", draw, mode, items))
        return tuple(items) if draw.length else items[0]

    def _item(self, label: str, draw: Draw, mode: str, earlier: list[Any]) -> Any:
        if draw.range:
            low, high = self._ends(draw.range)
            if isinstance(low, Integral) and isinstance(high, Integral):
                span = range(int(low), int(high) + 1)
                near_zero = range(
                    max(span.start, min(-2, span.stop - 5)), min(span.stop, max(3, span.start + 5))
                )
                return self._among(label, near_zero if mode == "small" else span, mode)
            return self._real(label, float(low), float(high), mode)
        if draw.axis_of:
            rank = self._rank_of(draw.axis_of)
            free = [axis for axis in range(-rank, rank) if all((axis - taken) % rank for taken in earlier)]
            if not free:
                raise Rejected(f"{draw.axis_of} has enough axes")
            return self._among(label, free, mode)
        if draw.dtypes:
            return DTYPES[self._choices.pick(label, draw.dtypes)]
        choices: Expression = draw.choices
        options = self._evaluate(choices)
        options = list(options) if isinstance(options, tuple | list | range) else [options]
        # The modes take the choices in turn, so that the plan pairs them too.
        is_few = 0 < len(options) <= 4 and mode in MODES[2:6] and not draw.length
        return options[MODES.index(mode) % len(options)] if is_few else self._among(label, options, "any")

    def _among(self, label: str, options: Sequence[Any], mode: str) -> Any:
        if not options:
            raise Rejected(f"{label.split()[1]} has a value to take")
        return (
            options[0]
            if mode == "low"
            else options[-1]
            if mode == "high"
            else self._choices.pick(label, options)
        )

    def _real(self, label: str, low: float, high: float, mode: str) -> float:
        low = min(high, 0.0) - 100.0 if isinf(low) else low
        high = max(low, 0.0) + 100.0 if isinf(high) else high
        if mode in ("low", "high"):
            return low if mode == "low" else high
        share = self._choices.integer(label, 0, _STEPS) / _STEPS
        if low > 0 and high > 100 * low:
            value = low * (high / low) ** share
        else:
            value = low + share * (high - low)
            centre = min(max(0.0, low), high)
            if mode != "any":
                value = centre + (value - centre) * (abs(value - centre) / (high - low or 1)) ** 2 * 2
        if mode == "round":
            # Every float type holds these, so that an input can equal them; 0 and 1 have paths of their own.
            mantissa, exponent = frexp(value)
            rounded = (ldexp(round(mantissa * 8), exponent - 3), 0.0, 1.0)
            value = self._choices.pick(f"{label} round", [r for r in rounded if low <= r <= high] or [value])
        return min(max(value, low), high)

    def _ends(self, bounds: Bounds) -> tuple[Any, Any]:
        low, high = self._evaluate(bounds.low), self._evaluate(bounds.high)
        if low > high:
            raise Rejected(f"{bounds.low} <= {bounds.high}")
        return low, high


def _plain(value: Any) -> Any:
    """Backends get Python's own numbers and tuples."""
    value = value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else value
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value
