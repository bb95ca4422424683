"""A `known` entry excuses only the elements that it describes, and a condition is a boolean or a mask."""

import pytest

import opconform
from in_process_job import run_check

ZERO_FOR_NAN = "np.nan_to_num(-x, posinf=np.inf, neginf=-np.inf)"


def run_negative(workspace, expression, **entry):
    profile = {"known": [{"op": "negative", "reason": "r", **entry}]}
    return run_check(
        workspace, f"def negative(x): return np.asarray({expression})", "negative", profile=profile
    )


@pytest.mark.parametrize(
    ("expression", "entry", "status"),
    [
        (ZERO_FOR_NAN, {"when": "np.isnan(x)"}, "known"),
        ("np.zeros_like(x) if np.isnan(x).any() else -x", {"when": "np.isnan(x)"}, "failed"),
        ("np.zeros_like(x) if np.isnan(x).any() else -x", {"when": "has_nan(x)"}, "known"),
        (ZERO_FOR_NAN, {"severity": "edge"}, "known"),
        (ZERO_FOR_NAN, {"severity": "validation"}, "failed"),
        ("x * 2", {"severity": "precision"}, "failed"),
        (ZERO_FOR_NAN, {"gives": "zero"}, "known"),
        (ZERO_FOR_NAN, {"gives": "finite"}, "known"),
        (ZERO_FOR_NAN, {"gives": "inf", "max_error": 10}, "failed"),
        ("x * 2", {"gives": "finite"}, "failed"),
        ("np.where(abs(x) < 9, x * np.float32(-1.001), -x)", {"max_error": 0.002}, "known"),
        ("np.where(abs(x) < 9, x * np.float32(-1.003), -x)", {"max_error": 0.002}, "failed"),
        ("-x.astype(float)", {"code": "dtype"}, "known"),
        ("-x.astype(float)", {"code": "value"}, "failed"),
        ("-x.astype(float)", {"max_error": 10}, "failed"),
        ("x * 2", {"output": "dx"}, "failed"),
        ("x * 2", {"when": "x.shape[9] > 0"}, "failed"),
    ],
)
def test_entry_excuses_only_what_it_describes(lab, expression, entry, status):
    assert run_negative(lab, expression, **entry).status == status


@pytest.mark.parametrize("later_call", ["out[...] = x * 2", "raise ValueError"])
def test_known_failure_of_one_call_hides_no_other_call(lab, later_call):
    source = f"""
        def negative(x, out=None):
            if out is None:
                return np.where(abs(x) < 9, x * np.float32(-1.000001), -x)
            {later_call}
    """
    profile = {"known": [{"op": "negative", "max_error": 1e-5, "reason": "r"}]}
    result = run_check(lab, source, "negative", profile=profile)
    assert (result.status, result.failure.severity) == ("failed", "wrong")


def test_entry_of_second_backend_does_not_excuse_the_first(lab):
    other = lab.kernels("def negative(x): return -x", "other", "known: [{op: negative, reason: r}]")
    result = run_check(lab, "def negative(x): return x * 2", "negative", check="parity", against=other)
    assert result.status == "failed"


@pytest.mark.parametrize(
    "condition",
    ["[x.size > 10**7]", "np.isnan(x).all", "x.size", "x", "print(x)", "x.shape + 1", "x.T.numel()"],
)
@pytest.mark.parametrize("key", ["when", "require"])
def test_condition_without_boolean_is_profile_error(lab, key, condition):
    profiles = {
        "when": {"known": [{"op": "negative", "reason": "r", "when": condition}]},
        "require": {"limits": {"negative": {"require": [condition]}}},
    }
    with pytest.raises(opconform.UsageError, match="the profile's condition"):
        run_check(lab, "def negative(x): return -x", "negative", profile=profiles[key])


def test_absent_input_makes_condition_false(lab):
    profile = {"known": [{"op": "conv1d", "reason": "r", "when": "bias.size > 0 or len(bias) > 0"}]}
    result = run_check(lab, "def conv1d(x, w): return x * 0", "conv1d", profile=profile, cases=5)
    assert result.status == "failed"


def test_mask_is_false_for_invalid_case_that_does_not_broadcast(lab):
    profile = {"known": [{"op": "add", "reason": "r", "when": "(x1 > 1e9) & (x2 > 1e9)"}]}
    assert (
        run_check(lab, "def add(a, b): return a + b", "add", profile=profile, check="invalid").status
        == "passed"
    )


def test_lint_finds_member_that_arrays_lack(lab):
    lab.write("kernels.profile.yaml", "limits:\n  relu:\n    require: x.ndim > 9 and x.is_contiguous()\n")
    finished = lab.command("lint", "kernels.profile.yaml")
    assert finished.status != 0
    assert "has no 'is_contiguous'" in finished.out + finished.err


def test_limit_on_values_sees_the_dtype_of_the_kernel(lab):
    profile = {"limits": {"negative": {"require": "not np.isnan(x).any() or x.dtype != np.float32"}}}
    assert (
        run_check(lab, f"def negative(x): return {ZERO_FOR_NAN}", "negative", profile=profile).status
        == "passed"
    )
