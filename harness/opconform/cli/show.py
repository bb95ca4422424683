"""`opconform show`."""

import re
from collections.abc import Iterator
from itertools import islice
from textwrap import indent
from typing import Any

import numpy as np

from opconform.cases.case import Case
from opconform.cases.samples import ordinary_cases
from opconform.cases.satisfiable import check_satisfiable, drawing_from
from opconform.checks.messages import show_inputs
from opconform.dtypes import DTYPES, element_name
from opconform.oracle.expected import Expected
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, find_truth, output_names
from opconform.runner.options import Options
from opconform.runner.project import with_project_defaults
from opconform.spec.catalogue import Catalogue
from opconform.spec.fields import Tolerance
from opconform.spec.operator import Input, Operator

_SAMPLES, _TRIED, _ELEMENTS_SHOWN = 3, 24, 3


def main(op: str, **given: Any) -> int:
    operator = Catalogue(Options.checked(**with_project_defaults(given)).specs).find(op)
    check_satisfiable([operator])
    with drawing_from(operator):
        samples = list(_samples(operator))
    print(f"{operator.signature} -> {', '.join(operator.output_names)}\n{operator.summary}\n")
    rows = {
        "tags": ", ".join(operator.tags),
        "dtypes": ", ".join(operator.dtypes),
        "inputs": "\n".join(
            f"{name}: {', '.join(_traits(entry))}" for name, entry in operator.inputs.items()
        ),
        "require": "\n".join(map(str, operator.require)),
        "reference": str(operator.torch_reference or operator.reference or "none"),
        "properties": "\n".join(map(str, operator.properties)),
        "tolerance": _tolerances(operator),
        "gradient": ", ".join(operator.gradient.inputs),
        "in place": ", ".join(operator.in_place),
        "cases": "\n".join(samples),
        "spec": str(operator.path),
    }
    for label, text in rows.items():
        if text:
            print(f"{label:12}{indent(text, ' ' * 12).lstrip()}")
    return 0


def _tolerances(operator: Operator) -> str:
    dtypes_by_text: dict[str, list[str]] = {}
    for dtype in operator.dtypes:
        dtypes_by_text.setdefault(_words(operator.tolerance.get(dtype)), []).append(dtype)
    lines = [f"{', '.join(dtypes)}: {text}" for text, dtypes in dtypes_by_text.items()]
    return next(iter(dtypes_by_text)) if len(lines) == 1 else "\n".join(lines)


def _words(tolerance: Tolerance | None) -> str:
    if tolerance is None:
        return "derived for each element from the reference"
    return ", ".join(f"{name} {value:g}" for name, value in tolerance if value) or "exact"


def _traits(entry: Input) -> Iterator[str]:
    yield " or ".join(str(list(form)) for form in entry.shape) or "any shape"
    if entry.dtype:
        yield " or ".join(re.sub(r"^np.dtype\('(\w+)'\)$", r"\1", dtype.source) for dtype in entry.dtype)
    if ranges := dict.fromkeys(f"from {ends.low} to {ends.high}" for ends in entry.range.values()):
        yield " or ".join(ranges) + " by dtype" * (len(ranges) > 1 or len(entry.range) < len(DTYPES))
    if entry.matrix:
        yield entry.matrix


def _samples(operator: Operator) -> Iterator[str]:
    """The smallest of some ordinary cases, each with what its outputs may be."""
    dtype = DTYPES["float32" if "float32" in operator.dtypes else operator.dtypes[-1]]
    cases = sorted(islice(ordinary_cases(operator, dtype), _TRIED), key=lambda case: case.elements)
    by_shapes = {tuple(t.values.shape for t in case.tensors.values()): case for case in cases}
    described = ((case, _outputs(case, dtype)) for case in by_shapes.values())
    telling = ((case, lines) for case, lines in described if lines is not None)
    for case, lines in islice(telling, _SAMPLES):
        yield f"{dtype} {show_inputs(case)}"
        yield from (f"  {line}" for line in lines)


def _outputs(case: Case, dtype: np.dtype) -> list[str] | None:
    """None if they are all empty."""
    if not case.operator.reference:
        return []
    try:
        truth = find_truth(case, dtype, Accuracy())
    except (BrokenReference, Unjudgeable) as error:
        return [str(error)]
    if not any(y.value.size for y in truth.outputs):
        return None
    names = output_names(case.operator, len(truth.outputs), truth.is_tuple)
    return [
        f"{name} of shape {y.value.shape}: {_first(name, y)}"
        for name, y in zip(names, truth.outputs, strict=True)
    ]


def _first(name: str, y: Expected) -> str:
    indices = islice(np.ndindex(y.value.shape), _ELEMENTS_SHOWN)
    shown = [f"{element_name(name, index)} = {y.describe(index)}" for index in indices]
    return ", ".join(shown + ["..."] * (y.value.size > _ELEMENTS_SHOWN)) or "empty"
