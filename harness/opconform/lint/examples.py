"""Each example is run, has the shapes that the spec declares, and agrees with the reference."""

from collections.abc import Iterator

from opconform.backend.call import members
from opconform.cases.case import Case
from opconform.cases.satisfiable import case_of
from opconform.checks.examples import find_example_mismatch
from opconform.dtypes import Shape
from opconform.lint.specimen import Specimen
from opconform.spec.document import Mistake
from opconform.spec.example import Example
from opconform.spec.shapes import Form, Sizes, bind, pair_up


def findings(specimen: Specimen) -> Iterator[Mistake]:
    operator = specimen.operator
    for index, example in enumerate(operator.examples):
        if not (case := case_of(operator, example)):
            yield ("examples", index), "it is never run: it is for no dtype here, or does not meet `require`"
        elif misfit := next(_misfits(case, example), None):
            yield ("examples", index), misfit
        elif mismatch := find_example_mismatch(operator, example):
            yield ("examples", index, "outputs"), f"the reference disagrees with this: {mismatch}"


def _misfits(case: Case, example: Example) -> Iterator[str]:
    operator = case.operator
    given = [
        (label, entry.shape, tensor.values.shape)
        for name, entry in operator.inputs.items()
        if name in example.inputs | example.shapes and entry.shape
        if not (entry.broadcast or entry.ragged or entry.value)
        for label, tensor in members(name, case.inputs[name])
    ]
    sizes = case.sizes | bind([pair[1:] for pair in given], operator.size_names, case.scope())
    for label, forms, shape in given:
        if not any(_may_fit(form, shape, sizes) for form in forms):
            declared = " or ".join(str(list(form)) for form in forms)
            yield f"{label} has shape {shape}, which does not fit {declared} and the other inputs"


def _may_fit(form: Form, shape: Shape, sizes: Sizes) -> bool:
    """Only names and numbers are held to it, since an expression may stand for any number of axes."""
    is_plain = all(extent.name in sizes or extent.size.source.isdigit() for extent in form)
    if not is_plain or sum(extent.is_group for extent in form) > 1:
        return True
    pairs = pair_up(form, shape)
    return pairs is not None and all(extent.size(sizes) == part for extent, part in pairs)
