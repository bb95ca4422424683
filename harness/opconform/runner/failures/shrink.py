"""Shrinks a failing case to the smallest shape, plainest layout and simplest values that still fail.

Hypothesis shrinks the choices first. That stalls when one rare value is the cause, since other choices give
other values, so the second stage keeps the values and slices the tensors. Both edit only the recipe, so
every case that they try is valid.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

import numpy as np

from opconform.cases.attributes import MODES
from opconform.cases.case import Case, Recipe
from opconform.checks.known_failures import CaseFailure
from opconform.dtypes import Array, Shape, from_parts, is_complex, is_float
from opconform.runner.failures.cuts import Cut, axes_of, cut_of
from opconform.runner.failures.retrial import Retrial

_SMALL_ENOUGH = 8
_MOST_TRIALS = 1500
_ONE_BY_ONE = 24  # elements; larger tensors are simplified by halves
_STRUCTURE = ("attribute", "has", "size count", "shape", "layout of", "dtype", "dy")  # of choices
_LIKELY_SIZES = sorted({0, 1, 2, 3, 5, 6, 7, *(2**power + step for power in range(2, 25) for step in (0, 1))})


def with_choices(recipe: Recipe, prefix: str) -> Recipe:
    """With the choices whose labels start so at their simplest."""
    return replace(
        recipe, choices={label: v for label, v in recipe.choices.items() if not label.startswith(prefix)}
    )


def shrink(retrial: Retrial, case: Case, failure: CaseFailure) -> tuple[Case, CaseFailure]:
    example = case.recipe.example
    if example and (example.inputs or example.shapes):
        return case, failure
    is_large = max(tensor.values.size for tensor in case.tensors.values()) > _SMALL_ENOUGH
    if is_large and not example and not retrial.is_costly:
        from opconform.runner.failures.search import shrink_choices

        case, failure = shrink_choices(retrial, case, failure)
    slicer = _Slicer(retrial, case, failure)
    before = None
    while before is not slicer.case and slicer.may_go_on:
        before = slicer.case
        slicer.cut_axes()
        slicer.simplify_choices()
        slicer.merge_axes()
        if slicer.case is before:  # simple values could hide the fault in a smaller case, so they come last
            slicer.simplify_values()
    return slicer.case, slicer.failure


class _Slicer:
    def __init__(self, retrial: Retrial, case: Case, failure: CaseFailure):
        self._retrial, self.case, self.failure = retrial, case, failure
        self._bounds = case.operator.sizes

    @property
    def may_go_on(self) -> bool:
        return self._retrial.has_time and self._retrial.count < _MOST_TRIALS

    @property
    def _recipe(self) -> Recipe:
        return self.case.recipe

    def _adopts(self, recipe: Recipe) -> bool:
        case = self._retrial.make(recipe) if self.may_go_on else None
        if case is None or case.elements > self.case.elements or _is_same(case, self.case):
            return False
        if failing := self._retrial.surely_fails(case):
            self.case, self.failure = failing
        return bool(failing)

    def _least(self, name: str) -> int:
        return self._bounds[name].low({}) if name in self._bounds else 0

    def cut_axes(self) -> None:
        for _, name, place in sorted(axes_of(self._recipe), reverse=True):
            cut = cut_of(self._retrial, self._recipe, name, place)
            named = [name for name, _ in cut.axes if not isinstance(self._recipe.sizes[name], tuple)]
            least = max([1, *map(self._least, named)])
            for keeps_tail in (False, True):
                self._cut(cut, least, keeps_tail)

    def _cut(self, cut: Cut, least: int, keeps_tail: bool) -> None:
        """Tries the sizes at which kernels change their path, from the smallest; then bisects. In steps."""
        passing, failing = (least - 1) // cut.step, cut.steps(self._recipe)
        for steps in [steps for steps in _LIKELY_SIZES if passing < steps < failing]:
            if self._adopts(cut.to(self._recipe, steps, keeps_tail)):
                failing = steps
                break
            passing = steps
        while failing - passing > 1:
            steps = failing - 1 if failing in _LIKELY_SIZES else (passing + failing) // 2
            if self._adopts(cut.to(self._recipe, steps, keeps_tail)):
                failing = steps
            else:
                passing = steps

    def merge_axes(self) -> None:
        """Joins a group's axes into one, or failing that drops those of size 1."""
        for name, group in self._recipe.sizes.items():
            if isinstance(group, tuple) and len(group) > 1 >= self._least(name):
                self._regroup(name, (prod(group),))
        for size, name, place in reversed(axes_of(self._recipe)):
            group = self._recipe.sizes[name]
            if isinstance(group, tuple) and size == 1 and len(group) > max(self._least(name), 1):
                self._regroup(name, group[:place] + group[place + 1 :])

    def _regroup(self, name: str, group: Shape) -> None:
        """An axis attribute now means another axis, so each attribute's ends are tried too."""
        recipe = replace(self._recipe, sizes=self._recipe.sizes | {name: group})
        ends = [{f"attribute {n}": MODES.index(end)} for n in self.case.attributes for end in ("low", "high")]
        any(self._adopts(replace(recipe, choices=recipe.choices | end)) for end in [{}, *ends])

    def simplify_choices(self) -> None:
        self._adopts(with_choices(self._recipe, "layout"))
        for label in [label for label in self._recipe.choices if label.startswith(_STRUCTURE)]:
            # How many tensors a list holds may have a least number, so it goes down by steps.
            for value in range(self._recipe.choices.get(label, 0))[: None if "count" in label else 1]:
                if self._adopts(replace(self._recipe, choices=self._recipe.choices | {label: value})):
                    break

    def simplify_values(self) -> None:
        for label in list(self._recipe.draws):
            for part in _parts(self._recipe.draws[label].size):
                is_twofold = is_complex(self._recipe.draws[label].dtype)
                for simpler in (_simpler_real, _simpler_imaginary) if is_twofold else (_simpler,):
                    draws = self._recipe.draws
                    any(
                        self._adopts(replace(self._recipe, draws=draws | {label: v}))
                        for v in simpler(draws[label], part)
                    )


