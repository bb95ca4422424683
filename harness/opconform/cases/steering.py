"""Brings a draft to meet conditions that luck seldom meets, such as `d % 128 == 0`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import log, prod
from random import Random

from opconform.cases.case import Recipe, Rejected
from opconform.cases.choices import seeded
from opconform.cases.draft import Draft, Subject
from opconform.cases.sizes import bounds, largest_input, names_in
from opconform.dtypes import Shape
from opconform.spec.operator import Operator
from opconform.spec.shapes import Sizes, as_axes

_TRIALS = 80  # for each condition
_SINGLY = 12  # changes of one size, before all are rounded up at once
_TAILS = (0, 1, 2, 6)  # how many of a group's last axes are rounded then
_RANKS = range(6)
_SHORT = 5
_ROOM = 2**17  # elements; the plan has rows of its own for larger tensors
_STAYS_LEAST = 0.3  # how often an axis stays at the least size that the conditions allow
_FREE = ("shape", "has", "dtype", "size count")  # choices that shape a tensor, beside its sizes


def steered(draft: Draft, recipe: Recipe, subject: Subject, random: Random) -> Draft:
    """The best draft, right or not.

    The least changes would bring every short axis to one size, such as a single tile. So those that had to
    grow are sent further, and mended again.
    """
    least, is_met = _mended(draft, recipe, subject, random)
    operator, room = subject.operator, min(_ROOM, subject.limits.max_elements)
    spare = room / max(largest_input(operator, least.sizes), 1)
    if is_met and (sizes := _stretched(draft.sizes, least.sizes, spare, random)) != least.sizes:
        start = replace(least, sizes=sizes)
        further, is_met = _mended(Draft(subject, seeded(random), start), start, subject, random)
        if is_met and largest_input(operator, further.sizes) <= room and _is_within(operator, further.sizes):
            return Draft(subject, seeded(random), further)
    return Draft(subject, seeded(random), least)


def _stretched(planned: Sizes, least: Sizes, spare: float, random: Random) -> Sizes:
    """Each axis that grew twofold or more, times a factor with a long tail. Together, `spare` at most."""
    axes = {name: list(as_axes(size)) for name, size in least.items()}
    grown = []
    for name, own in axes.items():
        before = as_axes(planned[name])
        lost = max(set(before) - set(own), default=1)
        grown += [(name, i) for i, n in enumerate(own) if n not in before and n > _SHORT and n >= 2 * lost]
    for name, place in random.sample(grown, len(grown)):
        if 1 < (factor := (1 - _STAYS_LEAST) / (1 - random.random())) <= spare:
            axes[name][place] = int(axes[name][place] * factor)
            spare /= factor
    return {name: tuple(own) if isinstance(least[name], tuple) else own[0] for name, own in axes.items()}


def _mended(draft: Draft, recipe: Recipe, subject: Subject, random: Random) -> tuple[Recipe, bool]:
    """Mends the first condition that fails, again and again, by the least change. True if all then hold."""
    source = seeded(random)

    def progress(candidate: Draft) -> int:
        with suppress(Rejected):
            candidate.check(trusts_shapes=True)
        return candidate.conditions_met

    met = progress(draft)
    while met < len(draft.conditions):
        current = Recipe(recipe.choices | draft.choices, draft.sizes)
        trials = (
            Draft(subject, source, r) for r in islice(_changes(draft, current, subject, random), _TRIALS)
        )
        if (better := next((trial for trial in trials if progress(trial) > met), None)) is None:
            break
        draft, met = better, better.conditions_met
    return Recipe(recipe.choices | draft.choices, draft.sizes), met == len(draft.conditions)


def _changes(draft: Draft, recipe: Recipe, subject: Subject, random: Random) -> Iterator[Recipe]:
    """For the condition that fails: other attributes if it names some, then other sizes, then other forms."""
    operator, names = subject.operator, draft.conditions[draft.conditions_met].names

    def redrawn(labels: tuple[str, ...], times: int) -> Iterator[Recipe]:
        kept = {label: value for label, value in recipe.choices.items() if not label.startswith(labels)}
        return iter([replace(recipe, choices=kept)] * times if len(kept) < len(recipe.choices) else [])

    attributes = tuple(f"attribute {name}" for name in operator.attributes if name in names)
    yield from redrawn(attributes, 12)
    named = [name for name in recipe.sizes if name in names]
    if tensors := [name for name in operator.inputs if name in names]:
        yield from redrawn(_FREE, 6)
    numbers = {number for condition in draft.conditions for number in condition.integers if number > 0}
    # A long axis was planned, and stays near its length. A short one may be any of several.
    blur = {
        name: 1.5 if max(as_axes(size), default=0) <= _SHORT else 0.2 for name, size in recipe.sizes.items()
    }
    candidates = [
        (_distance(recipe.sizes[name], size) + random.random() * blur[name], name, size)
        for name in (recipe.sizes if tensors else named)
        for size in _near(recipe.sizes, name, numbers, *bounds(operator, name), random)
    ]
    for place, (_, name, size) in enumerate(sorted(candidates, key=lambda candidate: candidate[0])):
        if place == _SINGLY:  # the condition may be about several axes, as in `all(n % 32 == 0 for n in ...)`
            own = set(named).union(*(names_in(operator.inputs[tensor]) for tensor in tensors))
            steps = sorted(draft.conditions[draft.conditions_met].integers - {0, 1})
            for step, tail in product(steps, _TAILS):
                rounded = {n: _rounded_up(old, step, tail) for n, old in recipe.sizes.items() if n in own}
                if _is_within(operator, rounded):
                    yield replace(recipe, sizes=recipe.sizes | rounded)
        yield replace(recipe, sizes=recipe.sizes | {name: size})
        twins = [other for other, old in recipe.sizes.items() if old == recipe.sizes[name]]
        together = dict.fromkeys(twins, size)
        if len(twins) > 1 and _is_within(operator, together):  # an earlier condition may want them equal
            yield replace(recipe, sizes=recipe.sizes | together)
    yield from redrawn(("attribute", *_FREE), 12)


def _rounded_up(size: int | Shape, step: int, tail: int) -> int | Shape:
    if not isinstance(size, tuple):
        return size + -size % step
    return tuple(n + -n % step * (len(size) - place <= tail) for place, n in enumerate(size))


def _is_within(operator: Operator, sizes: Sizes) -> bool:
    """Of the bounds that the spec gives each size, or each group's rank."""
    ends = [(len(own) if isinstance(own, tuple) else own, *bounds(operator, n)) for n, own in sizes.items()]
    return all(low <= size <= high for size, low, high in ends)


