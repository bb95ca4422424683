"""What a spec declares takes effect. A key that no case bears out promises a test that never happens."""

from collections.abc import Iterator

from opconform.backend.call import members
from opconform.cases.samples import PLAIN
from opconform.dtypes import is_inexact
from opconform.errors import suggestion
from opconform.lint.specimen import Specimen
from opconform.spec.consistency import expressions
from opconform.spec.document import Mistake
from opconform.spec.operator import Operator

_CASES = 100


def findings(specimen: Specimen) -> Iterator[Mistake]:
    yield from _as_written(specimen.operator)
    if any(case for dtype in specimen.kinds for case in specimen.cases(dtype, 1)):
        yield from _gradients(specimen)
        yield from _overwrites(specimen)
    else:
        cause = f"an empty tensor, a value that is not finite, or over {PLAIN.max_elements:,} elements"
        yield ("inputs",), f"lint can try no case, since each has {cause}"


def _as_written(operator: Operator) -> Iterator[Mistake]:
    used = {name for _, expression in expressions(operator, ()) for name in expression.names}
    for name in (name for name in operator.sizes if name not in used):
        yield ("sizes", name), f"nothing uses this size{suggestion(name, used & operator.size_names.keys())}"
    if operator.gradient.model_fields_set and "inputs" not in operator.gradient.model_fields_set:
        yield ("gradient",), "it lists no `inputs`, so no gradient is tested"
    if operator.tolerance and operator.tolerance.keys().isdisjoint(operator.dtypes):
        yield ("tolerance",), "it is for none of the dtypes under test"


def _gradients(specimen: Specimen) -> Iterator[Mistake]:
    for name in specimen.operator.gradient.inputs:
        cases = (case for dtype in specimen.kinds for case in specimen.cases(dtype, _CASES))
        if not any(is_inexact(t.values.dtype) for c in cases for _, t in members(name, c.inputs[name])):
            yield ("gradient", name), f"{name} is never a float, so it has no gradient"


def _overwrites(specimen: Specimen) -> Iterator[Mistake]:
    operator = specimen.operator
    declared = {("in_place", name): name for name in operator.in_place}
    into = {("outputs", name, "into"): y.into for name, y in operator.outputs.items() if y.into}
    for key, name in (declared | into).items() if operator.reference else ():
        fits = (
            y.value.shape == tensor.values.shape
            for dtype in specimen.kinds
            for case, truth in specimen.truths(dtype, _CASES)
            for _, tensor in members(name, case.inputs[name])
            for y in truth.outputs
        )
        if not any(fits):
            yield key, f"no output has the shape of {name}, so none can overwrite it"
