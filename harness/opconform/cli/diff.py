"""`opconform diff`."""

from opconform.report.diff import changes, describe_skipped_comparisons
from opconform.report.reading import read_report
from opconform.report.text import counted, one_line

_MOST_LINES = 10  # of each kind of change that is no regression


def main(old: str, new: str) -> int:
    before, after = read_report(old), read_report(new)
    found = changes(before, after)
    for change, lines in found.items():
        shown = lines if change.is_regression else lines[:_MOST_LINES]
        rest = [f"and {len(lines) - len(shown):,} more"] * (len(shown) < len(lines))
        print("\n  ".join([f"{change} ({len(lines):,})", *map(one_line, shown), *rest]), end="\n\n")
    if remark := describe_skipped_comparisons(before, after):
        print(remark)
    regressions = sum(len(lines) for change, lines in found.items() if change.is_regression)
    print(counted(regressions, "regression") if regressions else "No regression")
    return 1 if regressions else 0
