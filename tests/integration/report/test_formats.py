import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pytest

from opconform.dtypes import DTYPES
from opconform.report import html_file, json_file, junit_file, markdown_file
from opconform.results import BackendInfo, Failure, Profile, Result, Status

OUT = Path("out")
SCHEMA = Path(json_file.__file__).with_name("report.schema.json")
REPLAY = "opconform replay out/cases/exp-float32-reference.npz --backend kernels.py"


def test_json_has_the_documented_fields(mixed_report):
    data = json.loads(json_file.render(mixed_report))
    released = "format backend seed seconds results against options versions required complete"
    assert set(data) == {*released.split(), "catalogue_size", "fingerprint", "abort_reason", "pending"}
    assert (data["format"], data["backend"]["name"]) == (1, "kernels.py")
    failed, passed = data["results"][:2]
    assert (failed["status"], failed["worst"], failed["failure"]["input_shapes"]) == ("failed", 5310.4, [[9]])
    assert passed["failure"] is None


@pytest.mark.parametrize("worst", [float("nan"), float("inf"), np.float32("inf")])
def test_json_is_strict(make_report, worst):
    result = Result("exp", "float32", "reference", Status.FAILED, cases=np.int64(3), worst=worst)
    report = make_report(result, options={"max_time": float("inf"), "specs": (Path("specs"),)})
    data = json.loads(json_file.render(report), parse_constant=pytest.fail)
    assert (data["results"][0]["worst"], data["results"][0]["cases"]) == (None, 3)
    assert data["options"] == {"max_time": None, "specs": ["specs"]}


def test_the_shipped_schema_is_current():
    advice = f"python -m opconform.report.json_file > {SCHEMA}"
    assert json.loads(SCHEMA.read_text()) == json_file.schema(), advice


def test_the_schema_admits_reports_and_nothing_else(mixed_report, format_1):
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))
    data = json.loads(json_file.render(mixed_report))
    validator.validate(data)
    validator.validate(json.loads((format_1 / "report.json").read_text()))
    assert not validator.is_valid(data | {"format": 2})
    assert not validator.is_valid(data | {"results": [data["results"][0] | {"status": "fine"}]})


# What Jenkins's xUnit schema and Maven Surefire's both allow.
# For each element: its required attributes, its optional ones, and the order of its children.
JUNIT = {
    "testsuites": ("", "name time tests failures errors", "(testsuite )*"),
    "testsuite": ("name tests failures errors skipped", "time group", "(properties )*(testcase )*"),
    "properties": ("", "", "(property )*"),
    "property": ("name value", "", ""),
    "testcase": ("name time", "classname group", "(failure )*(skipped )?(error )?(system-out )?"),
    "failure": ("type", "message", ""),
    "error": ("type", "message", ""),
    "skipped": ("", "message", ""),
    "system-out": ("", "", ""),
}


def test_junit_is_valid_for_ci_servers(mixed_report):
    report = replace(mixed_report, seconds=12345.678912, required=["absent"], complete=False)
    elements = list(ElementTree.fromstring(junit_file.render(report, OUT)).iter())
    assert {element.tag for element in elements} == set(JUNIT)
    for element in elements:
        required, optional, children = JUNIT[element.tag]
        assert set(required.split()) <= set(element.attrib) <= {*required.split(), *optional.split()}
        assert re.fullmatch(children, "".join(f"{child.tag} " for child in element))
        assert re.fullmatch(r"\d+(\.\d{0,3})?", element.get("time", "0"))
        assert not (children and (element.text or "").strip())


def suite_of(report):
    return ElementTree.fromstring(junit_file.render(report, OUT)).find("testsuite")


def test_junit_has_a_testcase_for_each_result(mixed_report):
    suite = suite_of(mixed_report)
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["10", "1", "2", "4"]
    assert {outcome.get("type"): outcome.tag for outcome in suite.findall("testcase/*[@type]")} == {
        "failed": "failure",
        "crashed": "error",
        "error": "error",
    }
    skipped = {outcome.get("message").partition(":")[0] for outcome in suite.findall("testcase/skipped")}
    assert skipped == {"known", "unsupported", "inconclusive"}
    assert REPLAY in suite.find("testcase[@classname='exp'][@name='float32 reference']/failure").text
    assert suite.find("*/property[@name='profile kernels.profile.yaml']").get("value") == "workers: 1\n"


@pytest.mark.parametrize(
    ("status", "fields", "failing"),
    [
        (Status.PASSED, {}, []),
        (Status.PASSED, {"required": ["exp", "matmul"]}, ["required matmul"]),
        (Status.PASSED, {"complete": False}, ["complete"]),
        (Status.UNSUPPORTED, {}, ["judged"]),
        (Status.PASSED, {"options": {"checks": ["gradient"]}}, ["judged"]),
    ],
)
def test_junit_fails_when_the_run_does(make_report, status, fields, failing):
    suite = suite_of(make_report(Result("exp", "float32", "reference", status), **fields))
    assert [case.get("name") for case in suite.findall("testcase[failure]")] == failing
    assert suite.get("failures") == str(len(failing))


def test_html_opens_with_the_verdict(mixed_report):
    page = html_file.render(replace(mixed_report, options={"accuracy": "strict"}), OUT)
    header = page[page.index("<header") : page.index("</header>")]
    for fact in ("Does not conform", "kernels.profile.yaml", "strict", "3 of 7 operators"):
        assert fact in header


def test_markdown_shows_failures_and_the_profile(mixed_report):
    text = markdown_file.render(mixed_report, OUT)
    assert text.startswith("## `kernels.py`: Does not conform")
    for fact in ("| `exp` |  | `F` | `ok` |", REPLAY, "summed in float16", "```yaml\nworkers: 1\n```"):
        assert fact in text


def test_markdown_fits_a_comment_however_much_fails(make_report):
    long = "x" * 10_000
    results = [
        Result(f"op{n}", dtype, check, status, failure=Failure(long, [], "cases/a.npz", f"{n}{long}"))
        for n in range(50)
        for dtype in DTYPES
        for check, status in [("reference", Status.FAILED), ("gradient", Status.KNOWN)]
    ]
    backend = BackendInfo("kernels.py", Profile("profile.yaml", long * 10), [long] * 50)
    report = make_report(
        *results, backend=backend, against=backend, required=[f"{n}{long}" for n in range(50)]
    )
    text = markdown_file.render(report, OUT)
    assert len(text) < 65_536
    assert f"and {50 * len(DTYPES) - 10} more in report.html" in text
