"""Finds what matters to a failure, by changing one thing at a time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opconform.cases.case import Case
from opconform.checks.known_failures import CaseFailure
from opconform.dtypes import Array
from opconform.runner.failures.cuts import axes_of, cut_of
from opconform.runner.failures.retrial import Retrial
from opconform.runner.failures.shrink import with_choices

_TOO_FEW_TO_TELL = 4


def what_matters(retrial: Retrial, case: Case, failure: CaseFailure) -> Iterator[str]:
    if case.operator.random:  # one try that passes would prove nothing
        return
    recipe, defaults = case.recipe, case.operator.defaults
    retrial.extend()
    layouts = {recipe.dy_layout, *(tensor.layout for tensor in case.tensors.values())}
    if layouts != {"contiguous"} and retrial.passes(with_choices(recipe, "layout")):
        yield "passes when contiguous"

    for name, value in case.attributes.items():
        left_out = replace(recipe, choices=recipe.choices | {f"attribute {name}": 0})
        if name in defaults and repr(value) != repr(defaults[name]) and retrial.passes(left_out):
            yield f"passes with {name} at its default"

    size, name, place = max(axes_of(recipe), default=(0, "", 0))
    if size > _TOO_FEW_TO_TELL:
        cut = cut_of(retrial, recipe, name, place)
        if all(retrial.passes(cut.to(recipe, cut.steps(recipe) - 1, tail)) for tail in (False, True)):
            is_only_axis = all(tensor.values.size <= size for tensor in case.tensors.values())
            along = "" if is_only_axis else f" along {name.strip('.') or 'the long axis'}"
            yield f"passes up to {size - cut.step:,} elements{along}"

    if failure.wrong is not None and failure.wrong.size > _TOO_FEW_TO_TELL:
        yield from _where(failure.wrong.ravel())


def _where(wrong: Array) -> Iterator[str]:
    count = int(np.count_nonzero(wrong))
    if count < wrong.size and (wrong[-count:].all() or wrong[:count].all()):
        elements = "element is" if count == 1 else f"{count:,} elements are"
        yield f"only the {'last' if wrong[-1] else 'first'} {elements} wrong"
    elif count > 1:
        yield f"{count:,} of {wrong.size:,} elements are wrong"
