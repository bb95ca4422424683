"""A job is one operator in one dtype. These are what pass between a worker and its parent."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from math import inf
from pathlib import Path
from typing import Any

from opconform.errors import UsageError, unknown
from opconform.results import BackendInfo, Failure, Result, Severity, Status
from opconform.runner.options import Options
from opconform.spec.catalogue import Catalogue
from opconform.spec.operator import Operator


@dataclass(frozen=True)
class Crash:
    """Where an earlier worker died on this job. The next one goes round that place."""

    check: str | None
    case: int
    cause: str
    output: str = ""
    is_in_backend: bool = True
    is_in_shrinking: bool = False
    is_hang: bool = False
    is_poisoning: bool = False


@dataclass(frozen=True)
class Deadlines:
    """By `time.monotonic`, which a worker and its parent share."""

    cases: float = inf
    enough: float = inf  # for a job that has had too few cases to be judged
    extras: float = inf  # for shrinking
    run: float = inf


@dataclass(frozen=True)
class Job:
    spec: Path
    op: str
    dtype: str
    checks: tuple[str, ...] = ()  # in place of the run's
    deadlines: Deadlines = field(default=Deadlines(), compare=False)
    crashes: tuple[Crash, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Counterexample:
    failure: Failure
    remarks: tuple[str, ...]  # on what matters to it
    saved: bytes
    is_sure: bool = True  # to fail each time


@dataclass(frozen=True)
class Wreck:
    """A crash, and enough for another worker to make its case again."""

    crash: Crash
    recipe: Any
    example: int
    summary: Failure


@dataclass(frozen=True)
class Suspect:
    """A call that raised before any was answered. Only a new process can tell whether it poisons."""

    check: str
    case: int
    saved: bytes
    cause: str


@dataclass(frozen=True)
class Outcome:
    results: list[Result]
    # For each failed check, its forms from the smallest on. The report gets the first that fails anew.
    counterexamples: dict[str, list[Counterexample]] = field(default_factory=dict)
    wrecks: dict[str, Wreck] = field(default_factory=dict)
    suspect: Suspect | None = None


@dataclass(frozen=True)
class Replayed:
    """What came of a saved case."""

    name: str  # of the result that it was saved from
    status: Status
    message: str
    severity: Severity | None = None
    is_within_limits: bool = True  # of the profile

    @property
    def line(self) -> str:
        return f"{self.message} [{self.severity}]" if self.severity else self.message

    def fails_run(self, fail_on: str | None) -> bool:
        """A case that was not checked is no pass, since it failed when it was saved."""
        if self.status in (Status.PASSED, Status.KNOWN):
            return False
        return Failure(self.message, severity=self.severity).reaches(fail_on)


@dataclass(frozen=True)
class Description:
    """What a worker can tell of the whole run, once it has loaded the backends."""

    backend: BackendInfo
    against: BackendInfo | None = None
    required: list[str] = field(default_factory=list)  # of the selected operators
    unknown_required: list[str] = field(default_factory=list)  # those that name no operator at all
    workers: int | None = None
    catalogue_size: int | None = None
    fingerprint: str | None = None


def is_selected(operator: Operator, options: Options) -> bool:
    has_tag = not options.tags or not set(options.tags).isdisjoint(operator.tags)
    return has_tag and is_named(operator.op, options)


def is_named(op: str, options: Options) -> bool:
    return not options.ops or any(fnmatchcase(op, glob) for glob in options.ops)


def check_selection(options: Options, ops: Iterable[str], operators: Iterable[Operator]) -> None:
    """Refuses an operator or tag that nothing has."""
    names = list(ops)
    for glob in options.ops:
        if not any(fnmatchcase(op, glob) for op in names):
            raise UsageError(unknown("operator", glob, names))
    tags: set[str] = set()
    for operator in operators if options.tags else ():
        tags.update(operator.tags)
        if tags.issuperset(options.tags):  # the other specs need not be read
            break
    for tag in options.tags:
        if tag not in tags:
            raise UsageError(unknown("tag", tag, tags))


def select(catalogue: Catalogue, options: Options) -> list[Operator]:
    check_selection(options, catalogue, (catalogue[op] for op in catalogue))
    return [
        catalogue[op] for op in catalogue if is_named(op, options) and is_selected(catalogue[op], options)
    ]


def jobs_of(operator: Operator, options: Options) -> list[Job]:
    dtypes = [dtype for dtype in operator.dtypes if not options.dtypes or dtype in options.dtypes]
    return [Job(operator.path, operator.op, dtype) for dtype in dtypes]
