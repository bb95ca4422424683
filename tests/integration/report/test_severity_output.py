"""Every format shows severities, secondary failures, `--fail-on` and the exclusions."""

import os
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from opconform.cli import _parse
from opconform.report import comparison, diff, failures, html_file, junit_file, markdown_file, write_report
from opconform.report.exclusions import format_percentage, list_exclusions
from opconform.report.reading import read_report, with_cases
from opconform.results import CHECKS, BackendInfo, Failure, Omission, OmissionCode, Result, Severity, Status

OUTPUT_DIRECTORY = Path("out")
EXPECTED_LINES = [
    "[wrong] tanh float32 reference: dropped tail",
    "[precision, carried over] log float32 reference: last digits",
    "[edge] tanh float32 reference: NaN at infinity",
    "[validation] abs float32 reference: accepted a string",
]


def make_result(op, status=Status.PASSED, **fields):
    return Result(op, "float32", "reference", status, **fields)


def make_failure(severity, message, **fields):
    case_file = f"cases/{severity}.npz"
    return Failure(message, case_file=case_file, severity=Severity(severity), code="value", **fields)


@pytest.fixture
def report(make_report):
    others = [
        make_failure("edge", "NaN at infinity"),
        make_failure("crash", "overrun", reason="Reads ahead."),
    ]
    return make_report(
        make_result("abs", Status.FAILED, failure=make_failure("validation", "accepted a string")),
        make_result(
            "log", Status.FAILED, failure=make_failure("precision", "last digits"), carried_over=True
        ),
        make_result(
            "tanh", Status.FAILED, failure=make_failure("wrong", "dropped tail"), other_failures=others
        ),
    )


def parse_junit(report):
    return ElementTree.fromstring(junit_file.render(report, OUTPUT_DIRECTORY)).find("testsuite")


def test_text_formats_list_the_most_severe_first(report, make_report, summary_of):
    texts = [
        summary_of(report, OUTPUT_DIRECTORY / "report.html"),
        markdown_file.render(report, OUTPUT_DIRECTORY),
    ]
    assert all("out/cases/edge.npz" in text for text in texts)
    texts.append(comparison.render([(report, OUTPUT_DIRECTORY)]))
    assert all("[crash] tanh float32 reference: Reads ahead." in text for text in texts)
    texts.append("\n".join(diff.changes(make_report(), report)[diff.Change.NEW_FAILURE]))
    for text in texts:
        assert sorted(EXPECTED_LINES, key=text.index) == EXPECTED_LINES


def test_junit_lists_the_most_severe_first(report):
    elements = parse_junit(report).findall("testcase/failure")
    assert [element.get("message") for element in elements] == [
        "[wrong] dropped tail",
        "[precision, carried over] last digits",
        "[validation] accepted a string",
    ]
    assert all(part in elements[0].text for part in (EXPECTED_LINES[2], "edge.npz", "known: Reads ahead."))


def test_page_lists_the_most_severe_first(report, tmp_path, browse):
    page = browse(write_report(replace(report, options={"fail_on": "precision"}), tmp_path))
    assert page.locator("#matrix tbody th").all_inner_texts() == ["tanh", "log", "abs"]
    assert page.locator("#failures h3").all_inner_texts() == [
        "wrong failed tanh float32 reference",
        "precision failed carried over log float32 reference",
        "edge failed below --fail-on tanh float32 reference",
        "validation failed below --fail-on abs float32 reference",
    ]
    page.click("#known h3 a")
    page.wait_for_selector("dialog article.target")
    assert page.locator("dialog .severity").all_inner_texts() == ["crash", "wrong", "edge"]


def test_failures_below_fail_on_are_shown_and_do_not_conform(report, summary_of):
    report = replace(report, options={"fail_on": "crash"})
    assert report.exit_status == 0
    renderers = (markdown_file.render, html_file.render, junit_file.render)
    for text in (summary_of(report), *(render(report, OUTPUT_DIRECTORY) for render in renderers)):
        assert "Conforms" not in text
        assert "Has failures, all below --fail-on crash" in text
        assert "4 failures below --fail-on crash did not affect the exit status" in text
        assert "dropped tail" in text


@pytest.mark.parametrize(("fail_on", "failure_count"), [(None, 3), ("edge", 2), ("wrong", 1), ("crash", 0)])
def test_junit_skips_failures_below_fail_on(report, fail_on, failure_count):
    suite = parse_junit(replace(report, options={"fail_on": fail_on}))
    assert (int(suite.get("failures")), int(suite.get("skipped"))) == (failure_count, 3 - failure_count)


