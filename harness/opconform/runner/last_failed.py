"""`--lf`: runs the jobs that the previous report left open, and loses none of its failures."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from opconform.errors import UsageError
from opconform.report.failures import address, case_file
from opconform.report.matrix import in_order
from opconform.report.reading import read_report, with_cases
from opconform.results import Report, Result, Status
from opconform.runner import session
from opconform.runner.jobs import Job, jobs_of, select
from opconform.runner.options import DEFAULT_OUT, Options
from opconform.runner.processes.supervisor import Supervisor
from opconform.runner.project import with_project_defaults
from opconform.spec.catalogue import Catalogue

# With other values of these, a failure might not recur.
_INHERITED = (
    "seed",
    "budget",
    "cases",
    "max_elements",
    "accuracy",
    "deterministic",
    "call_timeout",
    "max_memory",
)
_SELECTION = ("ops", "tags", "dtypes", "checks")


class LastFailedRun:
    def __init__(self, given: dict[str, Any]):
        """`given` has the options of the command line, and None for the others."""
        defaults = with_project_defaults(given)
        directory = Path(defaults["out"] or DEFAULT_OUT)
        if not (directory / "report.json").is_file():
            raise UsageError(f"--lf needs the last run's report, and {directory} has none")
        self._previous, _ = with_cases(read_report(directory), directory)
        inherited = {name: self._previous.options.get(name) for name in _INHERITED if given[name] is None}
        self.options = Options.checked(**defaults | inherited)
        # A report is data, so the code that it names is never loaded on its word.
        for name in ("backend", "against", "profile"):
            last = self._previous.options.get(name)
            if last and given[name] is None and last != getattr(self.options, name):
                raise UsageError(f"the last run had --{name} {last}: give that again with --lf")
        self._catalogue = Catalogue(self.options.specs)
        self._failed = [result for result in self._previous.results if result.status.is_bad]
        if lost := sorted(result.op for result in self._failed if result.op not in self._catalogue):
            raise UsageError(f"{lost[0]!r} failed last time, and has no spec now: give its --specs again")
        self._pending = set(self._find_pending_jobs())
        missing = set(self._previous.missing)
        self._jobs = self._pending | {
            (r.op, r.dtype) for r in self._previous.results if r.status.is_bad or r.op in missing
        }
        self.has_open_jobs = bool(self._jobs)
        if self._jobs:  # neither a shard nor the project's selection may drop one of them
            selection = {name: given[name] for name in _SELECTION}
            selection["dtypes"] = given["dtypes"] or sorted({dtype for _, dtype in self._jobs})
            self.options = Options.checked(**defaults | inherited | selection | {"shard": None})

    def _find_pending_jobs(self) -> Iterator[tuple[str, str]]:
        """Yield the jobs that an incomplete run did not finish."""
        report = self._previous
        if report.complete or report.pending is not None:
            yield from report.pending or ()
            return
        options = Options.checked(
            **{name: report.options.get(name) for name in (*_SELECTION, "shard")}, against="any"
        )
        jobs = [job for operator in select(self._catalogue, options) for job in jobs_of(operator, options)]
        finished = {(result.op, result.dtype) for result in report.results}
        yield from {(job.op, job.dtype) for job in options.share_of(jobs)} - finished

    def run(self, progress: session.Progress, warn: Callable[[str], None]) -> Report:
        """Return the new results, with the previous failures that they do not show to be fixed."""
        if not self._jobs:
            return session.run(self.options, progress, warn=warn)
        report = session.run(self.options, progress, self._is_open, warn)
        results = {address(result): result for result in report.results}
        saved_cases = dict(report.saved_cases)
        for result in self._find_unfixed(results, report.complete):
            results[address(result)] = replace(result, carried_over=True)
            if name := case_file(result):
                saved_cases[name] = self._previous.saved_cases[name]
        pending = sorted(
            (self._pending | set(report.pending or ())) - {(r.op, r.dtype) for r in report.results}
        )
        return replace(
            report,
            results=in_order(results.values()),
            saved_cases=saved_cases,
            options=report.options | {"shard": self._previous.options.get("shard"), "lf": True},
            required=self._find_required(report),
            complete=report.complete and not pending,
            pending=pending or None,
        )

    def _is_open(self, job: Job) -> bool:
        return (job.op, job.dtype) in self._jobs

    def _find_required(self, report: Report) -> list[str]:
        """Return the required operators, without those that a job which is not rerun has covered."""
        previous, rerun = self._previous, {result.op for result in report.results}
        others = [result for result in previous.results if (result.op, result.dtype) not in self._jobs]
        unsharded = replace(
            previous, results=others, required=report.required, options={"checks": previous.checks}
        )
        return sorted({*unsharded.missing, *(op for op in previous.missing if op not in rerun)})

    def _find_unfixed(self, results: dict[str, Result], may_replay: bool) -> list[Result]:
        """Return the previous failures that were not rerun, or whose saved case still does not pass."""
        unfixed = []
        supervisor = Supervisor(self.options)
        with closing(supervisor.keeper):
            for old in self._failed:
                new = results.get(address(old))
                if new and new.status.is_bad:
                    continue
                is_fixed = new is not None and new.status.is_judged and not new.composite
                if new and not new.composite and (name := case_file(old)):
                    try:
                        is_fixed = may_replay and self._passes(supervisor, self._previous.saved_cases[name])
                    except KeyboardInterrupt:
                        is_fixed = may_replay = False
                if not is_fixed:
                    unfixed.append(old)
        return unfixed

    def _passes(self, supervisor: Supervisor, saved_case: bytes) -> bool:
        try:
            replayed = supervisor.replay(saved_case, [])
        except UsageError:  # the case no longer fits the spec, so the new result is all that is known
            return True
        return replayed.status in (Status.PASSED, Status.KNOWN) or not replayed.is_within_limits
