"""Runs a pytest process's share of the jobs: all of them, or those that xdist hands this worker."""

from pathlib import Path

from opconform.pytest_plugin.parcels import Parcel
from opconform.runner.jobs import Description, Job
from opconform.runner.options import Options
from opconform.runner.processes.supervisor import Supervisor
from opconform.runner.timetable import Timetable


class Dispatch:
    def __init__(self, options: Options, started: float, seat: int, workers: int):
        self.supervisor = Supervisor(options, seat)
        self._options, self._started, self._workers = options, started, workers
        self._description: Description | None = None
        self._timetable: Timetable | None = None
        self._jobs: list[Job] = []
        self._specs: tuple[list[Path], list[Path]] = [], []

    def expect(self, jobs: list[Job], selected: list[Job], collected: list[Path]) -> None:
        """`jobs` are the session's, in order; `selected` has those of other shards too."""
        self._jobs, self._specs = jobs, (list(dict.fromkeys(job.spec for job in selected)), collected)

    def run(self, job: Job, following: Job | None) -> Parcel:
        news = None if self._description else self._describe()
        if self._timetable:
            job = self._timetable.timed(job, self._workers, following)
        results, saved = self.supervisor.run(job)
        return Parcel(news, results, saved, self.supervisor.reason_to_give_up(results, self._jobs))

    def _describe(self) -> Description:
        self._description = self.supervisor.describe(*self._specs)
        if seconds := self._options.max_time:
            offered = self.supervisor.offered(self._jobs)
            self._timetable = Timetable(self._started, seconds, offered, self._description.required)
        return self._description
