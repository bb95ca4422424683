"""Reports are data, and those of format 1 open for good."""

import json

import pytest

from opconform.report import reading, write_report
from opconform.report.reading import read_report, with_cases
from support import assert_refused

CASE = "cases/square-float32-gradient.npz"


def test_a_report_reads_back_as_it_was_written(mixed_report, tmp_path):
    write_report(mixed_report, tmp_path)
    assert with_cases(read_report(tmp_path), tmp_path) == (mixed_report, [])


def test_format_1_opens_in_every_command(lab, format_1, browse):
    report = read_report(format_1)
    assert {result.status for result in report.results} >= {"passed", "failed", "known", "crashed"}
    assert lab.command("diff", format_1, format_1 / "report.json").status == 0
    assert lab.command("merge", format_1, "--out", "merged").status == 1
    accepted = lab.command("accept", format_1, "--profile", format_1 / "kernels.profile.yaml")
    assert (accepted.status, "Accepted 3 failures" in accepted.out) == (1, True)  # its crash has no baseline
    assert lab.command("report", format_1, "--out", "again").status == 0
    assert (lab.folder / "again" / CASE).read_bytes() == (format_1 / CASE).read_bytes()
    page = browse(lab.folder / "again/report.html", "#positive.float32")
    assert "no elements to copy" in page.inner_text("dialog")


@pytest.mark.parametrize(
    ("case", "fault"),
    [
        ("negative-bfloat16-reference", "x[1] = 0.0 (stepped)"),
        ("square-bfloat16-gradient", "dy[0] = -0.3828125"),
        ("square-float32-gradient", "dy[0] = -0.383325"),
    ],
)
def test_cases_of_format_1_replay(lab, format_1, case, fault):
    path = format_1 / f"cases/{case}.npz"
    faulty = lab.command("replay", path, "--backend", format_1 / "kernels.py")
    assert (faulty.status, fault in faulty.out) == (1, True), faulty
    right = """
        def negative(x): return -x
        def square(x): return x * x
        def square_grad(dy, x): return (dy * (x + x),)
    """
    assert lab.command("replay", path, "--backend", lab.kernels(right)).status == 0


def rewrite(folder, change):
    data = json.loads((folder / "report.json").read_text())
    change(data)
    (folder / "report.json").write_text(json.dumps(data))


def test_fields_of_a_later_release_are_ignored_and_kept(lab, format_1):
    rewrite(format_1, lambda data: [part.update(later=1) for part in (data, *data["results"])])
    before = (format_1 / "report.json").read_bytes()
    assert lab.command("report", format_1).status == 0
    assert (format_1 / "report.json").read_bytes() == before
    assert (format_1 / "junit.xml").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a report.json"),
        (b'{"format": 1, "resul', "cut short"),
        (b"\xff\xfe", "not a report.json"),
        pytest.param(b"[" * 100_000, "not a report.json", id="nested"),
        (b"[]", "it has no format"),
        (b'{"format": 2}', "has format 2; this version reads 1"),
        (b'{"format": 1}', "backend: Field required"),
    ],
)
def test_what_is_no_report_is_refused(lab, content, cause):
    (lab.folder / "report.json").write_bytes(content)
    assert_refused(lab.command("report", "report.json"), "report.json", cause)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data["results"][2].update(status="fine"), "results.2.status"),
        (lambda data: data["results"].append(data["results"][0]), "2 results for negative"),
        (lambda data: data.update(seconds=-1), "seconds"),
        (lambda data: data["options"].update(specs=7), "options.specs"),
        (lambda data: data["options"].update(fail_on="fatal"), "options.fail_on is 'fatal'"),
        (lambda data: data["options"].update(fail_on=["wrong"]), "options.fail_on"),
        (lambda data: data["options"].update(checks="reference"), "options.checks is 'reference'"),
        (lambda data: data["options"].update(checks=[["reference"]]), "options.checks"),
        (lambda data: data["results"][1].update(other_failures=[{"message": ""}]), "other_failures"),
        (
            lambda data: data["results"][0].update(other_failures=[{"message": "", "case_file": "/x.npz"}]),
            "case_file",
        ),
        (lambda data: data["results"][0]["failure"].update(case_file="../x.npz"), "case_file"),
        (lambda data: data["results"][0]["failure"].update(case_file="/x.npz"), "case_file"),
        (lambda data: data["results"][0]["failure"].update(case_file="cases/../../x.npz"), "case_file"),
    ],
)
def test_a_damaged_report_is_refused(lab, format_1, change, cause):
    rewrite(format_1, change)
    assert_refused(lab.command("report", format_1, "--out", "out"), "damaged report", cause)


def test_a_renamed_report_overwrites_nothing_beside_it(lab, format_1):
    (format_1 / "report.json").rename(lab.folder / "baseline.json")
    assert_refused(lab.command("report", "baseline.json"), "give --out")


def test_a_missing_report_is_refused(lab):
    assert_refused(lab.command("diff", "old", "new"), "old: No such file")


def test_an_oversized_report_is_refused(lab):
    with (lab.folder / "report.json").open("wb") as file:
        file.truncate(reading.MAX_REPORT_BYTES + 1)
    assert_refused(lab.command("report", "."), "128 MiB at most")


def test_oversized_cases_are_refused(lab, format_1):
    with (format_1 / CASE).open("wb") as file:
        file.truncate(reading.MAX_CASE_BYTES)
    assert_refused(lab.command("report", format_1, "--out", "out"), "4 GiB in all")


def test_a_link_does_not_lead_out_of_the_folder(lab, format_1):
    (format_1 / "cases").rename(lab.folder / "elsewhere")
    (format_1 / "cases").symlink_to(lab.folder / "elsewhere")
    assert_refused(lab.command("report", format_1, "--out", "out"), "leads out of its report's folder")
    assert not (lab.folder / "out").exists()


def test_a_lost_case_is_named_and_not_linked(lab, format_1):
    (format_1 / CASE).unlink()
    finished = lab.command("report", format_1, "--out", "out")
    assert (finished.status, f"{CASE} is missing" in finished.err) == (0, True)
    assert CASE not in (lab.folder / "out/report.json").read_text()
