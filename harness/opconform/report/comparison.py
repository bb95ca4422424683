"""Several reports as one Markdown table of operators by backends."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from opconform.report import diff, exclusions, failures, summary
from opconform.report.markdown_file import code, format_exclusions, table
from opconform.report.matrix import COMPOSITE_MARK, COMPOSITE_MEANING, MARKS, Matrix, Row, short_dtype
from opconform.report.text import one_line
from opconform.results import Report, Status

DIFFERENCES_HEADING = "Where they differ"


def list_pairs(run_count: int) -> list[tuple[int, int]]:
    """Return the indices of the runs to compare as old and new: each run with each later one."""
    return list(combinations(range(run_count), 2))


def labels(runs: Sequence[tuple[Report, Path]]) -> list[str]:
    """The backends' names. Two runs of one backend are told apart by their folders, or else by number."""
    names = [summary.title(report) for report, _ in runs]
    placed = [
        f"{name} ({folder.resolve().name})" if names.count(name) > 1 else name
        for name, (_, folder) in zip(names, runs, strict=True)
    ]
    return [
        f"{names[place]} ({place + 1})" if placed.count(label) > 1 else label
        for place, label in enumerate(placed)
    ]


def render(runs: Sequence[tuple[Report, Path]], include_details: bool = True) -> str:
    """Without `include_details`, leave out the lists of differences and failures, which have no limit."""
    names, reports = list(map(code, labels(runs))), [report for report, _ in runs]
    headings = ["backend", "verdict", "covers", "results", "versions and device", "run"]
    backends = [[name, *_facts(report)] for name, report in zip(names, reports, strict=True)]
    columns = [{row.op: row for row in Matrix.of(report.results).rows} for report in reports]
    operators = [
        [code(op), *(_cell(column[op]) if op in column else "" for column in columns)]
        for op in sorted(set().union(*columns))
    ]
    legend = ", ".join(f"{code(mark)} {status}" for status, mark in MARKS.items())
    blocks = [
        "# Conformance",
        table([headings, ["---"] * len(headings), *backends]),
        *(
            block
            for name, report in zip(names, reports, strict=True)
            for block in _format_scope(name, report)
        ),
        *(_format_differences(names, reports) if include_details else []),
        "## Operators",
        f"A cell counts the dtypes that passed, and names those that did not: {legend}, "
        f"{code(COMPOSITE_MARK)} {COMPOSITE_MEANING}. The most severe failure's severity is in "
        "parentheses. An empty cell was not run.",
        table([["operator", *names], ["---"] * (len(names) + 1), *operators]),
    ]
    if include_details:
        blocks += _format_failures(names, reports)
    return "\n\n".join(blocks) + "\n"


def _format_scope(name: str, report: Report) -> Iterator[str]:
    for remark in filter(None, (summary.part(report), failures.describe_threshold(report))):
        yield f"{name}: {remark}"
    yield from format_exclusions(report, f"{exclusions.HEADING} on {name}")


def _format_differences(names: list[str], reports: list[Report]) -> Iterator[str]:
    yield f"## {DIFFERENCES_HEADING}"
    for old_index, new_index in list_pairs(len(reports)):
        old, new = reports[old_index], reports[new_index]
        yield f"### From {names[old_index]} to {names[new_index]}"
        lines_by_change = diff.changes(old, new)
        for change, lines in lines_by_change.items():
            yield f"**{change} ({len(lines):,})**"
            yield _format_bullets(lines)
        if not lines_by_change:
            yield "No change."
        yield from filter(None, [diff.describe_skipped_comparisons(old, new)])


def _format_failures(names: list[str], reports: list[Report]) -> Iterator[str]:
    for name, report in zip(names, reports, strict=True):
        unexcused_lines = [entry.line for entry in failures.list_unexcused_entries(report.results)]
        sections = {"Failures": unexcused_lines, "Known failures": failures.known_lines(report.results)}
        for heading, lines in sections.items():
            if lines:
                yield f"## {heading} of {name}"
                yield _format_bullets(lines)


def _format_bullets(lines: list[str]) -> str:
    """Format `lines` at full length: the end of a difference's line gives its cause."""
    return "\n".join(f"- {code(line, max_length=len(line))}" for line in map(one_line, lines))


def _facts(report: Report) -> list[str]:
    where = summary.environment(report.backend)
    version, budget = report.versions.get("opconform"), report.options.get("budget")
    run = [version and f"opconform {version}", budget and f"budget {budget}"]
    run += [f"accuracy {summary.accuracy(report)}", f"seed {report.seed}"]
    if isinstance(dtypes := report.options.get("dtypes"), list | tuple) and dtypes:
        run.append(f"only {' '.join(map(str, dtypes))}")
    return [
        summary.verdict(report).headline,
        summary.coverage(report),
        ", ".join(f"{count:,} {status}" for status, count in summary.status_counts(report).items()),
        code(where) if where else "",
        code(", ".join(filter(None, run))),
    ]


def _cell(row: Row) -> str:
    passes = Counter(cell.mark for cell in row.cells.values() if cell.status == Status.PASSED)
    parts = [f"{mark} {count}" for mark, count in passes.items()]
    others: dict[tuple[str, str], list[str]] = {}
    for dtype, cell in sorted(row.cells.items(), key=lambda item: failures.get_result_rank(item[1].results)):
        if cell.status not in (Status.PASSED, Status.UNSUPPORTED):
            entries = (entry for entry in failures.list_entries(cell.results) if entry.status == cell.status)
            severity = next((entry.failure.severity for entry in entries), None)
            others.setdefault((cell.mark, f" ({severity})" if severity else ""), []).append(
                short_dtype(dtype)
            )
    parts += [" ".join([mark, *dtypes]) + suffix for (mark, suffix), dtypes in others.items()]
    return " ".join(map(code, parts or [MARKS[Status.UNSUPPORTED]]))
