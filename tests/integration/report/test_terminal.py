import io
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from opconform.dtypes import DTYPES
from opconform.report import markdown_file
from opconform.report.terminal import LiveProgress, failure_lines, print_summary
from opconform.results import BackendInfo, Failure, Omission, Profile, Result, Status

PATH = Path("out/report.html")
WRONG = "[wrong] exp float32 reference: y[8] = 7.0, expected 1.0 ± 6e-07, for x[8] = 0.0"


class Terminal(io.TextIOWrapper):
    def __init__(self, encoding):
        super().__init__(io.BytesIO(), encoding, write_through=True)

    def isatty(self):
        return True

    def shown(self):
        return self.buffer.getvalue().decode(self.encoding)


def test_summary(mixed_report, summary_of):
    assert summary_of(replace(mixed_report, required=["gelu"]), PATH) == (
        f"""
         f16 f32 f64
exp          F   ok
gelu         ok*
matmul       C
softmax  K
sum      ?
tanh         E
C crashed  F failed  E error  K known  ? inconclusive  ok passed
* composite: the reference ran on the backend's primitives; not coverage
Unsupported operators: topk

kernels.py: profile kernels.profile.yaml
  | workers: 1
  note: built with -O2

Failures
[crash] matmul float32 reference: SIGSEGV
  | tile 3
{WRONG}
  opconform replay out/cases/exp-float32-reference.npz --backend kernels.py

Errors in a spec or the harness
tanh float32 reference: the reference raised

Known failures
  [edge] softmax float16 reference: The denominator is summed in float16.

Checks not supported
  in_place: exp

Required operator gelu was not judged.

Not checked
  1 inconclusive result: sum float16 reference
  3 cases that the backend declined, in 1 job: exp
Covers 3 of 7 operators; accuracy standard, seed 0
Does not conform: 3 passed, 1 failed, 1 crashed, 1 known, 2 unsupported, 1 inconclusive, 1 error; \
100 cases in 4.2 s
out/report.html
"""
    )


@pytest.mark.parametrize(
    ("statuses", "fields", "headline"),
    [
        (["passed", "unsupported"], {}, "Conforms"),
        (["passed", "known"], {}, "Conforms, with known failures"),
        (["passed", "crashed"], {}, "Does not conform"),
        (["passed", "error"], {}, "Not fully judged, because of errors"),
        (["passed"], {"required": ["matmul"]}, "Required operators are missing"),
        (["passed"], {"complete": False}, "Incomplete run"),
        (["unsupported", "inconclusive"], {}, "Nothing was judged"),
        ([], {}, "Nothing was judged"),
    ],
)
def test_verdict(make_report, summary_of, statuses, fields, headline):
    results = [Result(status, "float32", "reference", Status(status)) for status in statuses]
    assert summary_of(make_report(*results, **fields)).splitlines()[-1].startswith(f"{headline}: ")


def test_composite_results_alone_do_not_conform(make_report, summary_of):
    text = summary_of(make_report(Result("exp", "float32", "reference", Status.PASSED, composite=True)))
    assert "Covers 0 of 1 operator;" in text
    assert "Only composite results were judged" in text


def test_the_table_fits_80_columns(make_report, summary_of):
    ops = ["add", "scaled_dot_product_attention_backward"]
    results = [
        Result(op, dtype, "reference", Status.PASSED, composite=True) for op in ops for dtype in DTYPES
    ]
    table = summary_of(make_report(*results)).split("\n\n")[0]
    assert max(map(len, table.splitlines())) <= 80
    assert table.count("ok*") == len(results)
    assert ops[1] in table


def test_a_long_table_counts_the_operators_that_passed(make_report, summary_of):
    results = [Result(f"op{n}", "float32", "reference", Status.PASSED, composite=n < 5) for n in range(100)]
    text = summary_of(make_report(*results, Result("sum", "float32", "reference", Status.INCONCLUSIVE)))
    assert text.splitlines()[2:6] == [
        "sum  ?",
        "? inconclusive",
        "Passed: op10, op11, op12, op13 and 91 more",
        "Passed only as composites: op0, op1, op2, op3 and 1 more",
    ]


def test_a_long_failure_is_not_wrapped(make_report, summary_of):
    message = "word " * 100 + "end"
    report = make_report(Result("exp", "float32", "reference", Status.FAILED, failure=Failure(message)))
    assert f"exp float32 reference: {message}" in summary_of(report).splitlines()


