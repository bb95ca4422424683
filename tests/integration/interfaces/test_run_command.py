"""`opconform run`: its exit status, and the report that it writes."""

import pytest

import opconform
from support import QUICK, untimed

pytestmark = pytest.mark.worker_process

KERNELS = """
def relu(x):
    return np.maximum(x, 0)

def concat(arrays, axis=0):
    y = np.concatenate(arrays, axis)
    return y[..., 1:] if len(arrays) > 1 else y
"""
RESULT_FIELDS = {
    "op": str,
    "dtype": str,
    "check": str,
    "status": str,
    "composite": bool,
    "cases": int,
    "declined": int,
    "elements": int,
    "seconds": int | float,
    "worst": int | float | None,
}


@pytest.fixture(scope="module")
def failing(module_lab):
    module_lab.kernels(KERNELS)
    return module_lab.command("run", "--backend", "kernels.py", "--op", "relu,concat", "--seed", "3", *QUICK)


@pytest.fixture(scope="module")
def report(module_lab, failing):
    return module_lab.report()


def test_a_failure_exits_1_and_is_printed_with_its_replay_command(failing, report):
    (failure,) = (result["failure"] for result in report["results"] if result["status"] == "failed")
    assert failing.status == 1
    assert failure["message"] in failing.out
    assert f"opconform replay reports/{failure['case_file']}" in failing.out
    assert failing.out.rstrip().endswith("report.html")


@pytest.mark.parametrize("name", ["report.json", "report.html", "report.md", "junit.xml"])
def test_every_format_is_written(module_lab, failing, name):
    assert "concat" in (module_lab.folder / "reports" / name).read_text()


def test_the_report_describes_the_run(report):
    assert (report["format"], report["backend"]["name"], report["seed"]) == (1, "kernels.py", 3)
    assert report["seconds"] > 0


def test_there_is_one_typed_result_for_each_operator_dtype_and_check(report):
    keys = [(result["op"], result["dtype"], result["check"]) for result in report["results"]]
    assert len(set(keys)) == len(keys)
    assert {key[:2] for key in keys} == {("relu", "float32"), ("concat", "float32")}
    for result in report["results"]:
        for field, kind in RESULT_FIELDS.items():
            assert isinstance(result[field], kind), field


def test_a_failure_has_flat_shapes_and_a_case_beside_the_report(module_lab, report):
    (failure,) = (result["failure"] for result in report["results"] if result["status"] == "failed")
    assert len(failure["input_shapes"]) == 2
    assert all(type(size) is int for shape in failure["input_shapes"] for size in shape)
    assert failure["case_file"] == "cases/concat-float32-reference.npz"
    assert (module_lab.folder / "reports" / failure["case_file"]).is_file()


def test_python_gives_the_same_results_and_writes_nothing_unasked(lab, module_lab, report):
    backend = module_lab.folder / "kernels.py"
    ours = opconform.run(backend=backend, ops=["relu"], dtypes=["f32"], budget="quick", seed=3, workers=1)
    theirs = [result for result in untimed(report) if result["op"] == "relu"]
    assert [(r.check, r.status, r.cases, r.elements) for r in ours.results] == [
        (r["check"], r["status"], r["cases"], r["elements"]) for r in theirs
    ]
    assert not list(lab.folder.iterdir())


def test_a_conforming_backend_exits_0_and_takes_globs_commas_and_short_dtypes(lab):
    options = "--op rel? --dtype fp16,bf16 --dtype f32 --check reference --budget quick -n 1 --out there"
    assert lab.command("run", *options.split()).status == 0
    report = lab.report("there")
    assert report["backend"]["name"] == "numpy"
    assert sorted((r["op"], r["dtype"], r["status"]) for r in report["results"]) == [
        ("relu", dtype, "passed") for dtype in ("bfloat16", "float16", "float32")
    ]


@pytest.mark.parametrize("selection", ["--op exp --dtype float32", "--op relu --dtype bool"])
def test_a_run_that_judged_nothing_exits_5_with_a_report(lab, selection):
    assert lab.command("run", "--backend", lab.kernels(KERNELS), *selection.split(), "-n", "1").status == 5
    assert {result["status"] for result in lab.report()["results"]} <= {"unsupported"}


def test_python_raises_on_bad_input():
    with pytest.raises(opconform.UsageError, match="'ops'"):
        opconform.run(opps=["relu"])
