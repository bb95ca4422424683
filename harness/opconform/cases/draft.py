"""Makes one case from a spec and some choices. Each name is drawn when an expression first needs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, NoReturn

import numpy as np

from opconform.backend.call import Call, Tensor, each, members
from opconform.cases.attributes import LEFT_OUT, AttributeDrawer
from opconform.cases.case import Case, Limits, Recipe, Rejected, Undrawable
from opconform.cases.choices import OF_VALUES, Choices, Source
from opconform.cases.examples import Pins
from opconform.cases.layouts import LayoutDrawer, arrange, expanded
from opconform.cases.matrices import of_kind, structured
from opconform.cases.periods import PERIOD, is_long, repeated
from opconform.cases.shapes import ShapeDrawer
from opconform.cases.sizes import ANY_SHAPE, draw_sizes
from opconform.cases.values import EVERY_VALUE, Filler, Range, every_value
from opconform.dtypes import Array, Shape, is_complex, is_inexact
from opconform.errors import describe
from opconform.spec.expression import Expression
from opconform.spec.operator import Invalid, Operator

# Given a call and the name of one of its inputs, the values of that input at which the reference branches.
BranchFinder = Callable[[Call, str], Sequence[float]]
_UNDER_WAY = object()


@dataclass(frozen=True)
class Subject:
    """What cases are drawn for."""

    operator: Operator
    dtype: np.dtype
    limits: Limits
    find_branches: BranchFinder = lambda call, name: ()


def make_case(subject: Subject, source: Source, recipe: Recipe) -> Case:
    """What the recipe leaves open, the source chooses. Raises Rejected if a condition is not met."""
    return Draft(subject, source, recipe).finish()


class _Unfilled:
    """A tensor whose values are not drawn yet, so that a condition on shapes rejects a case cheaply."""

    def __init__(self, shape: Shape, dtype: np.dtype):
        self.shape, self.dtype, self.ndim, self.size = shape, dtype, len(shape), prod(shape)

    def _needs_values(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this needs the values")

    __array__ = __bool__ = __eq__ = __ne__ = _needs_values


class _Scope:
    def __init__(self, draft: Draft, tensor: Callable[[str], Any], own: dict[str, Any]):
        self._draft, self._tensor, self._own, self._names = draft, tensor, own, draft.operator.names

    def __contains__(self, name: str) -> bool:
        return name in self._own or name in self._names

    def __getitem__(self, name: str) -> Any:
        draft = self._draft
        if name in self._own:
            return self._own[name]
        if name in draft.operator.inputs:
            return self._tensor(name)
        if name in draft.operator.attributes:
            return draft.operator.defaults[name] if (value := draft.attribute(name)) is LEFT_OUT else value
        return draft.sizes[name]


class Draft:
    def __init__(self, subject: Subject, source: Source, recipe: Recipe):
        choices = Choices(source, recipe.choices)
        self.operator, self._subject, self._limits = subject.operator, subject, subject.limits
        self._choices, self._recipe = choices, recipe
        self._known: dict[tuple[str, str], Any] = {}
        self._draws: dict[str, Array] = {}
        self._pins = Pins(subject.operator, recipe.example)
        self.sizes = recipe.sizes or draw_sizes(self.operator, self._limits, choices) | self._pins.sizes
        self._attributes = AttributeDrawer(choices, self._evaluate, self._rank)
        self._shapes = ShapeDrawer(self.operator, self.sizes, choices, self._evaluate)
        self._layouts = LayoutDrawer(choices, self._limits.layouts, list(self.operator.inputs))
        self._filler: Filler | None = None
        own = () if isinstance(recipe.example, Invalid) else self.operator.require
        parts = (part for condition in (*self._limits.require, *own) for part in condition.conjuncts)
        self.conditions = [part for part in parts if part not in self._limits.of_layout]
        self.conditions_met, self._trusts_shapes = 0, False
        self._branch_points: dict[str, Sequence[float]] = {}
        self._shaping: dict[str, int] = {}
        self._before_values: tuple[dict[str, int], dict[tuple[str, str], Any], int] | None = None

    @property
    def choices(self) -> dict[str, int]:
        return self._choices.made

    def refill(self, row: dict[str, int]) -> Case:
        """Another case of the finished one's shapes, layouts and attributes, with a row's values."""
        assert self._before_values
        made, known, self.conditions_met = self._before_values
        choices = self._choices
        self._shaping = self._shaping or {
            k: v for k, v in choices.made.items() if not k.startswith(OF_VALUES)
        }
        choices.fixed = self._shaping | row
        choices.made, self._known, self._draws, self._filler = made.copy(), known.copy(), {}, None
        return self.finish()

    @np.errstate(all="ignore")
    def check(self, trusts_shapes: bool = False) -> None:
        """Raises Rejected unless the conditions hold. It draws no value that they do not need.

        With `trusts_shapes`, an input that is built from values is taken to keep the shape of its draw.
        """
        self._trusts_shapes = trusts_shapes
        for name in self.operator.attributes:
            self.attribute(name)
        for condition in self.conditions[self.conditions_met :]:
            holds = self._evaluate(condition)
            try:
                if holds is not True and not np.all(holds):
                    raise Rejected(f"`{condition}`")
            except TypeError, ValueError:
                raise Rejected(f"`{condition}`, which compares nothing") from None
            self.conditions_met += 1

    @np.errstate(all="ignore")
    def finish(self) -> Case:
        operator = self.operator
        if self.conditions_met < len(self.conditions):
            self.check()
        attributes = {
            name: value for name in operator.attributes if (value := self.attribute(name)) is not LEFT_OUT
        }
        for name in operator.inputs:
            self._unfilled(name)
        inputs = {name: self._arranged(name) for name in operator.inputs}
        dy_layout = self._layouts.of_dy()
        self._choices.integer("dy", 0, 3)
        made, is_refill = self._choices.made, bool(self._shaping)
        recipe = Recipe(made, self.sizes, self._draws, self._recipe.example, dy_layout, is_refill=is_refill)
        sizes = {name: size for name, size in self.sizes.items() if name != ANY_SHAPE}
        case = Case(operator, inputs, attributes, sizes, recipe)
        return _laid_out_for(self._limits.of_layout, case) if self._limits.of_layout else case

    def attribute(self, name: str) -> Any:
        if name in self._pins.attributes:
            return self._pins.attributes[name]
        leaves_out = name in self._limits.left_out or (
            bool(self._recipe.example) and name in self.operator.defaults
        )
        return self._once(
            "attribute", name, self._attributes.draw, self.operator.attributes[name], leaves_out
        )

    def _once(self, kind: str, name: str, make: Callable[..., Any], *arguments: Any) -> Any:
        key, known = (kind, name), self._known
        if key not in known:
            known[key] = _UNDER_WAY
            try:
                known[key] = make(name, *arguments)
            except (TypeError, ValueError, ArithmeticError) as error:
                raise Undrawable(name, f"the {kind} of {name} cannot be drawn: {describe(error)}") from error
        if (found := known[key]) is _UNDER_WAY:
            raise Undrawable(name, f"the {kind} of {name} depends on itself")
        return found

    def _evaluate(self, expression: Expression, /, **own: Any) -> Any:
        if expression.name and expression.name in self.sizes and not own:
            return self.sizes[expression.name]
        try:
            try:
                return expression(_Scope(self, self._unfilled, own))
            except TypeError, AttributeError:
                # A profile may ask for an input's dtype, so its conditions see the values as the kernel does.
                is_limit = any(expression in condition.conjuncts for condition in self._limits.require)
                return expression(_Scope(self, self._values if is_limit else self._widened, own))
        except Rejected, Undrawable:
            raise
        except Exception as error:
            raise Rejected(f"`{expression}`, which raised {describe(error)}") from None

    def _rank(self, name: str) -> int:
        if self.operator.inputs[name].ragged and name not in self._pins.shapes:
            return len(self._shapes.base(name, name))
        return next((tensor.ndim for _, tensor in members(name, self._unfilled(name))), 0)

    def _dtype(self, name: str) -> np.dtype:
        options = self.operator.inputs[name].dtype
        if not options:
            return self._subject.dtype
        dtype = np.dtype(self._evaluate(self._choices.pick(f"dtype {name}", options)))
        is_index = dtype == np.int64 and self._limits.index_dtype is not None
        return np.dtype(self._limits.index_dtype) if is_index else dtype

    def _unfilled(self, name: str) -> Any:
        """The input with no values, or with them if they decide its shape."""
        has_own_shape = (
            self.operator.inputs[name].value and not self._trusts_shapes
        ) or name in self._pins.values
        return self._values(name) if has_own_shape else self._once("shape", name, self._draw_shape)

    def _draw_shape(self, name: str) -> Any:
        entry, dtype = self.operator.inputs[name], self._dtype(name)

        def unfilled(shape: Shape) -> _Unfilled:
            if prod(shape) > self._limits.max_elements:
                raise Rejected(f"{name} has at most {self._limits.max_elements} elements")
            return _Unfilled(shape, dtype)

        if name in self._pins.shapes:
            shapes = self._pins.shapes[name]
            return [unfilled(shape) for shape in shapes] if entry.count else unfilled(shapes)
        if entry.optional and (
            name in self._limits.left_out
            or self._pins.shapes
            or not self._choices.integer(f"has {name}", 0, 2)
        ):
            return None
        if not entry.count:
            return unfilled(self._shapes.member(name, name))
        count = self._attributes.count(f"size count {name}", entry.count)
        return [unfilled(self._shapes.member(name, f"{name}[{index}]", index)) for index in range(count)]

    def _values(self, name: str) -> Any:
        if self._before_values is None:
            settled = {key: found for key, found in self._known.items() if found is not _UNDER_WAY}
            self._before_values = self._choices.made.copy(), settled, self.conditions_met
        return self._once("value", name, self._draw_values)

    def _widened(self, name: str) -> Any:
        return each(_widen, self._values(name))

    def _draw_values(self, name: str) -> Any:
        entry, dtype = self.operator.inputs[name], self._dtype(name)
        if name in self._pins.values:
            return self._pins.array(name, dtype)
        unfilled = self._once("shape", name, self._draw_shape)
        drawn = [self._draw(name, label, tensor) for label, tensor in members(name, unfilled)]
        if entry.value and not isinstance(self._recipe.example, Invalid):
            built = (self._evaluate(entry.value, **{name: _widen(own)}) for own in drawn)
            drawn = [np.array(values, order="C").astype(dtype) for values in built]
        return drawn if entry.count else next(iter(drawn), None)

    def _draw(self, name: str, label: str, tensor: _Unfilled) -> Array:
        ranges = self.operator.inputs[name].range
        bounds = ranges and ranges.get(tensor.dtype.name)
        allowed = (
            (self._evaluate(bounds.low), self._evaluate(bounds.high)) if bounds and tensor.size else None
        )
        kind = None if isinstance(self._recipe.example, Invalid) else self.operator.inputs[name].matrix
        kept = self._recipe.draws.get(label)
        self._filler = self._filler or Filler(self._choices, len(self.operator.inputs))
        if kept is not None and (values := _cropped(kept, tensor, self._recipe.keeps_tail)) is not None:
            values = self._filler.within(values, allowed) if allowed else values
        else:
            values = self._fill(self._filler, name, tensor, allowed)
            values = structured(values, kind, self._choices) if kind else values
        layout, variant = self._layouts.of(name, label)
        if layout == "expanded":
            values = expanded(values, variant)
        self._draws[label] = values = of_kind(values, kind) if kind else values
        return values

    def _fill(self, filler: Filler, name: str, tensor: _Unfilled, allowed: Range | None) -> Array:
        place, shape, dtype = list(self.operator.inputs).index(name), tensor.shape, tensor.dtype
        if self._choices.fixed.get(EVERY_VALUE) and dtype.itemsize <= 2:
            self._choices.integer(EVERY_VALUE, 0, 1)
            values = every_value(dtype, place, shape)
            return filler.within(values, allowed) if allowed else values
        if self._limits.is_pointwise and is_long(tensor.size):
            return repeated(
                filler.fill(place, (PERIOD,), dtype, allowed, lambda: self._branches(name)), shape
            )
        return filler.fill(place, shape, dtype, allowed, lambda: self._branches(name))

    def _branches(self, name: str) -> Sequence[float]:
        """Asks the reference, on tensors of ones, where it branches."""
        if any(entry.value or entry.matrix for entry in self.operator.inputs.values()):
            return ()
        operator = self.operator
        if name in self._branch_points:
            return self._branch_points[name]

        def ones_like(tensor: Any) -> Tensor:
            return Tensor(np.ones(1 if self._limits.is_pointwise else tensor.shape, tensor.dtype))

        ones = {n: each(ones_like, self._unfilled(n)) for n in operator.inputs}
        attributes = {n: value for n in operator.attributes if (value := self.attribute(n)) is not LEFT_OUT}
        self._branch_points[name] = self._subject.find_branches(
            Call(operator, ones, attributes, self.sizes), name
        )
        return self._branch_points[name]

    def _arranged(self, name: str) -> Any:
        values = self._values(name)
        tensors = [arrange(array, *self._layouts.of(name, label)) for label, array in members(name, values)]
        return tensors if isinstance(values, list) else next(iter(tensors), None)


def _laid_out_for(conditions: list[Expression], case: Case) -> Case:
    """As it is, or else contiguous. No condition can name dy, so that always is."""
    case = replace(case, recipe=replace(case.recipe, dy_layout="contiguous"))
    if not case.meets(conditions):
        case = replace(case, inputs={n: each(lambda t: Tensor(t.values), x) for n, x in case.inputs.items()})
    if unmet := [condition for condition in conditions if not case.meets([condition])]:
        raise Rejected(f"`{unmet[0]}`")
    return case


def _widen(values: Array) -> Array:
    return (
        values.astype(complex if is_complex(values.dtype) else float) if is_inexact(values.dtype) else values
    )


def _cropped(values: Array, tensor: _Unfilled, keeps_tail: bool) -> Array | None:
    """The first or last elements along each axis, if the values are large enough to give them."""
    if values.dtype != tensor.dtype:
        return None
    if values.size == tensor.size:
        return values.reshape(tensor.shape)
    if values.ndim != tensor.ndim or any(a < b for a, b in zip(values.shape, tensor.shape, strict=True)):
        return None
    sizes = zip(values.shape, tensor.shape, strict=True)
    return values[tuple(slice(old - new, old) if keeps_tail else slice(new) for old, new in sizes)].copy()
