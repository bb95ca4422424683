"""Specs, jobs and saved cases as pytest's nodes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

from opconform.errors import UsageError
from opconform.report.terminal import failure_lines
from opconform.report.text import one_line
from opconform.results import METADATA_CHECKS, Status
from opconform.runner.jobs import Job

if TYPE_CHECKING:
    from opconform.pytest_plugin.door import Door


class SpecFile(pytest.File):
    def __init__(self, *, door: Door, **rest: Any):
        super().__init__(**rest)
        self._door = door

    def collect(self) -> Iterator[JobItem]:
        try:
            jobs = self._door.selection.jobs_in(self.path)
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        for job in jobs:
            name = f"{job.op}[{job.dtype}]"
            # As text, so that pytest reads the brackets as it does those in the cache of --lf.
            yield JobItem.from_parent(
                self, name=name, nodeid=f"{self.nodeid}::{name}", door=self._door, job=job
            )


class JobItem(pytest.Item):
    def __init__(self, *, door: Door, job: Job, **rest: Any):
        super().__init__(**rest)
        self._door, self.job = door, job
        self.parcel: str | None = None  # what the controller needs for the report

    def runtest(self) -> None:
        results = self._door.run(self)
        statuses = {result.status for result in results}
        if any(result.fails_run(self._door.fail_on) for result in results):
            pytest.fail("\n".join(failure_lines(results)), pytrace=False)
        if any(status.is_bad for status in statuses):
            pytest.xfail("; ".join(failure_lines(results)))
        if Status.KNOWN in statuses:
            pytest.xfail(one_line("; ".join({r.failure.reason or "": None for r in results if r.failure})))
        compared = [r for r in results if r.check not in METADATA_CHECKS] or results
        if not any(result.status is Status.PASSED for result in compared):
            notes = (note for result in results for note in result.notes)
            pytest.skip(one_line(next(notes, "nothing was judged")))

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name


class CaseFile(pytest.File):
    def __init__(self, *, door: Door, **rest: Any):
        super().__init__(**rest)
        self.door = door

    def collect(self) -> Iterator[CaseItem]:
        yield CaseItem.from_parent(self, name="replay")


class CaseItem(pytest.Item):
    parent: CaseFile

    def runtest(self) -> None:
        try:
            replayed = self.parent.door.replay(self.path)
        except UsageError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        line = one_line(f"{replayed.name}: {replayed.line}")
        if replayed.fails_run(self.parent.door.fail_on):
            pytest.fail(line, pytrace=False)
        if replayed.status is not Status.PASSED:
            pytest.xfail(line)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.path.name
