"""Tells a call that raises from one that poisons its process, as an illegal access does a CUDA context.

The test is a witness: a call that the backend has answered, and that it should therefore answer again.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from opconform.cases.case import Case
from opconform.cases.saved import SavedCase, encode
from opconform.checks.bench import Bench
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.runner.jobs import Suspect
from opconform.runner.processes.beacon import Beacon


class Poisoned(BaseException):
    """Ends a job as a crash would. No check may catch it."""


def poisoning(exception: str) -> str:
    return f"left its process unusable, so that calls which it had answered now raise: {exception}"


@dataclass(frozen=True)
class Witness:
    bench: Bench
    check: str
    case: Case

    def is_answered(self, beacon: Beacon) -> bool:
        answered, raised = beacon.answered, beacon.raised
        trial = Trial(self.bench, self.case)
        with suppress(Exception):  # the beacon has counted what matters here
            trial.is_answered() if self.check == "invalid" else judge(self.check, trial)
        return beacon.answered > answered and beacon.raised == raised

    def has_fallen_silent(self, beacon: Beacon) -> bool:
        """Asked twice, since a kernel that raises now and then has poisoned nothing."""
        return not self.is_answered(beacon) and not self.is_answered(beacon)


def poisons(suspect: Witness, witnesses: Iterable[Witness], beacon: Beacon) -> bool | None:
    """For a process that has run nothing else. None if it answers no witness even so."""
    witness = next((witness for witness in witnesses if witness.is_answered(beacon)), None)
    if witness is None:
        return None
    return not suspect.is_answered(beacon) and witness.has_fallen_silent(beacon)


class Pulse:
    """Follows one job. After each exception it calls a witness from the same job, if there is one yet."""

    def __init__(self, beacon: Beacon):
        self._beacon = beacon
        self._witnesses: dict[str, Witness] = {}
        self._answered, self._raised = beacon.answered, beacon.raised
        self._spoilt: Trial | None = None  # some call on it has raised
        self.suspect: Suspect | None = None  # the first exception, while no witness can speak for it

    def take(self, check: str, trial: Trial, number: int) -> None:
        """After a check has had its turn with a trial."""
        beacon = self._beacon
        if beacon.raised > self._raised:
            self._spoilt = trial
            self._after_exception(check, trial, number)
        elif beacon.answered > self._answered and trial is not self._spoilt and not trial.invalid:
            self.suspect, earlier = None, self._witnesses.get(check)
            if not earlier or 0 < trial.case.elements < (earlier.case.elements or 2**63):
                self._witnesses[check] = Witness(trial.bench, check, trial.case)
        self._answered, self._raised = beacon.answered, beacon.raised

    def _after_exception(self, check: str, trial: Trial, number: int) -> None:
        cause = poisoning(self._beacon.last_exception)
        if witness := self._witnesses.get(check) or next(iter(self._witnesses.values()), None):
            if witness.has_fallen_silent(self._beacon):
                raise Poisoned(cause)
        elif not self.suspect:
            saved = encode(SavedCase(trial.bench.dtype.name, check, [trial.saved_form()]))
            self.suspect = Suspect(check, number, saved, cause)
