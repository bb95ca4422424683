"""A run's progress and its closing summary, for a terminal or a CI log."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, Self, cast

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from opconform.report import exclusions, failures, summary
from opconform.report.terminal_table import STYLES, styled, table
from opconform.report.text import listing
from opconform.results import CHECKS, BackendInfo, Report, Result, Status

_OUTPUT_LINES = 20
_LOG_STEPS = 10
_LOG_SILENCE_SECONDS = 60


def failure_lines(results: Iterable[Result]) -> list[str]:
    """One line for each unexcused failure or error, most severe first."""
    return [entry.line for entry in failures.list_unexcused_entries(results)]


class LiveProgress:
    """Shows jobs as they finish, on standard error: a bar on a terminal, and a few lines in a log."""

    def __init__(self, total_jobs: int, file: IO[str] | None = None) -> None:
        self._total = total_jobs
        self._done = self._passed = self._failed = 0
        self._logged_at = time.monotonic()
        self._console = _console(file or sys.stderr)
        # FORCE_COLOR makes rich take a log for a terminal, so ask the stream too.
        self._is_live = self._console.is_interactive and self._console.file.isatty()
        columns = BarColumn(bar_width=24), TextColumn("{task.description}"), TimeElapsedColumn()
        self._bar = Progress(*columns, console=self._console, transient=True, redirect_stdout=False)
        self._task = self._bar.add_task(self._counts(), total=total_jobs)

    def __enter__(self) -> Self:
        if self._is_live:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_live:
            self._bar.stop()

    def advance(self, results: list[Result]) -> None:
        """Counts one finished job."""
        lines = failure_lines(results)
        self._done += 1
        self._passed += sum(result.status == Status.PASSED for result in results)
        self._failed += sum(result.status.is_bad for result in results)
        if self._is_live:
            self._bar.update(self._task, advance=1, description=self._counts())
            for line in lines:
                self._console.print(Text(line, "red"), soft_wrap=True)
        elif self._log_is_due():
            self._logged_at = time.monotonic()
            self._console.print(Text(self._counts()), soft_wrap=True)

    def _counts(self) -> str:
        return f"{self._done}/{self._total} jobs: {self._passed} passed, {self._failed} failed"

    def _log_is_due(self) -> bool:
        began_a_step = self._done * _LOG_STEPS % max(self._total, 1) < _LOG_STEPS
        return began_a_step or time.monotonic() - self._logged_at > _LOG_SILENCE_SECONDS


def print_summary(report: Report, report_path: Path | None, file: IO[str] | None = None) -> None:
    """Without a `report_path` no case was saved, so there is nothing to replay."""
    folder = report_path.parent if report_path else None
    sections = [
        table(report),
        *map(_backend, summary.backends(report)),
        *_format_failure_sections(report, folder),
        _section("Known failures", failures.known_lines(report.results)),
        _section(summary.STALE_HEADING, report.stale),
        _section(summary.GAPS_HEADING, failures.gap_lines(report)),
        _section("Checks not supported", _unsupported_checks(report.results)),
        (styled(message, "red") for message in summary.shortfalls(report).values()),
        _closing(report, report_path),
    ]
    console = _console(file or sys.stdout)
    for lines in filter(None, map(list, sections)):
        console.print(Text("\n").join([Text(), *lines]), soft_wrap=True)


def _backend(backend: BackendInfo) -> Iterator[Text]:
    profile = backend.profile
    yield styled(f"{backend.name}: {f'profile {profile.path}' if profile else 'no profile'}", "bold")
    if where := summary.environment(backend):
        yield styled(f"  {where}")
    if profile:
        yield from _quoted(summary.profile_lines(profile))
    yield from (styled(f"  note: {note}") for note in backend.notes)


def _format_failure_sections(report: Report, output_directory: Path | None) -> Iterator[list[Text]]:
    """Yield the failures, then those below `--fail-on`, then the errors."""
    sections: dict[tuple[str, Status], list[Text]] = defaultdict(list)
    for entry in failures.list_unexcused_entries(report.results):
        if entry.status == Status.ERROR:
            lines = sections["Errors in a spec or the harness", Status.ERROR]
        elif entry.is_below_threshold(report.fail_on):
            lines = sections[f"Failures below --fail-on {report.fail_on}", Status.KNOWN]
        else:
            lines = sections["Failures", Status.FAILED]
        lines.append(styled(entry.line))
        if output_directory and (replay := failures.replay_command(entry, report, output_directory)):
            lines.append(styled(f"  {replay}", "cyan"))
        if entry.failure.output:
            lines += _quoted(entry.failure.output.splitlines()[-_OUTPUT_LINES:])
    for (heading, status), lines in sections.items():
        yield [styled(heading, STYLES[status]), *lines]


def _unsupported_checks(results: list[Result]) -> list[str]:
    """Only in jobs that ran: the table already shows the others."""
    ran = {(result.op, result.dtype) for result in results if result.status != Status.UNSUPPORTED}
    ops = defaultdict(list)
    for result in results:
        if result.status == Status.UNSUPPORTED and (result.op, result.dtype) in ran:
            ops[result.check].append(result.op)
    return [f"{check}: {listing(sorted(ops[check]))}" for check in CHECKS if check in ops]


def _closing(report: Report, report_path: Path | None) -> Iterator[Text]:
    verdict = summary.verdict(report)
    yield from _section(exclusions.HEADING, list(exclusions.list_exclusions(report).values()))
    yield from map(styled, filter(None, (summary.part(report), failures.describe_threshold(report))))
    yield styled(
        f"Covers {summary.coverage(report)}; accuracy {summary.accuracy(report)}, seed {report.seed}"
    )
    yield Text.assemble((verdict.headline, STYLES[verdict.status]), f": {summary.totals(report)}")
    if report_path:
        yield styled(str(report_path))


def _section(heading: str, lines: list[str]) -> list[Text]:
    return [styled(heading, "bold"), *(styled(f"  {line}") for line in lines)] if lines else []


def _quoted(lines: list[str]) -> Iterator[Text]:
    return (styled(f"  | {line}".rstrip(), "dim") for line in lines)


def _console(file: IO[str]) -> Console:
    return Console(file=cast(IO[str], _ForgivingStream(file)), force_jupyter=False)


class _ForgivingStream:
    """Spells out the characters that a stream's encoding lacks, where the stream itself would raise."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        encoding = getattr(self._stream, "encoding", None) or "utf-8"
        if not "±".encode(encoding, "ignore"):  # it is in most failures, so it gets a readable spelling
            text = text.replace("±", "+/-")
        return self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
