"""Tries variations of a failing case, within a time limit."""

from contextlib import suppress
from dataclasses import replace
from time import monotonic

from opconform.cases.case import Case, Recipe, Rejected
from opconform.cases.choices import simplest
from opconform.cases.draft import Subject, make_case
from opconform.cases.plan import filled
from opconform.checks.bench import Bench
from opconform.checks.finding import Finding
from opconform.checks.known_failures import CaseFailure, classify_failures
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.results import FailureCode, Severity

_SECONDS_TO_SHRINK, _SECONDS_TO_EXPLAIN = 10.0, 2.0
_RANDOM_RERUNS = 11


class Retrial:
    is_costly = False  # each failure costs a process

    def __init__(
        self, bench: Bench, subject: Subject, check: str, target: tuple[Severity, FailureCode], latest: float
    ):
        """`target` is the failure to preserve, and `latest` the deadline for shrinking and diagnosis."""
        self.subject, self._bench, self._check, self._target = subject, bench, check, target
        self._latest, self._deadline = latest, min(monotonic() + _SECONDS_TO_SHRINK, latest)
        self.count = 0

    @property
    def has_time(self) -> bool:
        return monotonic() < self._deadline

    def extend(self) -> None:
        self._deadline = min(max(self._deadline, monotonic() + _SECONDS_TO_EXPLAIN), self._latest)

    def make(self, recipe: Recipe) -> Case | None:
        try:
            return make_case(self.subject, simplest, recipe)
        except Rejected:
            return None

    def fails(self, case: Case) -> tuple[Case, CaseFailure] | None:
        """Return the case, with its dy, and its unexcused failure of the target severity and code, if any."""
        trial = Trial(self._bench, case)
        finding = self._finding(trial)
        for failure in classify_failures(self._check, self._bench, case, finding) if finding else ():
            if (failure.severity, failure.code) == self._target and not failure.known:
                return trial.saved_form(), failure
        return None

    def retry_with_ordinary_values(self, case: Case) -> list[tuple[Case, CaseFailure]]:
        """Return the unexcused failures, more severe than `edge`, of the same call on normal values."""
        recipe = replace(case.recipe, choices=case.recipe.choices | filled("normal", "all"), draws={})
        if not self.has_time or not (ordinary := self.make(recipe)):
            return []
        trial = Trial(self._bench, ordinary)
        finding = self._finding(trial)
        failures = classify_failures(self._check, self._bench, ordinary, finding) if finding else []
        return [
            (trial.saved_form(), f) for f in failures if not f.known and f.severity.rank < Severity.EDGE.rank
        ]

    def surely_fails(self, case: Case) -> tuple[Case, CaseFailure] | None:
        """A fault in a random operator would otherwise shrink to where it shows half of the time."""
        failure = self.fails(case)
        reruns = _RANDOM_RERUNS if case.operator.random and not self.is_costly else 0
        return failure if failure and all(self.fails(case) for _ in range(reruns)) else None

    def passes(self, recipe: Recipe) -> bool:
        case = self.make(recipe) if self.has_time else None
        finding = case and self._finding(Trial(self._bench, case))
        return bool(finding and not finding.violations)

    def _finding(self, trial: Trial) -> Finding | None:
        self.count += 1
        with suppress(NotImplementedError, Unjudgeable, BrokenReference):
            return self._judge(trial)
        return None

    def _judge(self, trial: Trial) -> Finding | None:
        self._bench.side.backend.forget()
        return judge(self._check, trial)