def test_error_after_a_failure_below_fail_on_fails_the_run(make_report, summary_of):
    failure, error = make_failure("edge", "NaN"), Failure("the harness raised")
    result = make_result("exp", Status.FAILED, failure=failure, other_failures=[error])
    report = make_report(result, options={"fail_on": "wrong"})
    assert "Errors in a spec or the harness\nexp float32 reference: the harness raised" in summary_of(report)
    assert "Not fully judged, because of errors" in summary_of(report)
    assert (report.exit_status, parse_junit(report).get("skipped")) == (1, "0")


def test_saved_cases_of_other_failures_are_read(report, tmp_path):
    write_report(replace(report, saved_cases={"cases/edge.npz": b"edge"}), tmp_path)
    loaded, missing_paths = with_cases(read_report(tmp_path), tmp_path)
    assert (loaded.saved_cases, len(missing_paths)) == ({"cases/edge.npz": b"edge"}, 4)
    assert [failure.case_file for failure in loaded.results[2].failures] == [None, "cases/edge.npz", None]


def test_replay_command_parses_with_leading_dashes(report):
    report = replace(report, backend=BackendInfo("-k.py"), options={"profile": "-p.yaml", "specs": ["--s"]})
    command = failures.replay_command(failures.list_entries(report.results)[0], report, Path("-out"))
    parsed = _parse(shlex.split(command)[1:])
    assert Path(parsed.case_file) == Path("-out/cases/crash.npz")
    assert (parsed.backend, parsed.profile, parsed.specs) == ("-k.py", "-p.yaml", ["--s"])


def test_replay_command_preserves_unprintable_characters(report):
    directory = Path("it's\n\\ \xa0\udcff")
    command = failures.replay_command(failures.list_entries(report.results)[0], report, directory)
    assert command.isprintable()
    printed = subprocess.check_output(["bash", "-c", f'opconform() {{ printf %s "$2"; }}; {command}'])
    assert printed == os.fsencode(directory / "cases/crash.npz")


def test_exclusions_are_beside_the_verdict_in_every_format(make_report, summary_of):
    report = make_report(
        make_result("add", elements=1000, declined=5),
        make_result("attention", elements=230, unjudged=770),
        make_result("exp", omissions=[Omission("time_limit", "t")], carried_over=True),
        make_result("rand", property_cases=4, omissions=[Omission("code_of_a_later_release", "l")]),
        make_result("sum", Status.INCONCLUSIVE),
        options={"checks": ["reference"], "dtypes": ["float32"], "budget": "quick", "cases": 4},
        complete=False,
        pending=[("tanh", "float32")],
    )
    expected = [
        "anything outside --check reference; --dtype float32",
        "cases beyond --budget quick; --cases 4",
        "1 job that the run did not finish: tanh float32",
        "38% of elements, whose tolerance admits nearly any value; most in attention float32 reference (77%)",
        "1 inconclusive result: sum float32 reference",
        "5 cases that the backend declined, in 1 job: add",
        "individual values, where only properties were checked, in 1 job: rand",
        "1 result carried over by --lf, in 1 job: exp",
        "cases cut short by --max-time, in 1 job: exp",
        "other parts of the plan, in 1 job: rand",
    ]
    assert list(list_exclusions(report).values()) == expected
    heads = [
        summary_of(report).rpartition("\n\n")[2],
        markdown_file.render(report, OUTPUT_DIRECTORY).partition("###")[0],
        html_file.render(report, OUTPUT_DIRECTORY).partition("</header>")[0],
        comparison.render([(report, OUTPUT_DIRECTORY)]).partition("##")[0],
        "\n".join(element.get("value") for element in parse_junit(report).iter("property")),
    ]
    for head in heads:
        assert all(line in head for line in ["Incomplete run", *expected])


def test_default_run_has_no_exclusions(make_report):
    options = {"budget": "standard", "checks": list(CHECKS), "ops": [], "cases": None}
    assert list_exclusions(make_report(make_result("exp", elements=9), options=options)) == {}


@pytest.mark.parametrize("code", [code for code in OmissionCode if code != OmissionCode.MISSING_OPERATOR])
def test_each_omission_code_has_its_own_line(make_report, code):
    assert list(list_exclusions(make_report(make_result("exp", omissions=[Omission(code, "")])))) == [code]


def test_percentages_do_not_round_to_zero_or_all():
    ratios = [0, 1e-6, 0.004, 0.77, 0.9999, 1]
    assert list(map(format_percentage, ratios)) == ["0%", "<0.1%", "0.4%", "77%", ">99%", "100%"]
