"""Runs one job, in the worker: every check on every case, until each has its verdict."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice
from math import inf
from time import monotonic, perf_counter

from opconform.backend.profile import Known
from opconform.cases.case import Case
from opconform.cases.draft import Subject
from opconform.cases.generator import NoCase, example_cases, planned_cases
from opconform.checks import CHECKS
from opconform.checks.bench import Bench
from opconform.checks.examples import check_reference
from opconform.checks.pooling import pooled_trials
from opconform.checks.trial import Trial
from opconform.errors import UsageError
from opconform.results import Failure, OmissionCode, Result, Severity, Status
from opconform.runner.coverage import Coverage
from opconform.runner.failures.counterexamples import describe_failures
from opconform.runner.failures.crashes import wreck_of
from opconform.runner.failures.failure_log import FailingCase
from opconform.runner.failures.history import History
from opconform.runner.failures.precision_hints import find_precision_hints
from opconform.runner.failures.retrial import Retrial
from opconform.runner.jobs import Job, Outcome
from opconform.runner.options import BUDGETS, Options
from opconform.runner.processes.beacon import Beacon
from opconform.runner.processes.pulse import Pulse
from opconform.runner.profile_validation import validate_conditions
from opconform.runner.saved.playback import StaleRecordingError
from opconform.runner.tally import Tally
from opconform.runner.workshop import Workshop

_SPARE_CASES = 8  # times --cases, for checks that not every case lends itself to
_SEARCHED_CASES = 300
_LARGEST_EXAMPLE = 2**28
_ENOUGH_CASES = 10  # for a job that --max-time cuts short to count as judged


def valid_cases(bench: Bench, subject: Subject, options: Options) -> Iterator[Case]:
    budget = BUDGETS[options.budget]
    # An example says what matters, so only the user's own limit on elements holds it back.
    roomy = replace(subject.limits, max_elements=options.max_elements or _LARGEST_EXAMPLE)
    written = (*bench.operator.examples, *bench.side.terms.examples)
    examples = example_cases(replace(subject, limits=roomy), written, options.seed)
    if options.cases:
        return islice(
            chain(examples, planned_cases(subject, options.seed)), (options.cases + 4) * _SPARE_CASES
        )
    return chain(examples, islice(planned_cases(subject, options.seed, budget.laps), budget.cases))


class Examination:
    def __init__(self, workshop: Workshop, job: Job, beacon: Beacon):
        self._workshop, self._job, self._beacon, self._options = workshop, job, beacon, workshop.options
        self._operator = workshop.operator(job.spec)
        self._bench = workshop.bench(self._operator, job.dtype)
        self._subject = workshop.subject(self._bench)
        self._tallies: list[Tally] = []
        self._exceeded: list[Known] = []  # the `known` entries whose `max_share` was exceeded
        kernel = self._bench.side.backend.kernel(self._operator)
        self._is_misfit = bool(kernel and kernel.misfit)  # then every case fails, and none tells more
        self._history, self._pulse = History(), Pulse(beacon)

    def run(self) -> Outcome:
        backend = self._bench.side.backend
        self._run_checks()
        self._enforce_shares()
        left_out, lost = sorted(self._subject.limits.left_out), sorted(backend.lost_layouts)
        for tally in (tally for tally in self._tallies if tally.cases):
            if left_out:
                text = f"tested only without {', '.join(left_out)}, which it does not take"
                tally.note(text, OmissionCode.UNTESTED_PARAMETERS, left_out)
            if lost:
                text = f"not tested, since to_device does not keep them: {', '.join(lost)}"
                tally.note(text, OmissionCode.LOST_LAYOUTS, lost)
        outcome = Outcome([], suspect=None if self._is_misfit else self._pulse.suspect)
        outcome.results.extend(self._conclude(tally, outcome) for tally in self._tallies if tally.applies)
        self._beacon.show(None)
        return outcome

    def _run_checks(self) -> None:
        bench, backend = self._bench, self._bench.side.backend
        self._tallies = [
            Tally(self._job, name, Coverage(is_limited=bool(bench.side.terms.require)))
            for name, check in CHECKS.items()
            if name in (self._job.checks or self._options.checks or CHECKS) and check.applies(bench)
        ]
        for each in self._workshop.backends:
            each.start_job()
        has_operator = backend.kernel(self._operator) or backend.is_composite(self._operator)
        for tally in self._tallies:
            if lack := bench.lacks_operator(bench.side) or CHECKS[tally.check].lacks(bench):
                tally.end(Status.UNSUPPORTED, lack, None if has_operator else OmissionCode.MISSING_OPERATOR)
        if self._open():
            validate_conditions(bench, self._subject)
            self._sweep()

    def _enforce_shares(self) -> None:
        """Run the checks again without each entry whose `max_share` they exceeded, as others may apply."""
        while exceeded := [
            entry
            for entry in self._bench.side.terms.known
            if any(t.share_log.is_exceeded(entry) for t in self._tallies)
        ]:
            earlier = self._tallies
            self._exceeded += exceeded
            self._bench = self._bench.without_entries(exceeded)
            # No deadline may end the second pass before it meets the failures of the first.
            self._job = replace(self._job, deadlines=replace(self._job.deadlines, cases=inf, enough=inf))
            self._run_checks()
            for index, first in enumerate(earlier):
                if not self._tallies[index].failure_log.reproduces(first.failure_log):
                    first.failure_log.revoke(exceeded)
                    self._tallies[index] = first

    def _open(self) -> list[Tally]:
        return [tally for tally in self._tallies if tally.wants_more(self._options.cases or inf)]

    def _sweep(self) -> None:
        # Invalid cases come last, since they may leave a backend in any state. Their numbers count down,
        # so that a crash among them is found again however many valid ones came first.
        numbers = count()
        try:
            check_reference(self._operator)
            self._run(zip(numbers, self._trials(self._valid_cases()), strict=False))
            if (
                BUDGETS[self._options.budget].searches
                and not self._options.cases
                and self._job.checks != ("parity",)
            ):
                self._search(numbers)
            invalid = example_cases(self._subject, self._operator.invalid)
            self._run(zip(count(-1, -1), (Trial(self._bench, case) for case in invalid)))
        except NoCase as error:
            for tally in self._open():
                tally.note(str(error), OmissionCode.UNSATISFIABLE)
        except StaleRecordingError as error:
            for tally in self._open():
                tally.error = Failure(str(error))
                tally.end(Status.ERROR)
        except UsageError:
            raise
        except Exception as error:
            for tally in self._open():
                tally.blame_harness(error)

    def _valid_cases(self) -> Iterator[Case]:
        if self._workshop.playback and self._job.checks == ("parity",):
            return self._workshop.playback.cases_for(self._bench.side)
        return valid_cases(self._bench, self._subject, self._options)

    def _trials(self, cases: Iterator[Case]) -> Iterator[Trial]:
        needs_gradients = self._bench.has_gradient and any(
            t.check in ("gradient", "parity") for t in self._open()
        )
        return pooled_trials(self._bench, cases, needs_gradients)

    def _search(self, numbers: Iterator[int]) -> None:
        from opconform.runner.failures.search import search

        def worst_of(case: Case) -> float | None:
            if not self._open() or monotonic() > self._job.deadlines.cases:
                return None
            return self._run(iter([(next(numbers), Trial(self._bench, case))]))

        search(self._subject, self._options.seed, _SEARCHED_CASES, worst_of)

    def _run(self, trials: Iterator[tuple[int, Trial]]) -> float:
        """Returns the largest error of the last case."""
        started, worst = perf_counter(), 0.0
        for number, trial in trials:
            tallies = [tally for tally in self._open() if number < 0 or not tally.awaits_invalid_cases]
            if not tallies:
                break
            if self._is_out_of_time(number, tallies):
                # A crash that an earlier worker met is still to be recorded, which costs no call.
                crashes = [
                    c for c in self._job.crashes if abs(c.case) >= abs(number) and not c.is_in_shrinking
                ]
                if not (crashes := [crash for crash in crashes if (crash.case < 0) == (number < 0)]):
                    break
                tallies = [t for t in tallies if any((c.check, c.case) == (t.check, number) for c in crashes)]
                if not tallies:
                    continue
            drawing, worst = (perf_counter() - started) / len(tallies), 0.0
            for tally in tallies:
                started = perf_counter()
                self._beacon.show(tally.check, number)
                worst = max(worst, tally.judge(trial, number, self._history))
                self._pulse.take(tally.check, trial, number)
                tally.seconds += perf_counter() - started + drawing
            self._beacon.show(None)
            self._history.add(trial.saved_form())
            started = perf_counter()
        return worst

    def _is_out_of_time(self, number: int, tallies: list[Tally]) -> bool:
        """If so, it says that in the results."""
        now, deadlines = monotonic(), self._job.deadlines
        if now < (deadlines.cases if number >= 0 else deadlines.enough):
            return False
        has_enough = max(tally.cases for tally in self._tallies) >= min(
            _ENOUGH_CASES, self._options.cases or inf
        )
        if not has_enough and now < deadlines.enough:
            return False
        for tally in self._open() if number >= 0 else (t for t in tallies if t.check == "invalid"):
            tally.is_starved |= not has_enough and number >= 0
            text = (
                "too few cases to judge, within --max-time" if tally.is_starved else "cut short by --max-time"
            )
            tally.note(text, OmissionCode.TIME_LIMIT)
        return True

    def _conclude(self, tally: Tally, outcome: Outcome) -> Result:
        """Return the result of a check, and add its counterexamples to `outcome`."""
        self._retry_edge_failures(tally)
        bench, backend, groups = self._bench, self._bench.side.backend, tally.failure_log.get_groups()
        failures, forms = describe_failures(
            bench, tally.check, groups, tally.cases, partial(self._make_retrial, tally)
        )
        result = tally.result(failures, backend.is_composite(self._operator), backend.lost_layouts)
        if forms and result.status is not Status.ERROR:
            hints = (
                find_precision_hints(bench, self._subject, tally) if result.status is Status.FAILED else []
            )
            limits = [e.max_share for e in self._exceeded if tally.check in e.check and result.status.is_bad]
            remarks = tuple(f"more is wrong than a known entry's max_share of {limit}" for limit in limits)
            outcome.counterexamples[tally.check] = [
                replace(
                    form, failure=replace(form.failure, precision_flags=hints), remarks=form.remarks + remarks
                )
                for form in forms
            ]
            if result.status is Status.CRASHED and (crash := groups[0].first.crash):
                outcome.wrecks[tally.check] = wreck_of(bench, groups[0].first.case, crash, failures[0])
        return result

    def _retry_edge_failures(self, tally: Tally) -> None:
        """A fault of one shape or attribute may have met only special values, so try it on ordinary ones."""
        for group in tally.failure_log.get_groups():
            if group.known or group.severity != Severity.EDGE:
                continue
            for failing in dict.fromkeys([group.first, group.smallest]):
                retrial = self._make_retrial(tally, failing)
                for case, failure in retrial.retry_with_ordinary_values(failing.case) if retrial else ():
                    tally.failure_log.add(replace(failing, case=case, failure=failure, earlier=[]))

    def _make_retrial(self, tally: Tally, failing: FailingCase) -> Retrial | None:
        self._beacon.show(tally.check, failing.number, is_shrinking=True)
        # A crash is shrunk later, by workers that can be lost. A case with no recipe cannot be.
        if failing.crash or tally.has_died_shrinking or self._is_misfit or not failing.case.recipe.choices:
            return None
        target = failing.failure.severity, failing.failure.code
        return Retrial(self._bench, self._subject, tally.check, target, self._job.deadlines.extras)
