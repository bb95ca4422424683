"""Reports that were written before severities and omissions existed."""

import json

import pytest

from opconform.report import failures, write_report
from opconform.report.reading import read_report
from opconform.results import Omission, Result, Status


@pytest.fixture
def read_old_report(tmp_path):
    def read_fields(*results, notes=(), **fields):
        defaults = {"op": "exp", "dtype": "float32", "check": "reference", "status": "passed"}
        data = {"format": 1, "backend": {"name": "k.py", "notes": notes}, "seed": 0, "seconds": 1, **fields}
        (tmp_path / "report.json").write_text(json.dumps(data | {"results": [defaults | r for r in results]}))
        return read_report(tmp_path)

    return read_fields


@pytest.mark.parametrize(
    ("note", "code", "names"),
    [
        ("tested only without axis, dtype, which it does not take", "untested_parameters", ["axis", "dtype"]),
        ("not tested, since to_device does not keep them: a, b", "lost_layouts", ["a", "b"]),
        ("cut short by --max-time", "time_limit", []),
        ("too few cases to judge, within --max-time", "time_limit", []),
        ("no case meets the condition x.ndim > 9", "unsatisfiable", []),
        ("some cases were skipped: too large", "skipped_cases", []),
        ("it stopped at a known failure, as the entry asks", "skipped_cases", []),
        ("after its first crash, the cases that a known entry says", "skipped_after_crash", []),
        ("it declined some calls with out=", "declined_out", []),
        ("gradients were not compared: numpy has none", "gradients_not_compared", []),
    ],
)
def test_note_becomes_an_omission(read_old_report, note, code, names):
    report = read_old_report({"notes": ["declined: cut short by --max-time", note]})
    assert report.results[0].omissions == [Omission(code, note, names)]
    assert failures.gap_lines(report) == [f"exp: {note}"]


@pytest.mark.parametrize(
    ("note", "missing"),
    [("k.py has no exp", ["exp"]), ("k.py has no exp_grad", []), ("k.py has no int8", [])],
)
def test_shard_still_reports_a_missing_operator(read_old_report, note, missing):
    results = {"status": "unsupported", "notes": [note]}, {"op": "abs"}
    report = read_old_report(*results, required=["exp"], options={"shard": "1/2"})
    assert (report.missing, report.exit_status) == (missing, len(missing))


def test_abort_reason_comes_from_the_backend_notes(read_old_report):
    note = "the run was given up: no call returned"
    assert read_old_report(notes=["built with -O2", note], complete=False).abort_reason == note
    assert read_old_report(notes=["built with -O2"], complete=False).abort_reason is None


@pytest.mark.parametrize(
    ("status", "failure", "severity"),
    [
        ("crashed", {}, "crash"),
        ("known", {"output": ""}, "crash"),
        ("known", {"kind": "crash"}, "crash"),
        ("known", {"kind": "value"}, None),
        ("failed", {"kind": "value"}, None),
        ("error", {"output": "Traceback"}, None),
    ],
)
def test_only_crashes_get_a_severity(read_old_report, status, failure, severity):
    report = read_old_report({"status": status, "failure": {"message": "m", **failure}})
    assert report.results[0].failure.severity == severity


def test_notes_of_a_current_report_are_not_parsed(make_report, tmp_path):
    report = make_report(Result("exp", "float32", "reference", Status.PASSED, notes=["no case meets it"]))
    write_report(report, tmp_path)
    assert read_report(tmp_path) == report


def test_migrated_report_is_stable_when_rewritten(format_1, tmp_path):
    report = read_report(format_1)
    write_report(report, tmp_path / "copy")
    assert read_report(tmp_path / "copy") == report
    assert (report.exit_status, report.missing) == (1, [])
