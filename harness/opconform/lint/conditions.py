"""`require` leaves enough cases. The generator tries again, but what survives is narrow, and slow to find."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

from opconform.cases.case import Limits, Recipe, Rejected
from opconform.cases.choices import seeded
from opconform.cases.draft import Draft, Subject
from opconform.cases.plan import sized
from opconform.lint.specimen import Specimen
from opconform.spec.document import Mistake

_DRAWS, _LEAST_MET = 300, 45
# Kernels often ask for whole tiles, and the generator steers straight to them.
_TILE = "(2|4|8|16|32|64|128|256)"
_ALIGNMENT = re.compile(rf"[\w.\[\]-]+ *(% *{_TILE} *== *0|>= *{_TILE})")
_ADVICE = "build what it asks for into a shape, `sizes`, a `range` or a `value`"


def findings(specimen: Specimen) -> Iterator[Mistake]:
    operator = specimen.operator
    parts = [
        (index, part) for index, condition in enumerate(operator.require) for part in condition.conjuncts
    ]
    owners = {part: index for index, part in parts if not _ALIGNMENT.fullmatch(part.source)}
    unaligned = operator.model_copy(update={"require": tuple(owners)})
    subject, source = Subject(unaligned, specimen.kinds[0], Limits(max_elements=2**12)), seeded(Random(0))
    rejections, met = Counter[int](), 0
    for kind in islice(cycle(("small", "medium", "long", "medium")), _DRAWS if owners else 0):
        draft = Draft(subject, source, Recipe(sized(kind)))
        try:
            draft.check()
            met += 1
        except Rejected as rejection:
            if str(rejection).startswith(f"`{(unmet := draft.conditions[draft.conditions_met])}`"):
                rejections[owners[unmet]] += 1
        if met >= _LEAST_MET:
            return
    if (total := met + rejections.total()) and met / total < _LEAST_MET / _DRAWS:
        index, count = rejections.most_common(1)[0]
        share = f"the conditions reject {1 - met / total:.0%} of the cases drawn"
        yield ("require", index), f"{share}, and `{operator.require[index]}` {count / total:.0%}; {_ADVICE}"
