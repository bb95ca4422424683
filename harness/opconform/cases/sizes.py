"""Draws a value for each of a spec's size names."""

from dataclasses import dataclass
from functools import cache
from math import inf, prod

from opconform.cases.case import Limits
from opconform.cases.choices import Choices
from opconform.spec.operator import Input, Operator
from opconform.spec.shapes import Sizes, as_axes

ANY_SHAPE = "..."  # the group of axes that the inputs with no `shape` share
_RANKS = (0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6)
_WORK_PER_ELEMENT = 24  # the product of all sizes bounds the work of a contraction


@dataclass(frozen=True)
class SizeClass:
    sides: tuple[int, int]
    most_axes: int
    elements: int  # in any one tensor, beside a long axis
    favoured: int = 0  # how many axes keep their size when others must give way
    has_most_axes: bool = False  # and not just at most as many


SIZE_CLASSES = {
    "scalar": SizeClass((1, 1), 0, 1),
    "small": SizeClass((1, 5), 6, 625),
    "empty": SizeClass((1, 4), 4, 64),
    "ranked": SizeClass((2, 4), 6, 1024, has_most_axes=True),
    "medium": SizeClass((2, 20), 4, 3000),
    "long": SizeClass((1, 5), 3, 4000, favoured=1),
    "square": SizeClass((33, 48), 2, 2400, favoured=2),
    "tiled": SizeClass((17, 140), 2, 20000, favoured=3),
    "block": SizeClass((17, 32), 1, 2**15, favoured=4),
    "wide block": SizeClass((17, 32), 1, 2**19, favoured=4),
}

Axis = tuple[str, int]  # a size's name, and its place if the name is a group's


def size_names(operator: Operator) -> dict[str, bool]:
    has_free_shape = any(not entry.shape for entry in operator.inputs.values())
    return operator.size_names | ({ANY_SHAPE: True} if has_free_shape else {})


def bounds(operator: Operator, name: str) -> tuple[int, float]:
    """Of a size, or of a group's rank."""
    declared = operator.sizes.get(name)
    return (declared.low({}), declared.high({})) if declared else (0, inf)


def draw_sizes(operator: Operator, limits: Limits, choices: Choices) -> Sizes:
    kind = choices.pick("size class", tuple(SIZE_CLASSES))
    size_class, names = SIZE_CLASSES[kind], size_names(operator)
    ranks = _draw_ranks(operator, names, kind, choices)
    axes = [(name, place) for name in names for place in range(ranks.get(name, 1))]
    ends = {axis: (0, inf) if names[axis[0]] else bounds(operator, axis[0]) for axis in axes}
    extents = {axis: choices.integer(f"size {axis[0]} {axis[1]}", *size_class.sides) for axis in axes}

    if size_class.has_most_axes and choices.fixed.get("size units"):
        units = choices.integer("size units", 0, 2**6)
        extents |= {axis: 1 for place, axis in enumerate(axes) if units >> place & 1}

    turns = [
        axis for axis in reversed(axes) if (ends[axis][0] == 0 if kind == "empty" else ends[axis][1] > 16)
    ]
    turn = choices.integer("size turn", 0, len(turns) - 1) if turns else 0
    favoured = (turns[turn:] + turns[:turn])[: max(size_class.favoured, 1)]
    budget = size_class.elements
    if turns and kind == "empty":
        extents[favoured[0]] = 0
    elif turns and kind == "long":
        length = choices.integer("size length", 1, 2**25)
        extents[favoured[0]] = length = min(length, limits.max_elements)
        budget = max(budget, length * (4 if length < 2**13 else 2 if length < 2**18 else 1))
    _fit(operator, extents, favoured[: size_class.favoured], min(budget, limits.max_elements))

    multiples = _multiples((*operator.require, *limits.require))
    seeks_multiples = len(multiples) > 1 and choices.integer("size multiples", 0, 1)
    for axis in axes:
        if seeks_multiples:
            step = choices.pick(f"size multiple {axis[0]} {axis[1]}", multiples)
            extents[axis] += -extents[axis] % step
        extents[axis] = _within(extents[axis], *ends[axis])
    return {
        name: tuple(extents[name, place] for place in range(ranks[name])) if is_group else extents[name, 0]
        for name, is_group in names.items()
    }


def _draw_ranks(operator: Operator, names: dict[str, bool], kind: str, choices: Choices) -> dict[str, int]:
    size_class, groups = SIZE_CLASSES[kind], [name for name, is_group in names.items() if is_group]
    most = size_class.most_axes if len(names) == 1 else min(size_class.most_axes, 3)
    if size_class.favoured or size_class.has_most_axes:
        most = choices.integer("size most axes", 0, most)
    # A class with long or empty axes needs an axis to work on.
    needs_axis = len(groups) == len(names) and kind not in ("scalar", "small")
    least = most if size_class.has_most_axes else int(needs_axis)
    table = [rank for rank in _RANKS if least <= rank <= max(most, least)]
    return {
        name: _within(choices.pick(f"size rank {name}", table), *bounds(operator, name)) for name in groups
    }


def _within(size: int, low: int, high: float) -> int:
    if size < low:
        size = low + max(size - 1, 0)
    return size if size <= high else low + (size - low) % (int(high) - low + 1)


def _fit(operator: Operator, extents: dict[Axis, int], favoured: list[Axis], budget: int) -> None:
    """Halves axes, the favoured ones last, until each tensor and the work fit the budget."""
    if prod(extents.values()) <= budget:
        return
    mentions = list(map(names_in, operator.inputs.values()))
    most_work = _WORK_PER_ELEMENT * min(budget, 2**15) + budget

    def is_too_large() -> bool:
        work = prod(extents.values())
        tensors = (prod(size for (name, _), size in extents.items() if name in names) for names in mentions)
        return work > budget and (work > most_work or max(tensors) > budget)

    while is_too_large():
        others = [axis for axis in extents if axis not in favoured and extents[axis] > 1]
        largest = max(others or extents, key=extents.__getitem__)
        extents[largest] = (extents[largest] + 1) // 2


def largest_input(operator: Operator, sizes: Sizes) -> int:
    """Roughly, in elements."""
    return max(
        prod(prod(as_axes(size)) for name, size in sizes.items() if name in names)
        for names in map(names_in, operator.inputs.values())
    )


def names_in(entry: Input) -> set[str]:
    """Of its shape."""
    return {name for form in entry.shape for extent in form for name in extent.size.names} or {ANY_SHAPE}


@cache
def _multiples(conditions: tuple) -> tuple[int, ...]:
    """A condition such as `d % 16 == 0` or `n > 100` names the sizes that are likely to meet it."""
    written = {number for condition in conditions for number in condition.integers if number > 2}
    return (1, *sorted(written), *sorted(written), *sorted(number + 1 for number in written))
