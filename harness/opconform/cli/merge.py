"""`opconform merge`."""

from pathlib import Path

from opconform.cli.report import read_with_cases
from opconform.report import write_report
from opconform.report.merge import merge
from opconform.report.terminal import print_summary


def main(reports: list[str], out: str) -> int:
    report = merge([(name, read_with_cases(name)) for name in reports], out)
    print_summary(report, write_report(report, Path(out)))
    return report.exit_status
