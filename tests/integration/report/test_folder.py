import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from opconform.errors import UsageError
from opconform.report import prepare_folder, write_report

REPORTS = {"report.json", "report.html", "report.md", "junit.xml"}
CASE = "cases/exp-float32-reference.npz"


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_writes_every_file_with_ordinary_permissions(mixed_report, tmp_path):
    folder = tmp_path / "new" / "reports"
    (tmp_path / "ordinary").touch()
    assert write_report(mixed_report, folder) == folder / "report.html"
    assert files(folder) == {*REPORTS, CASE}
    assert (folder / CASE).read_bytes() == b"the case"
    assert {(folder / name).stat().st_mode for name in files(folder)} == {
        (tmp_path / "ordinary").stat().st_mode
    }


def test_removes_only_the_cases_of_the_previous_report(mixed_report, make_report, tmp_path):
    write_report(mixed_report, tmp_path)
    (tmp_path / "cases/mine.npz").touch()
    (tmp_path / "notes.txt").touch()
    write_report(make_report(), tmp_path)
    assert files(tmp_path) == {*REPORTS, "cases/mine.npz", "notes.txt"}


def test_keeps_a_case_that_is_still_named(mixed_report, tmp_path):
    write_report(mixed_report, tmp_path)
    write_report(replace(mixed_report, saved_cases={}), tmp_path)
    assert (tmp_path / CASE).read_bytes() == b"the case"


def test_touches_nothing_outside_cases(make_report, tmp_path):
    folder, precious = tmp_path / "out", tmp_path / "precious.npz"
    (folder / "cases").mkdir(parents=True)
    precious.write_text("mine")
    names = ["../precious.npz", "cases/../../precious.npz", str(precious), "cases/\0.npz"]
    previous = {"results": [{"failure": {"case_file": name}} for name in [*names, 7, None]]}
    (folder / "report.json").write_text(json.dumps(previous))
    write_report(make_report(saved_cases=dict.fromkeys(names, b"theirs")), folder)
    assert precious.read_text() == "mine"
    assert files(folder) == REPORTS


@pytest.mark.parametrize("previous", [b"", b"\xff{", b"[]", b"{}", b'{"results": [1]}'])
def test_replaces_an_unreadable_report(make_report, tmp_path, previous):
    (tmp_path / "report.json").write_bytes(previous)
    write_report(make_report(), tmp_path)
    assert json.loads((tmp_path / "report.json").read_bytes())["format"] == 1


@pytest.mark.parametrize(
    ("file", "folder", "cause"),
    [
        ("out", "out", "a file is in the way"),
        ("a", "a/out", "Not a directory"),
        ("cases", ".", "Not a directory"),
    ],
)
def test_a_bad_folder_is_found_before_the_run(tmp_path, file, folder, cause):
    (tmp_path / file).touch()
    with pytest.raises(UsageError, match=f"cannot write the report to .*: {cause}"):
        prepare_folder(tmp_path / folder)


def test_a_full_disk_leaves_the_old_files_whole(mixed_report, make_report, tmp_path, monkeypatch):
    write_report(mixed_report, tmp_path)
    before = {name: (tmp_path / name).read_bytes() for name in files(tmp_path)}

    def write_half(path, data):
        path.write_text("half")
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(UsageError, match="No space left"):
        write_report(make_report(), tmp_path)
    assert {name: (tmp_path / name).read_bytes() for name in files(tmp_path)} == before


@pytest.mark.parametrize("failure", ["disk full", "directory", "rendering"])
def test_late_failure_replaces_no_file(mixed_report, make_report, tmp_path, monkeypatch, failure):
    write_report(make_report(), tmp_path)
    write_bytes = Path.write_bytes

    def write_all_but_xml(path, data):
        if b"<testsuite" in data:
            raise OSError(28, os.strerror(28))
        write_bytes(path, data)

    if failure == "disk full":
        monkeypatch.setattr(Path, "write_bytes", write_all_but_xml)
    elif failure == "directory":
        (tmp_path / "junit.xml").unlink()
        (tmp_path / "junit.xml").mkdir()
    else:
        monkeypatch.setattr("opconform.report.junit_file.render", lambda *_: 1 / 0)
    before = {name: (tmp_path / name).read_bytes() for name in files(tmp_path)}
    with pytest.raises(ZeroDivisionError if failure == "rendering" else UsageError):
        write_report(mixed_report, tmp_path)
    assert {name: (tmp_path / name).read_bytes() for name in files(tmp_path)} == before


def test_importing_the_package_is_light():
    code = "import sys, opconform.report; print({'jinja2', 'rich', 'pydantic', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
