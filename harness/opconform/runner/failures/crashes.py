"""Shrinks a case that kills its process.

Shrinking is deterministic. So each new worker is told which trials killed the earlier ones, retraces their
steps without calling the backend, and goes on from there. No second process ever holds the backend.
"""

from dataclasses import replace

from opconform.cases.case import Case
from opconform.cases.draft import Subject
from opconform.checks.bench import Bench
from opconform.checks.finding import Finding, fail_call
from opconform.checks.known_failures import classify_crash
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.results import Failure, FailureCode, Severity
from opconform.runner.failures.baselines import derive_baselines
from opconform.runner.failures.causes import what_matters
from opconform.runner.failures.counterexamples import make_counterexample
from opconform.runner.failures.records import record_failure
from opconform.runner.failures.retrial import Retrial
from opconform.runner.failures.shrink import shrink
from opconform.runner.jobs import Counterexample, Crash, Wreck
from opconform.runner.processes.beacon import Beacon
from opconform.runner.processes.pulse import Poisoned, poisoning
from opconform.spec.operator import Example


def _examples(bench: Bench) -> list[Example | None]:
    return [None, *bench.operator.examples, *bench.operator.invalid, *bench.side.terms.examples]


def wreck_of(bench: Bench, case: Case, crash: Crash, summary: Failure) -> Wreck:
    """An example holds compiled code, so it crosses the pipe as its place."""
    place = next((i for i, example in enumerate(_examples(bench)) if example is case.recipe.example), 0)
    return Wreck(crash, replace(case.recipe, example=None), place, summary)


def shrink_crash(
    bench: Bench, subject: Subject, wreck: Wreck, deaths: list[Crash], deadline: float, beacon: Beacon
) -> Counterexample | None:
    """None if no smaller case crashes."""
    retrial = _CrashRetrial(bench, subject, wreck.crash, deaths, deadline, beacon)
    case = retrial.make(replace(wreck.recipe, example=_examples(bench)[wreck.example]))
    if case is None:
        return None
    check = str(wreck.crash.check)
    smallest, failure = shrink(retrial, case, classify_crash(check, bench, case, wreck.crash.cause))
    last_death = retrial.last_death
    if smallest is case or last_death is None:
        return None
    remarks = tuple(what_matters(retrial, smallest, failure))
    beacon.show(None)
    baselines = derive_baselines(bench, Severity.CRASH, FailureCode.CRASH, [record_failure(failure)])
    summary = replace(wreck.summary, output=last_death.output or wreck.crash.output, baselines=baselines)
    return make_counterexample(summary, check, [smallest], failure, remarks)


class _CrashRetrial(Retrial):
    is_costly = True

    def __init__(
        self,
        bench: Bench,
        subject: Subject,
        crash: Crash,
        deaths: list[Crash],
        deadline: float,
        beacon: Beacon,
    ):
        super().__init__(bench, subject, str(crash.check), (Severity.CRASH, FailureCode.CRASH), deadline)
        self._crash, self._beacon = crash, beacon
        self._deaths = {death.case: death for death in deaths}
        self._retraced = max(self._deaths, default=0)
        self.last_death: Crash | None = None

    @property
    def has_time(self) -> bool:
        return self.count < self._retraced or super().has_time

    def extend(self) -> None:
        """Never: the next worker must be able to take the same steps."""

    def _judge(self, trial: Trial) -> Finding | None:
        if death := self._deaths.get(self.count):
            self.last_death = death
            if (
                self._check in ("gradient", "parity")
                and trial.bench.has_gradient
                and trial.operator.reference
            ):
                _ = trial.dy  # so that it is saved
            return fail_call(trial.case, FailureCode.CRASH, death.cause)
        if self.count < self._retraced:
            return Finding()
        self._beacon.show(self._check, self.count, is_shrinking=True)
        raised = self._beacon.raised
        judge(self._check, trial)
        if self._crash.is_poisoning and self._beacon.raised > raised:
            raise Poisoned(poisoning(self._beacon.last_exception))
        return Finding()