@pytest.mark.parametrize(("check", "against"), [("parity", ["--against", "numpy"]), ("reference", [])])
def test_the_replay_command_repeats_the_options(make_report, summary_of, check, against):
    report = make_report(
        Result("exp", "float32", check, Status.FAILED, failure=Failure("wrong", case_file="cases/a.npz")),
        backend=BackendInfo("my  kernels.py"),
        against=BackendInfo("numpy"),
        options={"profile": Path("it's.yaml"), "specs": ["a", "b c"], "accuracy": "strict"},
    )
    (command,) = [line for line in summary_of(report, PATH).splitlines() if "replay" in line]
    assert shlex.split(command) == [
        *("opconform", "replay", "out/cases/a.npz", "--backend", "my  kernels.py", *against),
        *("--profile", "it's.yaml", "--specs", "a", "--specs", "b c", "--accuracy", "strict"),
    ]


def test_no_replay_command_without_a_report(mixed_report, summary_of):
    assert "replay" not in summary_of(mixed_report)


def test_failure_lines(mixed_report):
    assert failure_lines(mixed_report.results) == [
        "[crash] matmul float32 reference: SIGSEGV",
        WRONG,
        "tanh float32 reference: the reference raised",
    ]


@pytest.mark.parametrize(("jobs", "lines"), [(0, 0), (3, 3), (37, 10), (1500, 10)])
def test_progress_in_a_log_is_sparse_and_plain(mixed_report, monkeypatch, jobs, lines):
    monkeypatch.setenv("FORCE_COLOR", "1")
    log = io.StringIO()
    with LiveProgress(jobs, log) as progress:
        for _ in range(jobs):
            progress.advance(mixed_report.results[:2])
    assert len(log.getvalue().splitlines()) == lines
    assert log.getvalue().endswith(f"{jobs}/{jobs} jobs: {jobs} passed, {jobs} failed\n" if jobs else "")
    assert "\x1b" not in log.getvalue()


def test_progress_on_a_terminal_shows_failures_as_they_come(mixed_report):
    terminal = Terminal("utf-8")
    with LiveProgress(2, terminal) as progress:
        progress.advance(mixed_report.results[:2])
        assert WRONG in terminal.shown()
    assert "1/2 jobs: 1 passed, 1 failed" in terminal.shown()


def test_a_narrow_ascii_terminal(mixed_report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    terminal = Terminal("ascii")
    with LiveProgress(1, terminal) as progress:
        progress.advance(mixed_report.results)
    print_summary(replace(mixed_report, backend=BackendInfo("λ.py")), PATH, terminal)
    assert terminal.shown().count(WRONG.replace("±", "+/-")) == 2
    assert r"\u03bb.py" in terminal.shown()


def test_right_shapes_alone_do_not_cover_a_required_operator(make_report, summary_of):
    declined = Result("exp", "float32", "reference", Status.UNSUPPORTED, declined=40)
    inferred = Result("exp", "float32", "inference", Status.PASSED, cases=40)
    assert make_report(declined, inferred, required=["exp"]).exit_status == 1
    assert "Only shapes and refusals were judged" in summary_of(make_report(declined, inferred))
    assert make_report(inferred, required=["exp"], options={"checks": ["inference"]}).exit_status == 0


def test_a_long_profile_is_quoted_without_its_known_entries(make_report, summary_of):
    known = "# Faults\nknown:\n" + "- op: exp\n  reason: an idle one\n\n# and another\n" * 100
    backend = BackendInfo("kernels.py", Profile("p.yaml", f"workers: 1\n{known}index_dtype: int32\n"))
    report = make_report(backend=backend)
    for text in (summary_of(report), markdown_file.render(report, Path())):
        assert len(text.splitlines()) < 30
        assert all(part in text for part in ("workers: 1", "index_dtype: int32", "404 lines"))
        assert "an idle one" not in text


def test_what_was_tested_only_in_part_is_named(make_report, summary_of):
    omissions = [Omission("time_limit", "cut short by --max-time")]
    report = make_report(
        Result("exp", "float32", "reference", Status.PASSED, cases=2, declined=600),
        Result("relu", "float32", "reference", Status.PASSED, cases=12, omissions=omissions),
        Result("tanh", "float32", "reference", Status.PASSED, cases=600, declined=2),
    )
    for text in (summary_of(report), markdown_file.render(report, Path())):
        assert all(line in text for line in ("exp: most cases were declined", "relu: cut short by"))
        assert "tanh:" not in text
