"""report.html: one file that needs no network, for one report or several.

The verdicts are written here. The results go in as data, and the page draws only those that are looked at.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from opconform.report import comparison, diff, exclusions, failures, summary
from opconform.report.json_file import plain
from opconform.report.matrix import COMPOSITE_MEANING, MARKS, Matrix, short_dtype
from opconform.report.text import one_line, printable
from opconform.results import Report, Result, Severity

Runs = Sequence[tuple[Report, Path]]


def render(report: Report, folder: Path) -> str:
    return render_several([(report, folder)], folder)


def render_several(runs: Runs, folder: Path) -> str:
    """Each report comes with its own folder, and `folder` is the page's."""
    environment = Environment(
        loader=PackageLoader("opconform.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    labels = comparison.labels(runs)
    page = environment.get_template("report.html.jinja").render(
        runs=[(label, report) for label, (report, _) in zip(labels, runs, strict=True)],
        summary=summary,
        failures=failures,
        exclusions=exclusions,
        data=_as_script(_data(runs, labels, folder)),
    )
    return "\n".join(map(printable, page.replace("\r\n", "\n").split("\n")))


def _data(runs: Runs, labels: list[str], folder: Path) -> dict[str, Any]:
    lists: dict[tuple[Any, ...], int] = {}  # thousands of results share a few lists of notes and patterns

    def shared(items: Sequence[Any]) -> int:
        return lists.setdefault(tuple(items), len(lists))

    def entry(result: Result, report: Report, home: Path) -> dict[str, Any]:
        found = {name: getattr(result, name) for name in ("op", "dtype", "check", "status", "worst")}
        found |= {
            name: value
            for name in ("composite", "cases", "declined", "elements", "unjudged", "carried_over")
            if (value := getattr(result, name))
        }
        found["notes"] = shared(exclusions.list_result_notes(result))
        if exclusions.is_checked_by_properties(result):
            found["by_properties"] = True
        if tried := result.tried:
            names = shared(tried.ranks), shared(tried.layouts), shared(tried.patterns)
            found["tried"] = [tried.sizes, tried.largest, *names]
        if entries := failures.list_entries([result]):
            found["failures"] = [_serialize_failure(each, report, home, folder) for each in entries]
        return found

    dtypes = Matrix.of(result for report, _ in runs for result in report.results).dtypes
    described = [
        {
            "label": label,
            "against": report.against and report.against.name,
            "results": [entry(result, report, home) for result in report.results],
        }
        for label, (report, home) in zip(labels, runs, strict=True)
    ]
    return {
        "runs": described,
        "lists": list(lists),
        "dtypes": [[name, short_dtype(name)] for name in dtypes],
        "marks": MARKS,
        "composite": COMPOSITE_MEANING,
        "severities": list(Severity),
        "replay_hint": failures.REPLAY_HINT,
        "comparisons": [_serialize_comparison(runs, *pair) for pair in comparison.list_pairs(len(runs))],
    }


def _serialize_failure(
    entry: failures.FailureEntry, report: Report, report_directory: Path, page_directory: Path
) -> dict[str, Any]:
    fields = {name: value for name, value in plain(entry.failure).items() if name != "baselines"}
    link = None
    if failures.is_case_name(entry.failure.case_file):
        path = os.path.relpath(report_directory / str(entry.failure.case_file), page_directory)
        link = quote(path, errors="surrogateescape")
    return fields | {
        "status": entry.status,
        "rank": entry.rank,
        "is_below_threshold": entry.is_below_threshold(report.fail_on),
        "replay": failures.replay_command(entry, report, report_directory),
        "link": link,
    }


def _serialize_comparison(runs: Runs, old_index: int, new_index: int) -> dict[str, Any]:
    """Return the output of `opconform diff` for two of `runs`, as groups of lines."""
    old, new = runs[old_index][0], runs[new_index][0]
    groups: dict[diff.Change, list[list[str]]] = {}
    for difference in diff.list_differences(old, new):
        result = difference.result
        location = [result.op, result.dtype, result.check] if result else []
        groups.setdefault(difference.change, []).append([one_line(difference.line), *location])
    return {
        "old": old_index,
        "new": new_index,
        "remark": diff.describe_skipped_comparisons(old, new),
        "groups": [
            {
                "heading": change,
                "is_regression": change.is_regression,
                "is_change": change != diff.Change.STILL_FAILING,
                "lines": lines,
            }
            for change, lines in groups.items()
        ],
    }


def _as_script(data: Any) -> Markup:
    """JSON that cannot end its script element, and whose text is all printable."""

    def shown(value: Any) -> Any:
        if isinstance(value, dict):
            return {shown(key): shown(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(shown, value))
        return printable(value) if isinstance(value, str) else plain(value)

    text = json.dumps(shown(data), ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))
