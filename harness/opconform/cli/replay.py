"""`opconform replay`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from opconform.cases.saved import read_case_file
from opconform.errors import BackendError, UsageError
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.report.text import one_line
from opconform.results import Severity, Status
from opconform.runner.jobs import Replayed
from opconform.runner.options import Options
from opconform.runner.processes.supervisor import Supervisor
from opconform.runner.project import with_project_defaults
from opconform.runner.saved.replay import open_case, replay
from opconform.runner.saved.script import script as as_script
from opconform.runner.saved.suite import saved_cases_in
from opconform.runner.workshop import Workshop


def main(case_file: str, script: bool = False, **given: Any) -> int:
    options, path = Options.checked(**with_project_defaults(given)), Path(case_file)
    if path.is_dir() and not script:
        return _suite(path, options)
    with _naming(path):
        content = read_case_file(path)
    # What a backend prints is no part of a script.
    with redirect_stdout(sys.stderr if script else sys.stdout):
        workshop = Workshop(options)
    catalogue = workshop.catalogue
    with _naming(path):
        saved, bench = open_case(workshop, content, catalogue.named)
    if script:
        try:
            print(as_script(saved, bench), end="")
        except (NotImplementedError, Unjudgeable, BrokenReference) as error:
            raise UsageError(f"{path} has no script for {options.backend}: {error}") from None
        return 0
    with _naming(path):
        replayed = replay(saved, bench)
    print(one_line(f"{replayed.name}: {replayed.line}"))
    return {Status.PASSED: 0, Status.FAILED: 1, Status.KNOWN: 1}.get(replayed.status, 5)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(one_line(f"{path}: {error}")) from None


def _suite(folder: Path, options: Options) -> int:
    """In a worker, so that a crash costs one case."""
    if not (paths := saved_cases_in(folder)):
        raise UsageError(f"{folder} holds no saved case")
    supervisor, outcomes = Supervisor(options), {}
    with closing(supervisor.keeper):
        supervisor.describe([])  # a backend that will not load is one error, not one for each case
        for path in paths:
            try:
                replayed = supervisor.replay(read_case_file(path), [])
            except BackendError:
                raise
            except UsageError as error:
                replayed = Replayed("", Status.ERROR, str(error))
            outcomes[path] = replayed
    for path, replayed in sorted(outcomes.items(), key=lambda item: _get_sort_key(item[1])):
        print(one_line(f"{path}: {replayed.line}"))
    counts = Counter(replayed.status for replayed in outcomes.values())
    print(", ".join(f"{counts[status]} {status}" for status in Status if counts[status]))
    if not any(status.is_judged or status.is_bad for status in counts):
        return 5
    return int(any(replayed.fails_run(options.fail_on) for replayed in outcomes.values()))


def _get_sort_key(replayed: Replayed) -> tuple[bool, int]:
    return not replayed.fails_run(None), replayed.severity.rank if replayed.severity else len(Severity)
