"""Runs jobs in a worker, and outlives it. The command and pytest both come through here."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from random import Random
from time import monotonic

from opconform.results import CHECKS, Failure, Result, Status
from opconform.runner.jobs import (
    Counterexample,
    Crash,
    Description,
    Job,
    Outcome,
    Replayed,
    Suspect,
    Wreck,
)
from opconform.runner.options import Options
from opconform.runner.processes.keeper import Crashed, Keeper
from opconform.runner.saved.recording import find_recording

_MOST_CRASHES = 16  # in one job
_SECONDS_TO_SHRINK = 10.0
_DEATHS_TO_GIVE_UP, _HANGS_TO_GIVE_UP = 8, 3
_NOT_AGAIN = "it did not show again: it may be rare, or need more calls before it than those saved"


class Supervisor:
    def __init__(self, options: Options, seat: int = 0):
        """`seat` numbers the workers of a run."""
        self._options = options
        self.keeper = Keeper(options, seat)
        self._has_surveyed = self._may_be_poisoned = False
        self._end_of_run = inf
        self._is_against_recording = bool(find_recording(options.against))

    def describe(self, specs: list[Path], others: list[Path] | None = None) -> Description:
        """`specs` are the selected ones, and `others` any more that the options do not name."""
        try:
            return self.keeper.ask("describe", specs, others or [], True)
        except Crashed:  # its `to_device` dies, as the jobs will say
            return self.keeper.ask("describe", specs, others or [], False)

    def offered(self, jobs: list[Job]) -> list[Job]:
        return self.keeper.ask("offered", jobs)

    def run(self, job: Job) -> tuple[list[Result], dict[str, bytes]]:
        """The job's results, and the saved cases that they name."""
        self._end_of_run = job.deadlines.run
        results: list[Result] = []
        saved: dict[str, bytes] = {}
        for part in self._parts(job):
            its_results, its_saved = self._run(part)
            results += its_results
            saved |= its_saved
        return results, saved

    def replay(self, content: bytes, specs: list[Path]) -> Replayed:
        try:
            replayed: Replayed = self.keeper.ask("replay", content, specs)
        except Crashed as death:
            return self.keeper.ask("replay", content, specs, death.crash.cause)
        if replayed.status in (Status.FAILED, Status.KNOWN):
            self.keeper.close()  # so that the next case is judged alone
        return replayed

    def _parts(self, job: Job) -> list[Job]:
        """Parity with a recording is on the recording's cases, so it is run apart, in half the time."""
        checks = self._options.checks or CHECKS
        if not self._is_against_recording or "parity" not in checks:
            return [job]
        halfway = replace(job.deadlines, cases=(monotonic() + job.deadlines.cases) / 2)
        others = tuple(check for check in checks if check != "parity")
        parity = replace(job, checks=("parity",), deadlines=halfway if others else job.deadlines)
        return [parity, replace(job, checks=others)] if others else [parity]

    def _run(self, job: Job) -> tuple[list[Result], dict[str, bytes]]:
        self._may_be_poisoned = False
        outcome = self._outcome(job)
        if not outcome.suspect and any(r.status in (Status.FAILED, Status.CRASHED) for r in outcome.results):
            self.keeper.close()  # a faulty kernel may have left anything behind
        results, saved = [], {}
        for result in outcome.results:
            if forms := outcome.counterexamples.get(result.check):
                if wreck := outcome.wrecks.get(result.check):
                    form = self._smallest_crash(job, wreck, forms)
                else:
                    form = self._first_that_fails_anew(job, forms) if result.status.is_bad else forms[0]
                hints = [
                    f"passes if the profile declares `precision: {{{job.op}: [{flag}]}}`"
                    for flag in form.failure.precision_flags
                ]
                message = "; ".join([form.failure.message, *form.remarks, *hints])
                result = replace(result, failure=replace(form.failure, message=message))
                saved[str(form.failure.case_file)] = form.saved
            results.append(result)
        if self._may_be_poisoned:
            self.keeper.close()
        return results, saved

    def reason_to_give_up(self, results: list[Result], jobs: list[Job]) -> str | None:
        """After a job: whether the backend dies on every call, as tried on a spread of all the jobs."""
        if self._has_surveyed or self.keeper.has_survived_a_call:
            return None
        if not any(result.status is Status.CRASHED for result in results):
            return None
        self._has_surveyed = True
        crashes: list[Crash] = []
        for job in _spread(self.offered(jobs)):
            if monotonic() > self._end_of_run:
                break
            try:
                self.keeper.ask("call_once", job)
            except Crashed as death:
                crashes.append(death.crash)
            if self.keeper.has_survived_a_call:
                break
            if len(crashes) == _DEATHS_TO_GIVE_UP or sum(c.is_hang for c in crashes) == _HANGS_TO_GIVE_UP:
                return f"the run was given up: no call returned, in {len(crashes)} jobs ({crashes[-1].cause})"
        return None

    def _outcome(self, job: Job) -> Outcome:
        while True:
            try:
                outcome: Outcome = self.keeper.ask("run", job)
                if not outcome.suspect or not (crash := self._poisoning(job, outcome.suspect)):
                    return outcome
            except Crashed as death:
                crash = death.crash
            if not crash.check or len(job.crashes) == _MOST_CRASHES:
                failure = Failure(f"the worker {crash.cause} between calls", output=crash.output)
                return Outcome(
                    [Result(job.op, job.dtype, crash.check or "reference", Status.ERROR, failure=failure)]
                )
            job = replace(job, crashes=(*job.crashes, crash))

    def _poisoning(self, job: Job, suspect: Suspect) -> Crash | None:
        self.keeper.close()
        is_poisonous = None
        with suppress(Crashed):
            if monotonic() < job.deadlines.run:
                is_poisonous = self.keeper.ask("poisons", job, suspect.saved)
        self._may_be_poisoned = is_poisonous is None
        if not is_poisonous:
            return None
        self.keeper.close()
        return Crash(
            suspect.check, suspect.case, f"{self._options.backend} {suspect.cause}", is_poisoning=True
        )

    def _smallest_crash(self, job: Job, wreck: Wreck, forms: list[Counterexample]) -> Counterexample:
        deadline = min(monotonic() + _SECONDS_TO_SHRINK, job.deadlines.extras)
        # A hang is told by far less than the whole timeout: ten times the slowest call that has ended.
        patience = min(round(max(10 * self.keeper.slowest_call, 1)), self._options.call_timeout)
        timeout = patience if wreck.crash.is_hang else None
        deaths: list[Crash] = []
        smallest = None
        while deaths or monotonic() < deadline:
            try:
                smallest = self.keeper.ask("shrink_crash", job, wreck, deaths, deadline, call_timeout=timeout)
                break
            except Crashed as death:
                if not death.crash.is_in_backend:
                    break
                deaths.append(death.crash)
        # To confirm a hang would cost the whole timeout again, and a replay does not look for poison.
        if wreck.crash.is_hang or wreck.crash.is_poisoning:
            return smallest or forms[0]
        return self._first_that_fails_anew(job, [smallest, *forms] if smallest else forms)

    def _first_that_fails_anew(self, job: Job, forms: list[Counterexample]) -> Counterexample:
        """In a process that has seen no other case, so that the saved case is known to hold all it needs."""
        for form in forms:
            try:
                if not form.is_sure or monotonic() > job.deadlines.run:
                    return form
                # A single case is `known` where only the whole check exceeds an entry's `max_share`.
                if self.keeper.ask("replay", form.saved, [job.spec]).severity:
                    return form
            except Crashed:
                return form
        return replace(forms[-1], remarks=(_NOT_AGAIN,))


def _spread(jobs: list[Job]) -> list[Job]:
    """One job of each operator, then another of each. The likeliest dtype to work comes first."""
    turns: Counter[str] = Counter()

    def turn(job: Job) -> int:
        turns[job.op] += 1
        return turns[job.op]

    shuffled = Random(0).sample(jobs, len(jobs))
    return sorted(sorted(shuffled, key=lambda job: job.dtype != "float32"), key=turn)
