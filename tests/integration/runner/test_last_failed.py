"""`--lf` exits 0 only once every failure of the previous run is shown to be fixed."""

import json

import pytest

from support import QUICK, assert_refused

RUN = ("run", "--backend", "kernels.py", *QUICK)
BOTH = ("--op", "negative,positive")


def write_kernels(workspace, negative, positive):
    workspace.kernels(f"def negative(x): return {negative}\ndef positive(x): return {positive}\n")


def get_failed_ops(workspace):
    return {r["op"]: r["carried_over"] for r in workspace.report()["results"] if r["status"] == "failed"}


def test_unselected_failure_is_kept_with_its_counterexample(lab):
    write_kernels(lab, "x * 2", "x * 2")
    assert lab.command(*RUN, *BOTH).status == 1
    write_kernels(lab, "-x", "x * 2")
    assert lab.command(*RUN, "--op", "negative", "--lf").status == 1
    assert get_failed_ops(lab) == {"positive": True}
    assert [path.name for path in (lab.folder / "reports/cases").iterdir()] == [
        "positive-float32-reference.npz"
    ]
    write_kernels(lab, "-x", "+x")
    assert lab.command(*RUN, "--lf").status == 0


def test_failure_that_the_rerun_does_not_reach_is_kept(lab):
    write_kernels(lab, "x * 0 if x.size > 300 else -x", "+x")
    lab.write("pyproject.toml", '[tool.opconform]\nmax-elements = 100\nop = ["positive"]\n')
    assert lab.command(*RUN, *BOTH, "--max-elements", 4000).status == 1
    assert lab.command(*RUN, "--lf").status == 1
    assert get_failed_ops(lab) == {"negative": False}
    assert lab.command(*RUN, "--lf", "--max-elements", 100).status == 1
    assert get_failed_ops(lab) == {"negative": True}
    assert (lab.folder / "reports/cases/negative-float32-reference.npz").is_file()


def test_failures_of_a_shard_are_not_sharded_again(lab):
    write_kernels(lab, "-x", "x * 2")
    assert lab.command(*RUN, *BOTH, "--shard", "2/2").status == 1
    assert lab.command(*RUN, *BOTH, "--shard", "2/2", "--lf").status == 1
    assert get_failed_ops(lab) == {"positive": False}


@pytest.mark.parametrize("pending", [[["positive", "float32"]], None])
def test_job_that_an_interrupted_run_never_reached_is_run(lab, pending):
    write_kernels(lab, "-x", "x * 2")
    assert lab.command(*RUN, "--op", "negative").status == 0
    report = lab.report() | {"complete": False, "pending": pending}
    report["options"]["ops"].append("positive")
    lab.write("reports/report.json", json.dumps(report))
    assert lab.command(*RUN, "--op", "negative", "--lf").status == 1
    assert lab.report()["pending"] == [["positive", "float32"]]
    assert lab.command(*RUN, "--lf").status == 1
    assert get_failed_ops(lab) == {"positive": False}


def test_failure_outside_new_limits_is_dropped_and_profile_must_be_given_again(lab):
    write_kernels(lab, "x * 0 if x.size > 8 else -x", "+x")
    options = (*RUN, *BOTH, "--profile", lab.write("my.yaml", "required: negative\n"))
    assert lab.command(*options).status == 1
    assert_refused(lab.command(*RUN, "--lf"), "--profile")
    lab.write("my.yaml", "limits: {negative: {require: x.size <= 8}}\n")
    finished = lab.command(*options, "--lf")
    assert (finished.status, "(--lf)" in finished.out) == (0, True)
