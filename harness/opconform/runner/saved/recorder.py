"""Records one job, in the worker: its cases, and the backend's outputs and gradients for each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from opconform.backend.call import flat
from opconform.backend.conduct import Fault, has_same_bits
from opconform.cases.case import Case
from opconform.cases.generator import NoCase
from opconform.cases.saved import SavedCase, encode
from opconform.checks.bench import Bench
from opconform.checks.finding import fail_call
from opconform.checks.known_failures import classify_failures
from opconform.checks.trial import Trial
from opconform.dtypes import Array
from opconform.errors import SpecError
from opconform.oracle.matched import matched_truth
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.report.text import printable
from opconform.results import FailureCode
from opconform.runner.examination import valid_cases
from opconform.runner.jobs import Job
from opconform.runner.processes.beacon import Beacon
from opconform.runner.profile_validation import validate_conditions
from opconform.runner.saved.recording import BOUND_KEYS, Answer, Excuse, RecordedJob, job_members, store
from opconform.runner.workshop import Workshop


@dataclass(frozen=True)
class Take:
    """A job's part of a recording."""

    members: dict[str, bytes] = field(default_factory=dict)
    calls: int = 0
    has_faults: bool = False
    unknown_fault: str | None = None  # the first that the profile does not explain


class Recorder:
    def __init__(self, workshop: Workshop, job: Job, beacon: Beacon):
        self._workshop, self._job, self._beacon = workshop, job, beacon
        self._bench: Bench = workshop.bench(workshop.operator(job.spec), job.dtype)
        self._arrays: dict[str, Any] = {}
        self._cases: list[Case] = []
        self._outputs: list[Answer] = []
        self._gradients: list[Answer | None] = []
        self._has_faults = False
        self._unknown_fault: str | None = None

    def run(self) -> Take:
        bench, options = self._bench, self._workshop.options
        if bench.lacks_operator(bench.side) or bench.side.backend.is_composite(bench.operator):
            return Take()
        if bench.operator.random:  # it is never compared
            return Take()
        validate_conditions(bench, self._workshop.subject(bench))
        bench.side.backend.start_job()
        cases = islice(valid_cases(bench, self._workshop.subject(bench), options), options.cases)
        with suppress(NoCase):
            for number, case in enumerate(cases):
                self._record(Trial(bench, case), number)
                if any(crash.case == number for crash in self._job.crashes):
                    break  # each further crash would cost a process
        self._beacon.show(None)
        return self._take() if self._cases else Take()

    def _record(self, trial: Trial, number: int) -> None:
        side = self._bench.side

        def outputs() -> dict[str, Array]:
            if trial.operator.reference:
                trial.truth(side)  # first, so that a case too large to judge is not run
            return {str(place): y for place, y in enumerate(flat(trial.outputs(side)))}

        if answer := self._answer("reference", trial, number, outputs):
            has_gradient = self._bench.has_gradient and side.backend.has_gradient(trial.operator)
            self._outputs.append(answer)
            self._gradients.append(
                self._answer("gradient", trial, number, lambda: trial.gradients(side))
                if has_gradient and not answer.fault and not self._chooses_anew(trial, number)
                else None
            )
            self._cases.append(trial.saved_form())

    def _chooses_anew(self, trial: Trial, number: int) -> bool:
        """Whether the gradient follows other free choices than the recorded outputs show."""
        if not trial.operator.matched_reference or any(crash.case == number for crash in self._job.crashes):
            return False
        self._beacon.show("gradient", number)
        side = self._bench.side
        truth = trial.truth(side)
        with suppress(Unjudgeable):
            first, second = (
                [
                    y.value
                    for y in (
                        matched_truth(trial.case, outputs, truth, self._bench.dtype, side.accuracy) or truth
                    ).outputs
                ]
                for outputs in (flat(trial.outputs(side)), trial.choices(side))
            )
            return not all(map(has_same_bits, first, second, strict=True))
        return False

    def _answer(
        self, check: str, trial: Trial, number: int, call: Callable[[], dict[str, Array]]
    ) -> Answer | None:
        """None if the call was declined."""
        self._beacon.show(check, number)
        crash = next((c for c in self._job.crashes if (c.check, c.case) == (check, number)), None)
        try:
            if crash:
                _ = check == "gradient" and trial.dy  # so that it is saved
                return self._fault(check, trial, crash.cause, FailureCode.CRASH)
            tensors = call()
        except NotImplementedError, Unjudgeable:
            return None
        except BrokenReference as error:
            raise SpecError(f"{self._job.spec}: {error}") from None
        except Fault as fault:
            return self._fault(check, trial, str(fault), fault.code)
        return Answer({name: store(self._arrays, tensor) for name, tensor in tensors.items()})

    def _fault(self, check: str, trial: Trial, text: str, code: FailureCode) -> Answer:
        self._has_faults = True
        kind: Any = code.kind
        if not classify_failures(check, self._bench, trial.case, fail_call(trial.case, code, text))[0].known:
            self._unknown_fault = self._unknown_fault or f"{self._job.op} {self._job.dtype} {check}: {text}"
        return Answer({}, printable(text), kind)

    def _take(self) -> Take:
        terms, job = self._bench.side.terms, self._job
        scopes = [case.strided_scope for case in self._cases]
        known = [
            Excuse(
                entry.reason,
                entry.check,
                entry.kind,
                [place for place, scope in enumerate(scopes) if entry.evaluate_when(scope).any()],
                entry.model_dump(mode="json", include=set(BOUND_KEYS), exclude_defaults=True)
                | {"severity": entry.max_severity},
            )
            for entry in terms.known
            if entry.check
        ]
        recorded = RecordedJob(
            list(self._bench.operator.inputs),
            sorted({name for case in self._cases for name in case.attributes}),
            self._outputs,
            self._gradients,
            known,
            terms.shortcuts,
            terms.tolerance,
            terms.index_dtype,
        )
        cases = encode(SavedCase(job.dtype, "parity", self._cases))
        members = job_members(f"{job.op}/{job.dtype}", recorded, cases, self._arrays)
        return Take(members, len(self._cases), self._has_faults, self._unknown_fault)
