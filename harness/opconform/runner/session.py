"""A whole run on this machine: the jobs, shared among supervised workers."""

import os
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from queue import SimpleQueue
from typing import Any

from opconform.cases.satisfiable import check_satisfiable
from opconform.errors import BackendError
from opconform.results import Report
from opconform.runner.assembly import Assembly
from opconform.runner.jobs import Job, jobs_of, select
from opconform.runner.options import Options
from opconform.runner.processes.supervisor import Supervisor
from opconform.runner.timetable import Timetable
from opconform.spec.catalogue import Catalogue

# Given the number of jobs, a context whose `advance` is told each one's results.
Progress = Callable[[int], AbstractContextManager[Any]]


class Crew(ExitStack):
    """The workers on this machine, and the jobs that the options select for them."""

    def __init__(self, options: Options):
        super().__init__()
        self._options = options
        self.supervisors: list[Supervisor] = []

    def gather(self, is_wanted: Callable[[Job], bool] | None = None) -> None:
        options, first = self._options, self._hire()
        catalogue = Catalogue(options.specs)
        operators = select(catalogue, options)
        check_satisfiable(operator for operator in operators if catalogue.is_users(operator.op))
        selected = list(filter(is_wanted, (job for each in operators for job in jobs_of(each, options))))
        self.jobs: list[Job] = options.share_of(selected)
        self.description = first.describe(list(dict.fromkeys(job.spec for job in selected)))
        self._hire_the_rest()

    def _hire_the_rest(self) -> None:
        most = min(self.description.workers or len(self.jobs), len(self.jobs))
        while len(self.supervisors) < min(self._options.workers or len(os.sched_getaffinity(0)), most):
            self._hire()

    def _hire(self) -> Supervisor:
        supervisor = Supervisor(self._options, seat=len(self.supervisors))
        self.supervisors.append(supervisor)
        self.callback(supervisor.keeper.close)
        supervisor.keeper.start()
        return supervisor

    def share_out[T](self, work: Callable[[Supervisor, Job], T]) -> Generator[T]:
        """What comes of each job, as it ends. Closing this stops those that have not."""
        idle: SimpleQueue[Supervisor] = SimpleQueue()
        # Unless they were asked for by number, the others join as they load. A short run ends without them.
        late = [] if self._options.workers or self._options.gpus else self.supervisors[1:]
        for supervisor in self.supervisors:
            if supervisor not in late:
                idle.put(supervisor)

        def join(supervisor: Supervisor) -> None:
            try:
                supervisor.keeper.load()
            except BackendError:  # its first job meets this again, and raises it
                supervisor.keeper.close()
            finally:
                idle.put(supervisor)

        def by_next_idle(job: Job) -> T:
            supervisor = idle.get()
            try:
                return work(supervisor, job)
            finally:
                idle.put(supervisor)

        with ThreadPoolExecutor(len(self.supervisors)) as pool, ThreadPoolExecutor(len(late) or 1) as lobby:
            joining = {lobby.submit(join, supervisor): supervisor for supervisor in late}
            try:
                for future in as_completed([pool.submit(by_next_idle, job) for job in self.jobs]):
                    yield future.result()
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                for supervisor in self.supervisors:
                    supervisor.keeper.stop()
                raise
            for loading, supervisor in joining.items():
                if not loading.done():
                    supervisor.keeper.stop()


def run(
    options: Options,
    progress: Progress = lambda _: nullcontext(),
    is_wanted: Callable[[Job], bool] | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Report:
    """An interrupt ends the run early, with a report that is marked incomplete."""
    assembly = Assembly(options)
    try:
        with Crew(options) as crew:
            crew.gather(is_wanted)
            assembly.description, assembly.jobs = crew.description, crew.jobs
            for note in crew.description.backend.notes:
                warn(note)
            with progress(len(crew.jobs)) as display:
                _examine(crew, options, assembly, display)
    except KeyboardInterrupt:
        return assembly.report(is_complete=False)
    return assembly.report()


def was_interrupted(report: Report) -> bool:
    return not report.complete and not report.abort_reason


def _examine(crew: Crew, options: Options, assembly: Assembly, display: Any) -> None:
    timetable = None
    if options.max_time:
        offered = crew.supervisors[0].offered(crew.jobs)
        timetable = Timetable(assembly.started, options.max_time, offered, crew.description.required)

    def work(supervisor: Supervisor, job: Job) -> tuple:
        results, saved = supervisor.run(timetable.timed(job, len(crew.supervisors)) if timetable else job)
        return results, saved, supervisor.reason_to_give_up(results, crew.jobs)

    with closing(crew.share_out(work)) as ended:
        for results, saved, reason_to_give_up in ended:
            assembly.add(results, saved)
            if display:
                display.advance(results)
            if reason_to_give_up:
                assembly.reason_to_give_up = reason_to_give_up
                break
