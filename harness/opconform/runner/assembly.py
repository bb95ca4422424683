"""Gathers jobs' results, in whatever order they come, into a report."""

import platform
from dataclasses import replace
from importlib.metadata import version
from time import monotonic

from opconform.dtypes import DTYPES
from opconform.results import CHECKS, BackendInfo, Report, Result
from opconform.runner.jobs import Description, Job
from opconform.runner.options import Options


class Assembly:
    def __init__(self, options: Options):
        self._options = options
        self.started = monotonic()
        self.description = Description(BackendInfo(options.backend))  # until a worker has given it
        self.reason_to_give_up: str | None = None
        self.jobs: list[Job] | None = None  # until they are selected
        self._results: list[Result] = []
        self._saved: dict[str, bytes] = {}

    def add(self, results: list[Result], saved: dict[str, bytes]) -> None:
        self._results += results
        self._saved |= saved

    def _get_pending_jobs(self, jobs: list[Job]) -> list[tuple[str, str]]:
        finished = {(result.op, result.dtype) for result in self._results}
        return [(job.op, job.dtype) for job in jobs if (job.op, job.dtype) not in finished]

    def report(self, is_complete: bool = True) -> Report:
        options, description = self._options, self.description
        backend, required = description.backend, description.required
        if not (options.ops or options.tags):
            required = required + description.unknown_required
        is_finished = is_complete and not self.reason_to_give_up
        if self.reason_to_give_up:
            backend = replace(backend, notes=[*backend.notes, self.reason_to_give_up])
        return Report(
            backend=backend,
            seed=options.seed,
            seconds=round(monotonic() - self.started, 3),
            results=sorted(
                self._results, key=lambda r: (r.op, list(DTYPES).index(r.dtype), CHECKS.index(r.check))
            ),
            against=description.against,
            options=options.as_json(),
            versions={"python": platform.python_version()}
            | {name: version(name) for name in ("opconform", "numpy")},
            required=sorted(set(required)),
            abort_reason=self.reason_to_give_up,
            pending=None if is_finished or self.jobs is None else self._get_pending_jobs(self.jobs),
            complete=is_finished,
            catalogue_size=description.catalogue_size,
            fingerprint=description.fingerprint,
            saved_cases=self._saved,
        )
