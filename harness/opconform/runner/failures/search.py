"""Hypothesis at work on a case's choices: shrinking a failure, and searching for the largest error."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target
from hypothesis.errors import HypothesisException
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, HypothesisProvider

from opconform.cases.case import Case
from opconform.cases.draft import Subject
from opconform.cases.strategy import cases
from opconform.checks.known_failures import CaseFailure
from opconform.runner.failures.retrial import Retrial

_MOST_TRIALS = 80
_SEARCHED_ELEMENTS = 2**12
_QUIET: dict[str, Any] = {
    "database": None,
    "deadline": None,
    "verbosity": Verbosity.quiet,
    "suppress_health_check": list(HealthCheck),
    "report_multiple_bugs": False,
}

# Hypothesis mixes in literals from every local module that is imported, so that a seed's cases would depend
# on the backend's source and on the jobs that the worker ran before. No setting turns that off.
_without_constants = patch.object(HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None)


class _Enough(BaseException):
    """Stops Hypothesis, which catches every Exception."""


class _StillFails(Exception):
    pass


class _Replay(HypothesisProvider):
    """Hands Hypothesis the choices of a case that it did not find, so that it can shrink them."""

    choices: ClassVar[Iterator[int]] = iter(())

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **_: Any) -> int:
        return min(max(next(self.choices, min_value), min_value), max_value)


AVAILABLE_PROVIDERS["opconform-replay"] = _Replay


def shrink_choices(retrial: Retrial, case: Case, finding: CaseFailure) -> tuple[Case, CaseFailure]:
    best, limit = (case, finding), retrial.count + _MOST_TRIALS

    @seed(0)
    @settings(backend="opconform-replay", max_examples=1, phases=[Phase.generate, Phase.shrink], **_QUIET)
    @given(cases(retrial.subject, attempts=1))
    def passes(candidate: Case) -> None:
        nonlocal best
        if retrial.count >= limit or not retrial.has_time:
            raise _Enough
        if candidate.elements <= case.elements and (failure := retrial.surely_fails(candidate)):
            best = min(failure, best, key=lambda pair: pair[0].elements)
            raise _StillFails

    _Replay.choices = iter(case.recipe.choices.values())
    with _without_constants, suppress(_Enough, _StillFails, HypothesisException):
        passes()
    return best


def search(subject: Subject, run_seed: int, count: int, worst_of: Callable[[Case], float | None]) -> None:
    """Climbs towards the largest error, until `worst_of` returns None."""
    small = replace(subject.limits, max_elements=min(subject.limits.max_elements, _SEARCHED_ELEMENTS))

    @seed(run_seed)
    @settings(max_examples=count, phases=[Phase.generate, Phase.target], **_QUIET)
    @given(cases(replace(subject, limits=small)))
    def climb(case: Case) -> None:
        if (worst := worst_of(case)) is None:
            raise _Enough
        target(min(worst, 1e9))

    with _without_constants, suppress(_Enough, HypothesisException):
        climb()
