from dataclasses import replace

import pytest

from opconform.report import write_report
from opconform.report.diff import Change, changes
from opconform.results import Failure, Omission, Result, Severity, Status, Tried

CRASH = Failure("SIGSEGV", output="", kind="crash", severity=Severity.CRASH)  # as migrated from version 0.2
TIME_LIMIT = [Omission("time_limit", "")]
TRIVIAL_CASES = [Omission("trivial_cases", "")]


def result(status, **fields):
    failure = Failure("wrong") if status in ("failed", "crashed", "known", "error") else None
    return Result("exp", "float32", "reference", Status(status), **{"failure": failure} | fields)


def laid_out(*layouts):
    return result("passed", tried=Tried([1], 0, [1], list(layouts), []))


@pytest.fixture
def between(make_report):
    other = Result("abs", "float32", "reference", Status.PASSED)

    def compare(old, new, **fields):
        reports = make_report(other, *filter(None, [old])), make_report(other, *filter(None, [new]), **fields)
        return list(changes(*reports))

    return compare


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        *((old, "failed", Change.NEW_FAILURE) for old in ("passed", "known", "unsupported", "error", None)),
        *(("passed", new, Change.NEW_FAILURE) for new in ("crashed", "error", "known")),
        ("failed", "crashed", Change.NEW_FAILURE),
        ("failed", "error", Change.NEW_FAILURE),
        *((old, "passed", Change.REPAIR) for old in ("failed", "crashed", "known", "error")),
        *(("passed", new, Change.LOST_COVERAGE) for new in ("unsupported", "inconclusive", None)),
        ("failed", "unsupported", Change.LOST_COVERAGE),
        ("failed", "known", Change.NEWLY_KNOWN),
        ("failed", "failed", Change.STILL_FAILING),
        ("crashed", "failed", Change.STILL_FAILING),
        ("unsupported", "passed", Change.NEW_COVERAGE),
        *((same, same, None) for same in ("passed", "known", "unsupported", "inconclusive")),
        ("unsupported", None, None),
    ],
)
def test_a_change_of_status(between, old, new, change):
    assert between(old and result(old), new and result(new)) == [change] * bool(change)


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (result("passed"), result("passed", composite=True), Change.LOST_COVERAGE),
        (result("passed", composite=True), result("unsupported"), None),
        (result("passed"), result("passed", declined=5), Change.LOST_COVERAGE),
        (result("passed", omissions=TIME_LIMIT), result("passed", declined=5), None),
        (laid_out("contiguous", "stepped"), laid_out("contiguous"), Change.LOST_COVERAGE),
        (result("passed", elements=1000), result("passed", elements=499), Change.LOST_COVERAGE),
        (result("passed", elements=1000), result("passed", elements=500), None),
        (result("known", elements=1000), result("known", elements=10), Change.LOST_COVERAGE),
        (result("passed", property_cases=40), result("passed", property_cases=4), Change.LOST_COVERAGE),
        (result("passed"), result("passed", omissions=TRIVIAL_CASES), Change.LOST_COVERAGE),
        (result("passed", omissions=TRIVIAL_CASES), result("passed", omissions=TRIVIAL_CASES), None),
        (result("failed", cases=3), result("known", cases=90, declined=10), Change.NEWLY_KNOWN),
        (result("known", cases=100), result("known", cases=90, declined=10), Change.LOST_COVERAGE),
        (result("known"), result("known", failure=CRASH), Change.NEW_FAILURE),
        (result("crashed"), result("known", failure=CRASH), Change.NEWLY_KNOWN),
        (result("passed", worst=0.2), result("passed", worst=0.6), Change.LESS_ACCURATE),
        (result("passed", worst=0.0), result("passed", worst=0.2), Change.LESS_ACCURATE),
        (result("passed", worst=0.6), result("passed", worst=0.2), Change.MORE_ACCURATE),
        (result("passed", worst=0.5), result("passed", worst=0.6), None),
        (result("passed", worst=0.001), result("passed", worst=0.01), None),
    ],
)
def test_a_change_within_a_status(between, old, new, change):
    assert between(old, new) == [change] * bool(change)


def make_failure(severity, code="value", **fields):
    kind = code if code in ("crash", "memory") else "value"
    return Failure("y = 7", severity=Severity(severity), code=code, kind=kind, **{"error": 0.01} | fields)


def make_failing_result(first, *others, **fields):
    status = "known" if first.reason else "crashed" if first.code == "crash" else "failed"
    return result(status, failure=first, other_failures=list(others), **fields)


