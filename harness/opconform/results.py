"""What a run finds. Plain data: the fields are those of report.json."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

CHECKS = ("reference", "parity", "gradient", "in_place", "inference", "invalid")
FORWARD_CHECKS = ("reference", "parity")
METADATA_CHECKS = ("inference", "invalid")  # these compare no values


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    CRASHED = "crashed"
    KNOWN = "known"
    UNSUPPORTED = "unsupported"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"

    @property
    def is_bad(self) -> bool:
        return self in (Status.FAILED, Status.CRASHED, Status.ERROR)

    @property
    def is_judged(self) -> bool:
        return self in (Status.PASSED, Status.FAILED, Status.CRASHED, Status.KNOWN)


class Severity(StrEnum):
    """The classes of failure, most severe first."""

    CRASH = "crash"
    WRONG = "wrong"
    PRECISION = "precision"
    EDGE = "edge"
    VALIDATION = "validation"

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return list(Severity).index(self)


class FailureCode(StrEnum):
    """The requirement that a failure violates."""

    VALUE = "value"
    SHAPE = "shape"
    DTYPE = "dtype"
    OUTPUT_COUNT = "output_count"
    BAD_OUTPUT = "bad_output"
    MISSING_GRADIENT = "missing_gradient"
    PROPERTY = "property"
    NONDETERMINISTIC = "nondeterministic"
    ACCEPTED_INVALID = "accepted_invalid"
    EXCEPTION = "exception"
    MEMORY = "memory"
    CRASH = "crash"

    @property
    def kind(self) -> str:
        """The coarser class that `failure.kind` and the `kind` of a `known` entry name."""
        return self.value if self in (self.EXCEPTION, self.MEMORY, self.CRASH) else "value"


class OmissionCode(StrEnum):
    """Why part of a result's plan was not checked."""

    MISSING_OPERATOR = "missing_operator"
    UNTESTED_PARAMETERS = "untested_parameters"
    LOST_LAYOUTS = "lost_layouts"
    TIME_LIMIT = "time_limit"
    UNSATISFIABLE = "unsatisfiable"
    SKIPPED_CASES = "skipped_cases"
    SKIPPED_AFTER_CRASH = "skipped_after_crash"
    DECLINED_OUT = "declined_out"
    GRADIENTS_NOT_COMPARED = "gradients_not_compared"
    TRIVIAL_CASES = "trivial_cases"


@dataclass(frozen=True)
class Omission:
    """The structured form of a note about what was not checked."""

    code: str  # an OmissionCode; later releases may add codes
    text: str
    names: list[str] = field(default_factory=list)  # the parameters or layouts concerned


@dataclass(frozen=True)
class Tried:
    """What a result's judged cases were like."""

    sizes: list[int]  # cases by the elements in their largest input: none, 1 to 9, 10 to 99, and so on
    largest: int
    ranks: list[int]
    layouts: list[str]
    patterns: list[str]


@dataclass(frozen=True)
class Excerpt:
    """A tensor, with its first values in row-major order."""

    name: str
    dtype: str
    shape: list[int]
    layout: str
    values: list[str]


@dataclass(frozen=True)
class Element:
    name: str
    expected: str
    actual: str
    is_wrong: bool


@dataclass(frozen=True)
class ErrorMap:
    """Where a tensor is wrong. A digit stands for a block: 0 if none of it is wrong, up to 9 if all is."""

    name: str
    shape: list[int]
    wrong: int
    folded: tuple[int, int]  # the rows and columns into which the elements were laid, in row-major order
    rows: list[str]


@dataclass(frozen=True)
class ErrorPlot:
    """Errors against one input. Each point is the worst element of a group of like magnitude."""

    input: str
    # The input's magnitude, and the error as a share of its allowance. None is not finite.
    points: list[tuple[float | None, float | None]]


@dataclass(frozen=True)
class Picture:
    """A failure at a glance: the saved case, and then the errors of the case as it was first found."""

    inputs: list[Excerpt] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    elements: list[Element] = field(default_factory=list)  # those around the first wrong one
    map: ErrorMap | None = None
    plots: list[ErrorPlot] = field(default_factory=list)


@dataclass(frozen=True)
class Predicate:
    """One term of a condition on the inputs. It is data, so that no code is ever taken from a report."""

    test: str
    names: list[str]
    value: Any = None


@dataclass(frozen=True)
class Baseline:
    """The keys of a `known` entry that covers a failure under any seed or budget."""

    severity: Severity
    all_of: list[Predicate] = field(default_factory=list)
    any_of: list[Predicate] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    max_error: float | None = None
    worst: float | None = None
    gives: list[str] = field(default_factory=list)
    max_share: float | None = None
    passes_with: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Failure:
    """The failing cases of one check that have the same severity, code and `known` entry."""

    message: str  # one line: the element, its value, the value expected, and the input
    input_shapes: list[list[int]] = field(default_factory=list)
    case_file: str | None = None  # relative to the report
    reason: str | None = None  # the profile's, for a known failure
    output: str | None = None  # what a crashed backend last printed, or the traceback of an error
    kind: str | None = None  # value, exception, memory or crash
    picture: Picture | None = None
    severity: Severity | None = None  # None for an `error`, and in reports of version 0.2
    code: str | None = None  # a FailureCode; later releases may add codes
    cases: int = 0
    error: float | None = None  # the largest, relative to the output's scale; None if it is not finite
    input_classes: list[str] = field(default_factory=list)  # of an `edge` failure: nan, inf, huge, ...
    precision_flags: list[str] = field(default_factory=list)  # each of these alone makes the check pass
    baselines: list[Baseline] = field(default_factory=list)  # what `opconform accept` stores

    @property
    def rank(self) -> int:
        """The sort key of its severity. An unclassified failure ranks as `wrong`."""
        return (self.severity or Severity.WRONG).rank

    def reaches(self, threshold: str | None) -> bool:
        """Return whether it is at least as severe as `threshold`, a value of `--fail-on`."""
        return not (threshold and self.severity) or self.rank <= Severity(threshold).rank


