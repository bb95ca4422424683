"""One check's course through a job: it judges each case, and adds the findings up to a result."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isfinite

from opconform.backend.profile import Known
from opconform.cases.case import Case
from opconform.checks.finding import Finding, fail_call
from opconform.checks.known_failures import CaseFailure, classify_failures, matches_case
from opconform.checks.messages import show_inputs
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.errors import UsageError, describe
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.results import METADATA_CHECKS, Failure, FailureCode, Omission, OmissionCode, Result, Status
from opconform.runner.coverage import Coverage
from opconform.runner.failures.failure_log import FailingCase, FailureLog
from opconform.runner.failures.history import History
from opconform.runner.failures.shares import ShareLog
from opconform.runner.jobs import Crash, Job
from opconform.runner.tried import TriedLog

_MOST_NOTES = 8
_VALID_CASES_TO_TRY = 40


@dataclass
class Tally:
    job: Job
    check: str
    coverage: Coverage
    cases: int = 0
    declined: int = 0
    judged: int = 0
    unjudged: int = 0
    worst: float = 0.0
    seconds: float = 0.0
    is_telling: bool = False
    ending: Status | None = None  # set once no further case could change the result
    property_cases: int = 0
    failure_log: FailureLog = field(default_factory=FailureLog)
    share_log: ShareLog = field(default_factory=ShareLog)
    error: Failure | None = None  # of the spec or the harness
    notes: dict[str, Omission | None] = field(default_factory=dict)
    tried: TriedLog = field(default_factory=TriedLog)
    is_starved: bool = False  # of time
    _known_entries: dict[str, bool] = field(default_factory=dict)
    _known_crashes: list[Known] = field(default_factory=list)
    _skipped_count: int = 0
    _took_a_valid_case: bool = False

    def wants_more(self, cases: float) -> bool:
        return not self.ending and self.cases < cases

    @property
    def awaits_invalid_cases(self) -> bool:
        return self.check == "invalid" and self._took_a_valid_case

    @property
    def has_died_shrinking(self) -> bool:
        return any(crash.check == self.check and crash.is_in_shrinking for crash in self.job.crashes)

    def judge(self, trial: Trial, number: int, history: History) -> float:
        """Returns the case's largest error."""
        crashes = [crash for crash in self.job.crashes if not crash.is_in_shrinking and crash.case == number]
        if self.check == "invalid" and not trial.invalid:
            self._try_valid_case(trial, number, has_crashed=bool(crashes))
            return 0.0
        if trial.invalid and self.check != "invalid" and self.declined and not self.cases:
            return 0.0  # it declined every valid case, and a refusal would not show that it has the check
        crash = next((crash for crash in crashes if crash.check == self.check), None)
        finding = self._finding(trial, crash)
        if finding is None:
            return 0.0
        self._add(finding)
        self.tried.add(trial.case)
        if not trial.invalid:
            self.coverage.add(trial.case, finding)
        failures = (
            classify_failures(self.check, trial.bench, trial.case, finding) if finding.violations else []
        )
        self._account_for_known(trial, failures)
        for failure in failures:
            self.failure_log.add(
                FailingCase(trial.saved_form(), failure, number, history.before(trial.case), crash)
            )
            if crash and failure.known:
                self._known_crashes.append(failure.known)
            elif crash:  # each further crash would cost a process
                self.end(Status.CRASHED)
        return finding.worst

    def _account_for_known(self, trial: Trial, failures: list[CaseFailure]) -> None:
        """An entry counts once a case has met its condition: until then, nothing says that it is mended."""
        for entry in trial.bench.side.terms.known:
            if entry.max_share:
                self.share_log.add(entry, trial.case, failures)
            label = entry.label(self.job.op)
            if any(failure.known is entry for failure in failures):
                self._known_entries[label] = True
            elif label not in self._known_entries and matches_case(entry, self.check, trial.case):
                self._known_entries[label] = False

    def _try_valid_case(self, trial: Trial, number: int, has_crashed: bool) -> None:
        """Refusing everything is no proof of refusing what is invalid."""
        self._took_a_valid_case = not has_crashed and trial.is_answered()
        if not self._took_a_valid_case and (number >= _VALID_CASES_TO_TRY or has_crashed):
            self.end(Status.UNSUPPORTED, "it took no valid case")

    def _finding(self, trial: Trial, crash: Crash | None) -> Finding | None:
        if crash and crash.is_in_backend:
            return fail_call(trial.case, FailureCode.CRASH, crash.cause)
        if crash:
            self.error = Failure(f"the harness {crash.cause}, {show_inputs(trial.case)}", output=crash.output)
            self.end(Status.ERROR)
        elif self.check == "invalid" and not self._took_a_valid_case:
            self.end(Status.UNSUPPORTED, "it took no valid case")
        elif any(matches_case(known, self.check, trial.case) for known in self._known_crashes):
            self._skipped_count += 1
            self.coverage.add(trial.case, None)
        else:
            try:
                return judge(self.check, trial)
            except Unjudgeable as reason:
                self.note(f"some cases were skipped: {reason}", OmissionCode.SKIPPED_CASES)
            except NotImplementedError as refusal:
                self.declined += 1
                self.coverage.add(trial.case, None)
                if str(refusal) and self.declined == 1:
                    self.note(f"declined: {refusal}")
            except UsageError:
                raise
            except Exception as error:
                self.blame_harness(error, trial.case)
        return None

    def _add(self, finding: Finding) -> None:
        self.cases += 1
        self.judged += finding.judged
        self.unjudged += finding.unjudged
        self.worst = max(self.worst, finding.worst)
        self.is_telling |= finding.is_telling
        self.property_cases += finding.has_checked_properties
        if finding.note:
            self.note(finding.note, finding.omission)

    def note(self, text: str, code: str | None = None, names: Iterable[str] = ()) -> None:
        """Add a note; with a `code`, as an omission too. The first of each code is kept past the limit."""
        if len(self.notes) < _MOST_NOTES or (code and not self.has_omission(code)):
            self.notes[text] = Omission(str(code), text, list(names)) if code else None

    def has_omission(self, code: str) -> bool:
        return any(omission and omission.code == code for omission in self.notes.values())

    def end(self, status: Status, note: str | None = None, code: str | None = None) -> None:
        self.ending = status
        if note:
            self.note(note, code)

    def blame_harness(self, error: Exception, case: Case | None = None) -> None:
        """Or the spec, if that is what broke."""
        inputs = f", {show_inputs(case)}" if case else ""
        if isinstance(error, BrokenReference):
            self.error = Failure(f"{self.job.spec}: {error}{inputs}")
        else:
            self.error = Failure(
                f"the harness raised {describe(error)}{inputs}", output=traceback.format_exc()
            )
        self.end(Status.ERROR)

    @property
    def applies(self) -> bool:
        """Whether any case lent itself to the check: a comparison cannot run in place on floats."""
        return bool(self.ending or self.cases or self.declined or self.notes)

    @property
    def _is_trivial(self) -> bool:
        return bool(self.cases) and self.check not in METADATA_CHECKS and self.coverage.is_trivial

    def _get_status(self, failures: list[Failure]) -> Status:
        if failures and failures[0].reason is None and self.ending is not Status.CRASHED:
            return Status.FAILED
        if self.ending or failures:
            return self.ending or Status.KNOWN
        if not self.cases:
            return Status.UNSUPPORTED if self.declined else Status.INCONCLUSIVE
        is_telling = self.is_telling or self.judged > self.unjudged
        if self.declined and (self._is_trivial or not (is_telling or self.unjudged)):
            return Status.UNSUPPORTED
        is_conclusive = is_telling and not self.is_starved and not self._is_trivial
        return Status.PASSED if is_conclusive else Status.INCONCLUSIVE

    def result(self, failures: list[Failure], is_composite: bool, lost_layouts: set[str]) -> Result:
        """`failures` are the summaries of the groups in `failure_log`."""
        status = self._get_status(failures)
        if self._is_trivial and status is not Status.UNSUPPORTED:
            self.note("no values were compared, or only those of trivial cases", OmissionCode.TRIVIAL_CASES)
        if self._skipped_count:
            text = f"after a known crash, {self._skipped_count:,} cases that meet its condition were skipped"
            self.note(text, OmissionCode.SKIPPED_AFTER_CRASH)
        if self.error:
            failures = [self.error, *failures] if status is Status.ERROR else [*failures, self.error]
        return Result(
            self.job.op,
            self.job.dtype,
            self.check,
            status,
            composite=is_composite and status is not Status.UNSUPPORTED,
            cases=self.cases,
            declined=self.declined,
            elements=self.judged,
            unjudged=self.unjudged,
            seconds=round(self.seconds, 6),
            worst=self.worst if self.cases and isfinite(self.worst) else None,
            failure=failures[0] if failures else None,
            other_failures=failures[1:],
            omissions=list(filter(None, self.notes.values())),
            property_cases=self.property_cases,
            notes=list(self.notes),
            tried=self.tried.summary(lost_layouts),
            known_entries=self._known_entries,
            starved=self.is_starved,
        )
