"""Finds the undeclared precision flags under which a failed check would pass."""

from contextlib import suppress
from itertools import islice

import numpy as np

from opconform.backend.profile import Shortcut
from opconform.cases.draft import Subject
from opconform.cases.generator import NoCase, planned_cases
from opconform.checks.bench import Bench
from opconform.checks.trial import Trial
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.results import OmissionCode
from opconform.runner.tally import Tally

_MAX_CASES = 24


def find_precision_hints(bench: Bench, subject: Subject, tally: Tally) -> list[str]:
    """Return the flags under each of which the whole check would pass and be conclusive."""
    is_complete = not tally.error and not tally.has_omission(OmissionCode.TIME_LIMIT)
    if not is_complete or bench.operator.random or not bench.operator.reference:
        return []
    return [
        flag
        for flag in tally.failure_log.iterate_hints()
        if _is_conclusive(bench, subject, tally.check, flag)
    ]


@np.errstate(all="ignore")
def _is_conclusive(bench: Bench, subject: Subject, check: str, flag: Shortcut) -> bool:
    """Return whether some case keeps a tight tolerance under `flag`. The kernel is not called."""
    side, is_gradient = (
        bench.side.add_flags([flag]),
        check == "gradient" and not bench.operator.matched_reference,
    )
    with suppress(NoCase):
        for case in islice(planned_cases(subject, seed=0), _MAX_CASES):
            trial = Trial(bench, case)
            with suppress(Unjudgeable, BrokenReference):
                tensors = (
                    trial.gradient_truth(side).gradients.values()
                    if is_gradient
                    else trial.truth(side).outputs
                )
                if any(each.compare(each.value.astype(each.dtype)).is_telling for each in tensors):
                    return True
    return False