def _parts(count: int) -> list[slice]:
    if count <= _ONE_BY_ONE:
        return [slice(None), *(slice(index, index + 1) for index in range(count if count > 1 else 0))]
    return [slice(None), slice(-1), slice(1, None), slice(count // 2), slice(count // 2, None)]


def _simpler(values: Array, part: slice) -> Iterator[Array]:
    """The ever less simple forms of a part, up to the one that it already has."""
    old = values.reshape(-1)[part]
    forms = [np.zeros_like(old), np.ones_like(old) * (old != 0)]
    if is_float(values.dtype):
        wide = old.astype(np.float64)
        short = np.array([float(f"{value:.1e}") for value in wide]) if old.size <= _ONE_BY_ONE else wide
        with np.errstate(all="ignore"):
            forms += [form.astype(old.dtype) for form in (np.sign(wide), np.rint(short), short)]
    for new in forms:
        if new.tobytes() == old.tobytes():
            return
        changed = values.copy()
        changed.reshape(-1)[part] = new
        yield changed


def _simpler_real(values: Array, part: slice) -> Iterator[Array]:
    return (from_parts(real, values.imag) for real in _simpler(values.real.copy(), part))


def _simpler_imaginary(values: Array, part: slice) -> Iterator[Array]:
    return (from_parts(values.real, imaginary) for imaginary in _simpler(values.imag.copy(), part))


def _is_same(a: Case, b: Case) -> bool:
    def key(case: Case) -> tuple:
        tensors = [(t.values.shape, t.strides, t.offset, t.values.tobytes()) for t in case.tensors.values()]
        return tensors, repr(case.attributes), case.recipe.dy_layout, case.recipe.choices.get("dy")

    return a.elements == b.elements and key(a) == key(b)
