"""`opconform report`."""

import sys
from pathlib import Path

from opconform.errors import UsageError
from opconform.report.folder import JSON_NAME, write_comparison, write_pages, write_report
from opconform.report.reading import json_path, read_report, with_cases
from opconform.results import Report
from opconform.runner.options import DEFAULT_OUT


def main(reports: list[str], out: str | None) -> int:
    folders = [json_path(name).parent for name in reports]
    if len(reports) > 1:
        runs = list(zip(map(read_report, reports), folders, strict=True))
        print(write_comparison(runs, Path(out or DEFAULT_OUT)))
    elif out is None and json_path(reports[0]).name != JSON_NAME:
        read_report(reports[0])
        raise UsageError(f"{reports[0]} has no folder of its own, so give --out DIR")
    elif out is None or Path(out).resolve() == folders[0].resolve():
        print(write_pages(read_report(reports[0]), folders[0]))
    else:
        print(write_report(read_with_cases(reports[0]), Path(out)))
    return 0


def read_with_cases(name: str) -> Report:
    report, lost = with_cases(read_report(name), json_path(name).parent)
    for path in lost:
        print(f"opconform: {path} is missing, so its failure cannot be replayed", file=sys.stderr)
    return report
