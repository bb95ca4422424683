"""Small cases of ordinary values, for looking at a spec and not at a kernel."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from random import Random

import numpy as np

from opconform.cases.case import Case, Limits, Recipe, Rejected
from opconform.cases.choices import seeded
from opconform.cases.draft import Subject, make_case
from opconform.cases.generator import NoCase, planned_cases
from opconform.cases.plan import filled, sized
from opconform.spec.operator import Operator

PLAIN = Limits(max_elements=2**16, layouts=("contiguous",))
_ATTEMPTS, _PLANNED = 400, 100


def ordinary_cases(operator: Operator, dtype: np.dtype, seed: int = 0) -> Iterator[Case]:
    """Up to a few hundred, none of them empty. Where luck does not meet the conditions, the plan's follow."""
    subject, source = Subject(operator, dtype, PLAIN), seeded(Random(seed))
    shapes = [sized("ranked", most_axes=rank) for rank in (1, 2, 1, 3, 2, 4)] + [sized("small")]
    for row in islice(cycle(shapes), _ATTEMPTS):
        with suppress(Rejected):
            case = make_case(subject, source, Recipe(row | filled("normal", "all") | {"matrix": 0}))
            if _is_ordinary(case):
                yield case
    with suppress(NoCase):
        yield from filter(_is_ordinary, islice(planned_cases(subject, seed), _PLANNED))


@np.errstate(all="ignore")
def _is_ordinary(case: Case) -> bool:
    return all(t.values.size and np.isfinite(t.values).all() for t in case.tensors.values())