@dataclass(frozen=True)
class Result:
    """The verdict on one operator, dtype and check."""

    op: str
    dtype: str
    check: str
    status: Status
    composite: bool = False  # the reference itself ran on the backend's primitives: not coverage
    cases: int = 0
    declined: int = 0
    elements: int = 0
    unjudged: int = 0  # further elements, whose allowance would admit nearly anything
    seconds: float = 0.0
    worst: float | None = None  # the largest error, as a share of its allowance
    failure: Failure | None = None
    notes: list[str] = field(default_factory=list)  # why it is unsupported, or what was not tested
    starved: bool = False  # --max-time left its job too few cases to be judged
    tried: Tried | None = None
    # The profile's `known` entries whose condition a case met, and whether each explained a failure.
    known_entries: dict[str, bool] = field(default_factory=dict)
    other_failures: list[Failure] = field(default_factory=list)  # unexcused first, then by severity
    omissions: list[Omission] = field(default_factory=list)
    property_cases: int = 0  # the cases that were checked against the spec's `properties`
    carried_over: bool = False  # `--lf` copied it from the previous report

    @property
    def failures(self) -> list[Failure]:
        return [self.failure, *self.other_failures] if self.failure else []

    def has_omission(self, *codes: OmissionCode) -> bool:
        return any(omission.code in codes for omission in self.omissions)

    def fails_run(self, fail_on: str | None) -> bool:
        """Return whether it makes the exit status 1 under that value of `--fail-on`."""
        unexcused = [failure for failure in self.failures if failure.reason is None]
        return self.status.is_bad and (not unexcused or any(each.reaches(fail_on) for each in unexcused))


@dataclass(frozen=True)
class Profile:
    """A profile as its author wrote it."""

    path: str
    text: str


@dataclass(frozen=True)
class BackendInfo:
    name: str
    profile: Profile | None = None
    notes: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)  # of the libraries that it stands on
    device: str | None = None


@dataclass(frozen=True)
class Report:
    backend: BackendInfo
    seed: int
    seconds: float
    results: list[Result]
    against: BackendInfo | None = None
    options: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)  # the selected operators that must be judged
    complete: bool = True  # false if the run ended early
    catalogue_size: int | None = None  # the operators on offer, selected or not
    fingerprint: str | None = None  # of the selected specs and the backends' source: shards have the same
    abort_reason: str | None = None  # why the harness ended the run early; None after an interrupt
    # The operator and dtype of each job that an incomplete run did not finish; None if they are unknown.
    pending: list[tuple[str, str]] | None = None
    # The bytes of each failure's `case_file`. They are written beside report.json, not in it.
    saved_cases: dict[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def checks(self) -> list[str]:
        """The selected checks."""
        return list(self.options.get("checks") or CHECKS)

    @property
    def fail_on(self) -> str | None:
        return self.options.get("fail_on")

    @property
    def covered(self) -> set[str]:
        """The operators that the backend itself implements, and whose values were checked.

        Metadata checks count only in a run that selects no other check.
        """
        checks = set(self.checks).difference(METADATA_CHECKS) or self.checks
        return {r.op for r in self.results if r.check in checks and r.status.is_judged and not r.composite}

    @property
    def missing(self) -> list[str]:
        """The required operators whose forward outputs were not checked on nontrivial cases.

        A shard names only what the backend lacks outright, since another shard may cover the rest.
        """
        checks = set(self.checks).intersection(FORWARD_CHECKS) or CHECKS
        checked = {
            r.op
            for r in self.results
            if r.check in checks and r.status.is_judged and not r.has_omission(OmissionCode.TRIVIAL_CASES)
        }
        missing = set(self.required) - (checked & self.covered)
        if self.shard[1] > 1:
            missing &= {
                r.op for r in self.results if r.composite or r.has_omission(OmissionCode.MISSING_OPERATOR)
            }
        return sorted(missing | (set(self.required) & {r.op for r in self.results if r.starved}))

    @property
    def shard(self) -> tuple[int, int]:
        """Which part of the run it is, from 1, and of how many."""
        match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", str(self.options.get("shard")))
        return (int(match[1]), int(match[2])) if match else (1, 1)

    @property
    def stale(self) -> list[str]:
        """The `known` entries that some case met, and that explained nothing."""
        idle = {entry for r in self.results if not r.status.is_bad for entry in r.known_entries}
        used = {entry for r in self.results for entry, is_used in r.known_entries.items() if is_used}
        return sorted(idle - used)

    @property
    def exit_status(self) -> int:
        if not self.complete or self.missing or any(r.fails_run(self.fail_on) for r in self.results):
            return 1
        return 0 if self.covered else 5
