"""Refuses a profile whose condition gives no boolean on any case of a job."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from opconform.backend.conditions import MissingOperandError, NotApplicableError, evaluate_strictly
from opconform.cases.draft import Subject
from opconform.cases.generator import NoCase, planned_cases
from opconform.checks.bench import Bench
from opconform.spec.expression import Expression

_MAX_CASES, _MAX_ELEMENTS = 64, 2**10


def validate_conditions(bench: Bench, subject: Subject) -> None:
    """Raise a `ConditionError` for a `when` or `require` that would silently excuse or exclude cases."""
    sides = [side for side in (bench.side, bench.against) if side]
    conditions = [entry.when for side in sides for entry in side.terms.known if entry.when]
    conditions += [condition for side in sides for condition in side.terms.require]
    pending: dict[Expression, NotApplicableError | None] = dict.fromkeys(conditions)
    if not pending:
        return
    unlimited = replace(subject, limits=replace(subject.limits, require=(), max_elements=_MAX_ELEMENTS))
    with suppress(NoCase):
        for case in islice(planned_cases(unlimited, seed=0), _MAX_CASES):
            for condition in list(pending):
                try:
                    evaluate_strictly(condition, case.strided_scope)
                    del pending[condition]
                except MissingOperandError:
                    pass
                except NotApplicableError as error:
                    pending[condition] = error
            if not pending:
                return
    if first_error := next(filter(None, pending.values()), None):
        raise first_error
