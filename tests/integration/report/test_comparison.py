"""The comparison shows every change that `opconform diff` lists."""

from dataclasses import replace
from itertools import combinations

from opconform.report import write_report
from opconform.report.diff import Change
from opconform.results import Failure, Result, Severity, Status

EDGE = Failure("y = nan " + "x" * 500, severity=Severity.EDGE, code="value")
WRONG = Failure("y = 7", severity=Severity.WRONG, code="value")
FAILED = {"status": Status.FAILED, "failure": EDGE}
# The fields of each operator's gradient result, before and after. None means that it was not run.
GRADIENT_FIELDS = {
    "broken": ({}, FAILED),
    "more_severe": (FAILED, FAILED | {"failure": WRONG, "other_failures": [EDGE]}),
    "fewer_elements": ({"elements": 900}, {"elements": 9}),
    "removed": ({}, None),
    "less_accurate": ({"worst": 0.1}, {"worst": 0.9}),
    "more_accurate": ({"worst": 0.9}, {"worst": 0.1}),
    "fixed": (FAILED, {}),
    "accepted": (FAILED, {"status": Status.KNOWN, "failure": replace(EDGE, reason="r")}),
    "added": (None, {}),
    "unchanged": ({}, {}),
}


def list_results(index):
    """Every cell also has a failed forward check, so that its worst status never changes."""
    for op, fields in GRADIENT_FIELDS.items():
        yield Result(op, "float32", "reference", Status.FAILED, failure=WRONG)
        if fields[index] is not None:
            yield Result(op, "float32", "gradient", **{"status": Status.PASSED} | fields[index])


def test_comparison_has_every_line_of_diff(lab, make_report, browse):
    reports = {
        "a": make_report(*list_results(0)),
        "b": make_report(*list_results(1), required=["absent"]),
        "c": make_report(*list_results(0)),
    }
    for name, report in reports.items():
        write_report(report, lab.folder / name)
    lab.command("report", *reports, "--out", "all")
    sections = (lab.folder / "all/comparison.md").read_text().split("### From")[1:]
    page = browse(lab.folder / "all/comparison.html", "#status=differing")
    articles = page.locator("#differences article").all_text_contents()

    outputs = [lab.command("diff", *pair).out for pair in combinations(reports, 2)]
    assert all(change in outputs[0] for change in Change)
    for output, section, article in zip(outputs, sections, articles, strict=True):
        lines = [line.strip() for line in output.splitlines()[:-1] if not line.startswith("  and ")]
        assert [line for line in lines if line not in section or line not in article] == []
    visible_ops = page.locator("#matrix tbody tr:visible th").all_inner_texts()
    assert set(visible_ops) == GRADIENT_FIELDS.keys() - {"unchanged"}

    page.locator("[data-op=less_accurate] a.change.failed").click()
    assert page.locator("dialog section.target tr.target td").first.inner_text() == "gradient"
