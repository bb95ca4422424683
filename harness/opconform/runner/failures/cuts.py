"""How an axis of a case may be shortened, so that the case still meets its conditions."""

from dataclasses import dataclass, replace
from itertools import product

from opconform.cases.case import Recipe
from opconform.cases.sizes import Axis
from opconform.runner.failures.retrial import Retrial
from opconform.spec.shapes import as_axes


@dataclass(frozen=True)
class Cut:
    """Axes that stay equal, and a multiple of a step."""

    axes: tuple[Axis, ...]
    step: int = 1

    def steps(self, recipe: Recipe) -> int:
        name, place = self.axes[0]
        return as_axes(recipe.sizes[name])[place] // self.step

    def to(self, recipe: Recipe, steps: int, keeps_tail: bool = False) -> Recipe:
        sizes, size = dict(recipe.sizes), steps * self.step
        for name, place in self.axes:
            old = sizes[name]
            sizes[name] = (*old[:place], size, *old[place + 1 :]) if isinstance(old, tuple) else size
        return replace(recipe, sizes=sizes, keeps_tail=keeps_tail)


def axes_of(recipe: Recipe) -> list[tuple[int, str, int]]:
    """Each axis: its size, its name, and its place in its group."""
    return [
        (size, name, place) for name, own in recipe.sizes.items() for place, size in enumerate(as_axes(own))
    ]


def cut_of(retrial: Retrial, recipe: Recipe, name: str, place: int) -> Cut:
    """The finest that is allowed: `d % 16 == 0` asks for steps of 16, and `m == n` for both at once."""
    subject, alone, size = retrial.subject, ((name, place),), as_axes(recipe.sizes[name])[place]
    conditions = (*subject.limits.require, *subject.operator.require)
    if not conditions:
        return Cut(alone)
    numbers = {1, *(number for condition in conditions for number in condition.integers)}
    steps = sorted(number for number in numbers if 0 < number < size and size % number == 0)
    twins = tuple((other, index) for own, other, index in axes_of(recipe) if own == size)
    cuts = [Cut(*way) for way in product(dict.fromkeys([alone, twins]), steps)]
    allowed = (cut for cut in cuts if retrial.make(cut.to(recipe, cut.steps(recipe) - 1)))
    return next(allowed, Cut(alone)) if len(cuts) > 1 else Cut(alone)
