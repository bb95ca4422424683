"""Tests the test: whether a spec is right, and whether it could catch anything. No backend takes part."""

import numpy as np

from opconform.cases.satisfiable import check_satisfiable, drawing_from
from opconform.lint import attributes, conditions, examples, gradient, idle, reference, stability, tolerance
from opconform.lint.specimen import Specimen
from opconform.oracle.truth import BrokenReference
from opconform.spec.document import Key, Mistake
from opconform.spec.loader import document_of
from opconform.spec.operator import Operator

_FINDERS = (examples, reference, idle, conditions, attributes, gradient, stability, tolerance)


@np.errstate(all="ignore")
def findings(operator: Operator) -> list[str]:
    """Each as a line that starts with its place. Raises SpecError if the spec has no valid case."""
    check_satisfiable([operator])
    specimen = Specimen(operator)
    found: list[Mistake] = []
    try:
        with drawing_from(operator):
            for finder in _FINDERS:
                found += (each for each in finder.findings(specimen) if not _is_intended(each[0], operator))
    except BrokenReference as error:
        found.append((("reference",), str(error)))
    document = document_of(operator)
    places = [(document.locate(key), text) for key, text in found]
    return [
        place.saying(text if place.path == document.path else f"in {operator.op}, {text}")
        for place, text in places
    ]


def _is_intended(key: Key, operator: Operator) -> bool:
    return key[0] in operator.intended or ".".join(map(str, key[:2])) in operator.intended
