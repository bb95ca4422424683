"""report.md, short enough for a pull request comment. All outside text is set as code, which is inert."""

import re
from pathlib import Path

from opconform.report import exclusions, failures, summary
from opconform.report.matrix import Matrix, short_dtype
from opconform.report.text import one_line, printable
from opconform.results import BackendInfo, Report

# Together these keep the file under the 65,536 characters of a GitHub comment.
_MAX_ITEMS = 10
_MAX_COLUMNS = 32
_MAX_LINE = 400
_MAX_PROFILE = 6000


def render(report: Report, folder: Path) -> str:
    blocks = [
        f"## {code(summary.title(report))}: {summary.verdict(report).headline}",
        f"{summary.totals(report)}. Covers {summary.coverage(report)}, "
        f"at accuracy {code(summary.accuracy(report))} with seed {report.seed}.",
        *filter(None, [summary.part(report), failures.describe_threshold(report)]),
        *format_exclusions(report, exclusions.HEADING),
        *_bullets("Shortfalls", list(summary.shortfalls(report).values())),
        *_matrix(report),
        *_failures(report, folder),
        *_bullets("Known failures", failures.known_lines(report.results)),
        *_bullets(summary.STALE_HEADING, report.stale),
        *_bullets(summary.GAPS_HEADING, failures.gap_lines(report)),
        *(block for backend in summary.backends(report) for block in _backend(backend)),
    ]
    return "\n\n".join(blocks) + "\n"


def format_exclusions(report: Report, heading: str) -> list[str]:
    """Return the blocks that list all the exclusions. There is a fixed number of kinds, so none is cut."""
    bullets = "\n".join(f"- {code(line)}" for line in exclusions.list_exclusions(report).values())
    return [f"**{heading}**", bullets] if bullets else []


def _matrix(report: Report) -> list[str]:
    rows = [row for row in Matrix.of(report.results).rows if row.needs_attention]
    if not rows:
        return []
    matrix = Matrix(sorted(rows, key=lambda row: failures.get_result_rank(row.results))[:_MAX_ITEMS])
    dtypes = matrix.dtypes[:_MAX_COLUMNS]
    lines = [["operator", *(code(short_dtype(dtype)) for dtype in dtypes)], ["---"] + [":-:"] * len(dtypes)]
    for row in matrix.rows:
        lines.append([code(row.op), *(code(row.cells[d].mark) if d in row.cells else "" for d in dtypes)])
    legend = ", ".join(f"{code(mark)} {meaning}" for mark, meaning in matrix.legend.items())
    return ["### Operators that need attention", table(lines), legend, *_rest(len(rows))]


def table(lines: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _failures(report: Report, folder: Path) -> list[str]:
    entries = failures.list_unexcused_entries(report.results)
    entries.sort(key=lambda entry: entry.is_below_threshold(report.fail_on))  # errors before those
    lines, hints = [], []
    for entry in entries[:_MAX_ITEMS]:
        suffix = " (below --fail-on)" if entry.is_below_threshold(report.fail_on) else ""
        lines.append(_clip(entry.line, _MAX_LINE) + suffix)
        replay = failures.replay_command(entry, report, folder)
        if replay and len(replay) <= _MAX_LINE:  # half a command would mislead
            lines.append(f"  {replay}")
            hints = [failures.REPLAY_HINT]
    return ["### Failures", _fenced("\n".join(lines), "text"), *_rest(len(entries)), *hints] if lines else []


def _backend(backend: BackendInfo) -> list[str]:
    name = code(backend.name)
    subject = f"{name} ({code(where)})" if (where := summary.environment(backend)) else name
    profile = [f"{subject} was judged with no profile."]
    if backend.profile:
        profile = [
            f"{subject} was judged under the profile {code(backend.profile.path)}.",
            "<details><summary>Profile</summary>",
            _fenced(
                _clip(printable("\n".join(summary.profile_lines(backend.profile))), _MAX_PROFILE), "yaml"
            ),
            "</details>",
        ]
    return profile + _bullets(f"Notes on {name}", backend.notes)


def _bullets(heading: str, items: list[str]) -> list[str]:
    bullets = "\n".join(f"- {code(item)}" for item in items[:_MAX_ITEMS])
    return [f"### {heading}", bullets, *_rest(len(items))] if items else []


def _rest(count: int) -> list[str]:
    return [f"… and {count - _MAX_ITEMS:,} more in report.html."] if count > _MAX_ITEMS else []


def _clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (the rest is in report.html)"


def code(text: str, max_length: int = _MAX_LINE) -> str:
    line = _clip(one_line(text), max_length)
    ticks = "`" * (_longest_ticks(line) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"`{line}`"


def _fenced(text: str, language: str) -> str:
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
