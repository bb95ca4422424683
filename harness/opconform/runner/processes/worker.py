"""The child process in which a backend lives. It answers its parent's requests until the pipe closes."""

import faulthandler
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from opconform.cases.saved import decode
from opconform.checks import CHECKS
from opconform.checks.bench import Bench
from opconform.errors import UsageError
from opconform.runner.examination import Examination
from opconform.runner.failures.crashes import shrink_crash
from opconform.runner.jobs import Counterexample, Crash, Description, Job, Outcome, Replayed, Wreck
from opconform.runner.options import Options
from opconform.runner.processes.beacon import Beacon
from opconform.runner.processes.child import Died
from opconform.runner.processes.pulse import Poisoned, Witness, poisons
from opconform.runner.saved.recorder import Recorder, Take
from opconform.runner.saved.replay import open_case, replay
from opconform.runner.sweep.stretch import Stretch, sweep_stretch
from opconform.runner.sweep.swept import Swept
from opconform.runner.workshop import Workshop

_OTHER_WITNESSES = 3


class Worker:
    """Each public method is a request."""

    def __init__(self, beacon: Beacon):
        self._beacon = beacon

    def load(self, options: Options) -> None:
        self._workshop = Workshop(options)
        for side, backend in enumerate(self._workshop.backends):
            backend.beacon = self._beacon.call_of(side)

    def describe(self, specs: list[Path], others: list[Path], probes_device: bool) -> Description:
        return self._workshop.describe(specs, others, probes_device)

    def offered(self, jobs: list[Job]) -> list[Job]:
        """Those of the jobs that the backend has."""
        benches = map(self._bench, jobs)
        return [job for job, bench in zip(jobs, benches, strict=True) if not bench.lacks_operator(bench.side)]

    def run(self, job: Job) -> Outcome:
        return Examination(self._workshop, job, self._beacon).run()

    def call_once(self, job: Job) -> None:
        for witness in islice(self._witnesses(self._bench(job)), 1):
            witness.is_answered(self._beacon)

    def record(self, job: Job) -> Take:
        return Recorder(self._workshop, job, self._beacon).run()

    def sweep(self, stretch: Stretch) -> Swept:
        return sweep_stretch(self._bench(stretch), stretch, self._beacon)

    def replay(self, content: bytes, specs: list[Path], crash: str | None = None) -> Replayed:
        """`specs` come before those of the catalogue."""
        workshop = self._workshop
        own = {operator.op: operator for operator in map(workshop.operator, specs)}
        return replay(
            *open_case(workshop, content, lambda op: own.get(op) or workshop.catalogue.named(op)), crash
        )

    def poisons(self, job: Job, saved: bytes) -> bool | None:
        """Other operators are the best witnesses, since this one may poison on every call."""
        bench = self._bench(job)
        suspect = decode(saved, lambda _: bench.operator)
        others = islice(self._workshop.other_benches(job.op), _OTHER_WITNESSES)
        witnesses = [witness for other in others for witness in islice(self._witnesses(other), 1)]
        witnesses += [witness for witness in self._witnesses(bench) if witness.check != suspect.check]
        witnesses += self._witnesses(bench)
        return poisons(Witness(bench, suspect.check, suspect.calls[-1]), witnesses, self._beacon)

    def shrink_crash(
        self, job: Job, wreck: Wreck, deaths: list[Crash], deadline: float
    ) -> Counterexample | None:
        bench = self._bench(job)
        return shrink_crash(bench, self._workshop.subject(bench), wreck, deaths, deadline, self._beacon)

    def _bench(self, job: Job) -> Bench:
        return self._workshop.bench(self._workshop.operator(job.spec), job.dtype)

    def _witnesses(self, bench: Bench) -> Iterator[Witness]:
        """An ordinary case, forward and then backward."""
        if case := self._workshop.ordinary_case(bench):
            yield Witness(bench, "invalid", case)  # on a valid case, that check is one plain call
            if CHECKS["gradient"].applies(bench) and not CHECKS["gradient"].lacks(bench):
                yield Witness(bench, "gradient", case)


def _restore_environment(user_values: dict[str, str | None]) -> None:
    """Set each variable to the user's value, or unset it if that is None."""
    for name, value in user_values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def main() -> None:
    _restore_environment(json.loads(sys.argv[4]))
    connection, worker = Connection(int(sys.argv[1])), Worker(Beacon(int(sys.argv[2])))
    os.set_inheritable(connection.fileno(), False)
    faulthandler.enable(os.open(sys.argv[3], os.O_WRONLY), all_threads=False)
    with suppress(OSError):  # should memory run out between two looks of the parent, this process goes first
        Path("/proc/self/oom_score_adj").write_text("1000")
    home = Path.cwd()
    while True:
        os.chdir(home)  # a kernel may have left it, and the options' paths count from here
        try:
            request, arguments = connection.recv()
        except EOFError:
            return
        try:
            answer: Any = getattr(worker, request)(*arguments)
        except UsageError as error:
            answer = error
        except Poisoned as cause:
            answer = Died(str(cause), is_poisoning=True)
        connection.send(answer)


if __name__ == "__main__":
    main()