WRONG, PRECISION = make_failure("wrong"), make_failure("precision")
EDGE, CLASSIFIED_CRASH = make_failure("edge", input_classes=["inf"]), make_failure("crash", "crash")
KNOWN_EDGE = replace(EDGE, reason="r")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ([EDGE], [WRONG, EDGE], "more severe: was edge"),
        ([PRECISION], [WRONG], "more severe: was precision"),
        ([WRONG], [WRONG, EDGE], "a new kind of failure: value"),
        ([WRONG], [WRONG, PRECISION], "a new kind of failure: value"),
        ([WRONG], [make_failure("wrong", "shape")], "a new kind of failure: shape"),
        ([KNOWN_EDGE], [replace(PRECISION, reason="r"), KNOWN_EDGE], "more severe"),
        ([KNOWN_EDGE], [EDGE], "no longer known"),
        ([WRONG, KNOWN_EDGE], [WRONG, EDGE], "no longer known"),
        ([EDGE], [replace(EDGE, input_classes=["inf", "nan"])], "on new classes of input: nan"),
        ([PRECISION], [replace(PRECISION, error=0.041)], "the error is 0.041, was 0.01"),
        ([KNOWN_EDGE], [replace(KNOWN_EDGE, error=None)], "the error is not finite"),
        ([EDGE, replace(KNOWN_EDGE, error=None)], [replace(EDGE, error=1.0)], "the error is 1"),
        ([PRECISION], [replace(PRECISION, error=0.04)], None),
        ([replace(WRONG, error=None)], [WRONG], None),
        ([WRONG], [PRECISION], None),
        ([WRONG, EDGE], [EDGE], None),
        ([WRONG, EDGE], [replace(WRONG, reason="r"), KNOWN_EDGE], None),
        ([EDGE], [EDGE, Failure("the harness raised")], "a new error"),
        ([EDGE, Failure("the harness raised")], [EDGE, Failure("the harness raised")], None),
        ([EDGE, Failure("the harness raised")], [WRONG, EDGE], "more severe"),
        # One of the reports has no failure codes.
        ([Failure("y = 7")], [WRONG, EDGE], None),
        ([Failure("y = 7")], [CLASSIFIED_CRASH, EDGE], None),
        ([Failure("y = 7", kind="memory")], [make_failure("crash", "memory")], None),
        ([Failure("y = 7", reason="r")], [KNOWN_EDGE], None),
        ([replace(CRASH, reason="r")], [replace(CLASSIFIED_CRASH, reason="r")], None),
        ([EDGE], [Failure("y = 7")], None),
        ([Failure("y = 7")], [CLASSIFIED_CRASH], "it did not crash before"),
        ([Failure("y = 7", reason="r")], [WRONG], "no longer known"),
    ],
)
def test_failures_are_compared_with_the_baseline(make_report, old, new, cause):
    lines = changes(make_report(make_failing_result(*old)), make_report(make_failing_result(*new)))
    regressions = [line for change in lines if change.is_regression for line in lines[change]]
    assert [cause in line for line in regressions] == ([True] if cause else [])


@pytest.mark.parametrize(
    ("result_fields", "report_fields"),
    [({}, {"options": {"budget": "thorough"}}), ({"cases": 90}, {}), ({"omissions": TIME_LIMIT}, {})],
)
def test_other_cases_compare_failure_kinds_but_not_values(between, result_fields, report_fields):
    old, larger = make_failing_result(EDGE), replace(EDGE, error=None, input_classes=["nan"])
    assert between(old, make_failing_result(larger, **result_fields), **report_fields) == [
        Change.STILL_FAILING
    ]
    assert Change.NEW_FAILURE in between(old, make_failing_result(WRONG, **result_fields), **report_fields)


@pytest.mark.parametrize(("element_count", "expected"), [(200, []), (99, [Change.LOST_COVERAGE])])
def test_element_count_may_vary_more_on_other_cases(between, element_count, expected):
    old, new = result("passed", elements=1000), result("passed", elements=element_count)
    assert between(old, new, options={"budget": "quick"}) == expected


def test_failing_result_can_lose_coverage(between):
    old, new = make_failing_result(EDGE, elements=1000), make_failing_result(EDGE, elements=10)
    assert between(old, new) == [Change.LOST_COVERAGE, Change.STILL_FAILING]


def test_repair_by_declining_nontrivial_cases_is_lost_coverage(between):
    new = result("passed", omissions=TRIVIAL_CASES)
    assert between(make_failing_result(WRONG), new) == [Change.LOST_COVERAGE, Change.REPAIR]


def test_errors_on_other_cases_are_not_compared(between):
    old, new = result("passed", worst=0.2), result("passed", worst=0.9, declined=3)
    assert between(old, new, options={"budget": "thorough"}) == []


@pytest.mark.parametrize("fields", [{"complete": False}, {"required": ["matmul"]}])
def test_a_new_shortfall_is_a_regression(between, fields):
    assert between(None, None, **fields) == [Change.LOST_COVERAGE]


def test_the_command_fails_only_on_a_regression(lab, make_report):
    write_report(make_report(result("passed")), lab.folder / "good")
    write_report(make_report(result("failed", failure=Failure("y = \x1b[2J"))), lab.folder / "bad")
    worse, better = lab.command("diff", "good", "bad"), lab.command("diff", "bad", "good")
    assert (worse.status, better.status) == (1, 0)
    assert worse.out == (
        "New failures (1)\n  exp float32 reference: y = \\x1b[2J (failed, was passed)\n\n1 regression\n"
    )
    assert better.out == "Repairs (1)\n  exp float32 reference: was failed\n\nNo regression\n"


def test_an_attribute_that_is_no_longer_taken_is_lost_coverage(make_report):
    def lacking(*names):
        omissions = [Omission("untested_parameters", "", list(names))]
        return make_report(Result("sum", "float32", "reference", Status.PASSED, cases=9, omissions=omissions))

    assert list(changes(lacking("dtype"), lacking("axis", "dtype"))) == [Change.LOST_COVERAGE]
    assert not changes(lacking("axis", "dtype"), lacking("dtype"))
