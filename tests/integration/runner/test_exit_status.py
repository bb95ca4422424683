"""Nothing unchecked counts as success, and `--fail-on` ignores only less severe failures."""

from dataclasses import replace

import pytest

from in_process_job import run_check
from opconform.results import BackendInfo, Failure, Report, Result, Severity, Status
from support import DOUBLING, QUICK

RUN = ("run", "--backend", "kernels.py", *QUICK)
PASSED = Result("relu", "float32", "reference", Status.PASSED)
DECLINED = replace(PASSED, status=Status.UNSUPPORTED)


def get_exit_status(*results, required=(), **options):
    return Report(BackendInfo("b"), 0, 0, list(results), options=options, required=list(required)).exit_status


@pytest.mark.parametrize(
    ("severity", "fail_on", "status"),
    [
        ("validation", None, 1),
        ("edge", "edge", 1),
        ("edge", "precision", 0),
        ("crash", "wrong", 1),
        (None, "crash", 1),
    ],
)
def test_fail_on_ignores_less_severe_failures(severity, fail_on, status):
    failure = Failure("m", severity=severity and Severity(severity))
    assert get_exit_status(replace(PASSED, status=Status.FAILED, failure=failure), fail_on=fail_on) == status


def test_fail_on_through_command_and_pytest(lab):
    lab.kernels("def negative(x): return 0 - x")
    spec = lab.spec("negative", DOUBLING.replace("x + x", "-x"))
    assert lab.command(*RUN, "--op", "negative", "--fail-on", "precision").status == 0
    assert (
        lab.command("replay", "reports/cases", "--backend", "kernels.py", "--fail-on", "precision").status
        == 0
    )
    assert lab.command("replay", "reports/cases", "--backend", "kernels.py", "--fail-on", "edge").status == 1
    assert lab.command(*RUN, "--fail-on", "wrung").status == 2
    options = ("--backend", "kernels.py", "--dtype", "float32", "--fail-on", "wrong")
    finished = lab.python("-m", "pytest", "-p", "opconform.pytest_plugin", spec, *options)
    assert (finished.status, "1 xfailed" in finished.out) == (0, True)


def test_metadata_or_composite_results_alone_exit_5():
    inference = replace(PASSED, check="inference")
    assert get_exit_status(DECLINED, inference) == 5
    assert get_exit_status(replace(PASSED, composite=True)) == 5
    assert get_exit_status(inference, checks=["inference"]) == 0


def test_required_needs_forward_outputs_if_a_forward_check_is_selected():
    gradient = replace(PASSED, check="gradient")
    assert get_exit_status(DECLINED, gradient, required=["relu"]) == 1
    assert get_exit_status(gradient, required=["relu"], checks=["gradient"]) == 0


@pytest.mark.parametrize(
    ("statement", "profile", "status"),
    [
        ("if x.size > 4: raise NotImplementedError", None, "unsupported"),
        ("pass", {"limits": {"relu": {"require": "x.size <= 1"}}}, "inconclusive"),
        ("raise ValueError", {"known": [{"op": "relu", "reason": "r"}]}, "known"),
    ],
)
def test_required_needs_more_than_trivial_cases(lab, statement, profile, status):
    result = run_check(
        lab, f"def relu(x):\n    {statement}\n    return np.maximum(x, 0)", "relu", profile=profile
    )
    assert (result.status, get_exit_status(result, required=["relu"])) == (status, 1)


def test_saved_case_that_is_now_declined_fails_its_suite(lab):
    lab.kernels("def negative(x): return x * 2\ndef positive(x): return x * 2")
    assert lab.command(*RUN, "--op", "negative,positive").status == 1
    lab.kernels("def negative(x): return -x\ndef positive(x): raise NotImplementedError")
    assert lab.command("replay", "reports/cases", "--backend", "kernels.py").status == 1
    finished = lab.python(
        "-m", "pytest", "-p", "opconform.pytest_plugin", "reports/cases", "--backend", "kernels.py"
    )
    assert (finished.status, "1 failed, 1 passed" in finished.out) == (1, True)


def test_recording_whose_signature_changed_is_an_error(lab):
    lab.kernels("def twice(x): return x + x")
    options = ("--specs", lab.spec("twice"), "--op", "twice")
    assert lab.command("record", "--backend", "kernels.py", *QUICK, *options).status == 0
    lab.spec("twice", DOUBLING.replace("x:", "z:").replace("x + x", "z + z"))
    assert lab.command(*RUN, *options, "--against", "recording.zip").status == 1
    assert [r["status"] for r in lab.report()["results"] if r["check"] == "parity"] == ["error"]
