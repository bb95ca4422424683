"""Each failure has a severity, and a less severe one hides no other."""

import numpy as np
import pytest

from in_process_job import run_check
from opconform.checks.masks import project_mask

NAN_AT_INFINITY = "np.where(np.isinf(x), np.nan, np.tanh(x)).astype(x.dtype)"
DROPPED_TAIL = f"""
def tanh(x):
    y = np.array({NAN_AT_INFINITY}, order="C")
    if y.size > 256:
        y.reshape(-1)[-1] = 7
    return y
"""
NARROW_SUM = """
def sum(x):
    return np.cumsum(np.append(x, x.dtype.type(0)), dtype=x.dtype)[-1]
"""
SOFTMAX = """
def softmax(x, axis=-1):
    wide = x.astype(np.float64)
    e = np.exp(wide - wide.max(axis, keepdims=True, initial=-np.inf))
    y = (e / e.sum(axis, keepdims=True)).astype(x.dtype)
    return {}
"""
TF32_MATMUL = """
def _round(x): return np.where(np.isfinite(x), (x.view(np.uint32) & 0xFFFFE000).view(np.float32), x)
def matmul(a, b): return np.asarray(np.matmul(_round(a), _round(b)) * np.float32({}))
"""


@pytest.mark.parametrize(
    ("op", "expression", "severity", "code"),
    [
        ("tanh", "np.tanh(np.add(x, 1, out=x if x.flags.writeable else None) - 1)", "crash", "memory"),
        ("tanh", "np.tanh(x) * np.float32(1.2)", "wrong", "value"),
        ("tanh", "np.tanh(x).astype(float)", "wrong", "dtype"),
        ("tanh", "np.tanh(x).ravel()", "wrong", "shape"),
        ("tanh", "np.tanh(x) if x.size < 100 else [][0]", "wrong", "exception"),
        ("tanh", "np.tanh(x) * np.float32(1.0001)", "precision", "value"),
        ("tanh", "np.tanh(x).astype(np.float16).astype(x.dtype)", "precision", "value"),
        ("log1p", "np.log(1 + x)", "precision", "value"),
        ("tanh", NAN_AT_INFINITY, "edge", "value"),
        ("tanh", "np.tanh(x) if x.size else [][0]", "edge", "exception"),
        ("negative", "0 - x", "edge", "value"),
        ("log", "np.log(np.abs(x))", "edge", "value"),
    ],
)
def test_failure_is_classified(lab, op, expression, severity, code):
    failure = run_check(lab, f"def {op}(x): return np.asarray({expression})", op).failure
    assert (failure.severity, failure.code) == (severity, code)


def test_accepted_invalid_input_is_validation(lab):
    failure = run_check(lab, "def squeeze(x, axis): return x", "squeeze", check="invalid").failure
    assert (failure.severity, failure.code) == ("validation", "accepted_invalid")


def test_check_continues_after_edge_failure(lab):
    result = run_check(lab, DROPPED_TAIL, "tanh")
    assert (result.failure.severity, result.failure.input_shapes) == ("wrong", [[257]])
    (edge,) = (failure for failure in result.other_failures if failure.severity == "edge")
    assert "inf" in edge.input_classes


def test_changed_input_does_not_hide_wrong_values(lab):
    result = run_check(lab, "def negative(x):\n    y = x * 2\n    x[...] = 1\n    return y", "negative")
    assert [(each.severity, each.code) for each in result.failures[:2]] == [
        ("crash", "memory"),
        ("wrong", "value"),
    ]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_narrow_accumulator_is_precision_at_any_length(lab, dtype):
    failure = run_check(lab, NARROW_SUM, "sum", dtype=dtype, cases=150, budget="standard").failure
    assert (failure.severity, failure.precision_flags) == ("precision", ["narrow_accumulator"])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_vacuous_flag_does_not_explain_gross_fault_in_long_rows(lab, dtype):
    source = SOFTMAX.format("y + y if x.shape[axis] > 2048 else y")
    failure = run_check(lab, source, "softmax", dtype=dtype, cases=250, budget="standard").failure
    assert (failure.severity, failure.precision_flags) == ("wrong", [])


@pytest.mark.parametrize(("factor", "severity", "flags"), [(1, "precision", ["tf32"]), (1.5, "wrong", [])])
def test_hint_names_only_a_flag_under_which_the_check_passes(lab, factor, severity, flags):
    failure = run_check(lab, TF32_MATMUL.format(factor), "matmul").failure
    assert (failure.severity, failure.precision_flags) == (severity, flags)
    for flag in flags:
        assert (
            run_check(lab, TF32_MATMUL.format(factor), "matmul", profile={"precision": {"*": flag}}).status
            == "passed"
        )


def test_finite_only_is_not_suggested_if_finite_inputs_fail(lab):
    assert run_check(lab, f"def tanh(x): return {NAN_AT_INFINITY}", "tanh").failure.precision_flags == [
        "finite_only"
    ]
    assert run_check(lab, DROPPED_TAIL, "tanh").failure.precision_flags == []


@pytest.mark.parametrize(
    ("shape", "may_drop_any_axis", "expected"),
    [
        ((2, 3), False, [[0, 1, 0], [0, 0, 0]]),
        ((3,), False, [0, 1, 0]),
        ((2, 1), False, [[1], [0]]),
        ((2,), True, [1, 0]),
        ((), True, 1),
        ((5,), True, [1] * 5),
    ],
)
def test_mask_is_projected_onto_output(shape, may_drop_any_axis, expected):
    mask = np.array([[0, 1, 0], [0, 0, 0]], bool)
    assert project_mask(mask, shape, may_drop_any_axis).tolist() == expected


def test_other_imprecision_does_not_confirm_a_narrow_accumulator(lab):
    source = SOFTMAX.format("y + y if x.shape[axis] > 2048 else y * np.float16(1.01)")
    assert (
        run_check(lab, source, "softmax", dtype="float16", cases=250, budget="standard").failure.severity
        == "wrong"
    )