def _near(
    sizes: Sizes, name: str, numbers: set[int], low: int, high: float, random: Random
) -> set[int | Shape]:
    """Other values for a size; or for a group, other ranks and other values for one of its axes."""
    own, others = sizes[name], {axis for size in sizes.values() for axis in as_axes(size)}
    if not isinstance(own, tuple):
        return {size for size in _likely(own, numbers, others) if low <= size <= high}
    ranked = {_with_rank(own, rank, random) for rank in _RANKS if low <= rank <= high}
    resized = {
        (*own[:place], size, *own[place + 1 :])
        for place, axis in enumerate(own)
        for size in _likely(axis, numbers, others)
    }
    return {group for group in ranked | resized if group != own}


def _likely(size: int, numbers: set[int], others: set[int]) -> set[int]:
    """The numbers that the conditions hold, their multiples, powers of two, and the case's other sizes."""
    starts = {size, *numbers}
    multiples = {max(start + -start % step, step) for start in starts for step in numbers}
    scaled = {step * size for step in numbers if size <= _SHORT}
    powers = {2 ** max(start - 1, 0).bit_length() for start in starts}
    wrapped = {size % number + 1 for number in numbers}
    return {*scaled, *multiples, *powers, *wrapped, *others, *(n + 1 for n in numbers), 1} - {size}


def _with_rank(group: Shape, rank: int, random: Random) -> Shape:
    """Keeps the longest axes."""
    dropped = sorted(range(len(group)), key=lambda axis: group[axis] or float("inf"))[
        : max(len(group) - rank, 0)
    ]
    added = [random.randint(1, _SHORT) for _ in range(rank - len(group))]
    return (*added, *(size for axis, size in enumerate(group) if axis not in dropped))


def _distance(old: int | Shape, new: int | Shape) -> float:
    return abs(log((prod(as_axes(old)) + 1) / (prod(as_axes(new)) + 1)))
