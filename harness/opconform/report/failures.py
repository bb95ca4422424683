"""What every format says about a failure, or a gap in what was tested."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from opconform.report.summary import DEFAULT_ACCURACY, accuracy
from opconform.report.text import counted, listing, one_line
from opconform.results import Failure, Report, Result, Severity, Status

REPLAY_HINT = "Run a replay command in the directory where the run started: its paths are relative to that."


@dataclass(frozen=True)
class FailureEntry:
    """One failure of a result, as the formats list it."""

    result: Result
    failure: Failure

    @property
    def status(self) -> Status:
        """The status that the result would have with this failure alone."""
        is_primary = self.result.failure is None or self.failure is self.result.failure
        if is_primary or self.result.status == Status.KNOWN:
            return self.result.status
        if self.failure.reason is not None:
            return Status.KNOWN
        if self.failure.code is None:
            return Status.ERROR
        return Status.CRASHED if self.failure.kind == "crash" else Status.FAILED

    @property
    def is_known(self) -> bool:
        return self.status == Status.KNOWN

    @property
    def rank(self) -> int:
        """The sort key: by severity, then errors, which are not failures of the backend."""
        return len(Severity) if self.status == Status.ERROR else self.failure.rank

    @property
    def label(self) -> str:
        """The prefix of its line, such as `[edge, carried over] `, or an empty string."""
        origin = "carried over" if self.result.carried_over else None
        tags = ", ".join(filter(None, (self.failure.severity, origin)))
        return f"[{tags}] " if tags else ""

    @property
    def line(self) -> str:
        return one_line(f"{self.label}{address(self.result)}: {self.failure.message}")

    def is_below_threshold(self, fail_on: str | None) -> bool:
        """Return whether it is unexcused, and less severe than `fail_on`."""
        return not self.is_known and not self.failure.reaches(fail_on)

    def has_same_known_entry(self, other: FailureEntry) -> bool:
        return self.is_known and other.is_known and self.failure.reason == other.failure.reason


def list_entries(results: Iterable[Result]) -> list[FailureEntry]:
    """Return every failure of `results`, known ones included, most severe first."""
    entries = [
        FailureEntry(result, failure)
        for result in results
        if result.status.is_bad or result.status == Status.KNOWN
        for failure in result.failures or [Failure(message(result))]
    ]
    return sorted(entries, key=lambda entry: entry.rank)


def list_unexcused_entries(results: Iterable[Result]) -> list[FailureEntry]:
    return [entry for entry in list_entries(results) if not entry.is_known]


def get_result_rank(results: Iterable[Result]) -> tuple[bool, int]:
    """Return the sort key of a group of results: unexcused failures first, each kind by severity."""
    ranks = ((entry.is_known, entry.rank) for entry in list_entries(results))
    return min(ranks, default=(True, len(Severity)))


def describe_threshold(report: Report) -> str | None:
    """Return a sentence on the failures below `--fail-on`, or None if there is none."""
    count = sum(entry.is_below_threshold(report.fail_on) for entry in list_entries(report.results))
    subject = f"{counted(count, 'failure')} below --fail-on {report.fail_on}"
    return f"{subject} did not affect the exit status." if count else None


def address(result: Result) -> str:
    return f"{result.op} {result.dtype} {result.check}"


def message(result: Result) -> str:
    return result.failure.message if result.failure else "; ".join(result.notes) or str(result.status)


def failure_line(result: Result) -> str:
    return FailureEntry(result, result.failure or Failure(message(result))).line


def reason(result: Result) -> str:
    """Why a result is not a pass: in the profile's words, if it is a known failure."""
    return (result.failure and result.failure.reason) or message(result)


def known_lines(results: Iterable[Result]) -> list[str]:
    """One line for each severity and reason that a profile gives, most severe first."""
    addresses = defaultdict(list)
    for entry in list_entries(results):
        if entry.is_known:
            addresses[entry.label, entry.failure.reason or entry.failure.message].append(
                address(entry.result)
            )
    return [one_line(f"{label}{listing(names, limit=3)}: {why}") for (label, why), names in addresses.items()]


def gap_lines(report: Report) -> list[str]:
    """One line for each way in which results that do not fail were tested less than they might have been."""
    by_gap = defaultdict(list)
    for result in report.results:
        if result.status != Status.UNSUPPORTED and not result.fails_run(report.fail_on):
            gaps = [omission.text for omission in result.omissions]
            for gap in gaps + ["most cases were declined"] * (result.declined > result.cases):
                by_gap[gap].append(result.op)
    return [one_line(f"{listing(ops)}: {gap}") for gap, ops in by_gap.items()]


def is_case_name(name: object) -> bool:
    """Only a plain name under cases/ is ever written, linked to or removed."""
    return isinstance(name, str) and name.isprintable() and bool(re.fullmatch(r"cases/[^/\\]+\.npz", name))


def case_file(result: Result) -> str | None:
    return result.failure.case_file if result.failure and is_case_name(result.failure.case_file) else None


def list_case_files(result: Result) -> list[str]:
    """Return the saved cases of all the failures of `result`."""
    return [str(failure.case_file) for failure in result.failures if is_case_name(failure.case_file)]


def replay_command(entry: FailureEntry, report: Report, folder: Path) -> str | None:
    """To be run where the run was: like `folder`, the backend and the options may be relative paths."""
    if not is_case_name(entry.failure.case_file):
        return None
    options: list[tuple[str, object]] = [("--backend", report.backend.name)]
    if entry.result.check == "parity" and report.against:
        options.append(("--against", report.against.name))
    if profile := report.options.get("profile"):
        options.append(("--profile", profile))
    options += [("--specs", path) for path in report.options.get("specs") or ()]
    if accuracy(report) != DEFAULT_ACCURACY:
        options.append(("--accuracy", accuracy(report)))
    # argparse reads a separate argument that starts with a dash as an option.
    case_path = str(folder / str(entry.failure.case_file))
    arguments = ["opconform", "replay", f"./{case_path}" if case_path.startswith("-") else case_path]
    for flag, value in options:
        arguments += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    if report.options.get("deterministic"):
        arguments.append("--deterministic")
    return " ".join(map(_quote_argument, arguments))


def _quote_argument(argument: str) -> str:
    """Quote `argument` for a shell on one printable line, with `$'...'` escapes where it needs them."""
    if argument.isprintable():
        return shlex.quote(argument)
    try:
        encoded = argument.encode(errors="surrogateescape")
    except UnicodeEncodeError:  # a surrogate that no file name can contain
        encoded = argument.encode(errors="backslashreplace")
    characters = (
        chr(byte) if 32 <= byte < 127 and byte not in b"\\'" else f"\\{byte:03o}" for byte in encoded
    )
    return f"$'{''.join(characters)}'"
