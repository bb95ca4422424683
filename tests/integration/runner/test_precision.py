"""Each declared precision allows that shortcut and no other, and a failure names the one that it needs."""

import numpy as np
import pytest

from opconform.backend.call import Call
from opconform.checks.comparing import judge_outputs
from opconform.oracle.precision import Accuracy
from opconform.oracle.truth import find_truth
from opconform.spec.catalogue import Catalogue
from support import assert_failed, assert_passed

SHORTCUTS = ("tf32", "flush_subnormals", "narrow_accumulator", "narrow_range", "finite_only")
OVERFLOWS = "narrow_accumulator narrow_range"
RANDOM = np.random.default_rng(0)
A, B = (RANDOM.uniform(1, 2, (16, 16)).astype(np.float32) for _ in range(2))
TENTHS = np.full((4096, 2), 0.1, np.float16)
TINY = {dtype: np.array([np.finfo(dtype).smallest_normal / 8], dtype) for dtype in ("float16", "float32")}


def cut(x, bits):
    return (x.view(np.uint32) >> (23 - bits) << (23 - bits)).view(np.float32)


def f32(*values):
    return np.array(values, np.float32)


# What a kernel returned, and the shortcuts that allow it. None allows those that go further.
ANSWERS = {
    "tf32": ("matmul", [A, B], {}, cut(A, 10) @ cut(B, 10), "tf32"),
    "bfloat16 factors": ("matmul", [A, B], {}, cut(A, 7) @ cut(B, 7), None),
    "tf32 in a sum": ("sum", [A], {"axis": 0}, cut(A, 10).sum(0), None),
    "tf32 in a product": ("multiply", [A, B], {}, cut(A, 10) * cut(B, 10), None),
    "tf32 in float64": ("matmul", [A.astype(float), B.astype(float)], {}, (A @ B).astype(float), None),
    "flushed float32": ("add", [TINY["float32"]] * 2, {}, f32(0), "flush_subnormals"),
    "flushed float16": ("add", [TINY["float16"]] * 2, {}, np.float16([0]), "flush_subnormals"),
    "flushed normal": ("add", [TINY["float32"] * 8] * 2, {}, f32(0), None),
    "float16 total": ("sum", [TENTHS], {"axis": 0}, np.add.reduce(TENTHS, 0), "narrow_accumulator"),
    "float16 overflow": ("sum", [np.float16([4e4, 4e4, -4e4])], {}, np.float16("inf"), OVERFLOWS),
    "float16 square": (
        "mse_loss",
        [np.float16([300, 0]), np.float16([0, 0])],
        {},
        np.float16("inf"),
        OVERFLOWS,
    ),
    "float16 step": (
        "lerp",
        list(np.float16([[-4e4], [4e4], [0.25]])),
        {},
        np.float16(["inf"]),
        "narrow_range",
    ),
    "float16 total of float32": ("sum", [A], {"axis": 0}, A.astype("f2").sum(0).astype("f4"), None),
    "dropped float16 term": ("sum", [np.float16([1.5, 2.5, 0.25])], {}, np.float16(4), None),
    "lost NaN": ("maximum", [f32(np.nan, 1), f32(2, 2)], {}, f32(2, 2), "finite_only"),
    "missed NaN": ("isnan", [f32(np.nan, 1)], {}, np.array([False, False]), "finite_only"),
    "NaN in a sum": ("sum", [f32(np.nan, 1)], {}, np.float32(1), "finite_only"),
    "saturated": ("exp", [f32(100)], {}, f32(3e38), "finite_only"),
    "wrong beside a NaN": ("maximum", [f32(np.nan, 1), f32(2, 2)], {}, f32(2, 1), None),
}


@pytest.mark.parametrize("answer", ANSWERS)
def test_a_shortcut_allows_exactly_itself(answer):
    op, tensors, attributes, returned, needed = ANSWERS[answer]
    operator, dtype = Catalogue()[op], tensors[0].dtype
    call = Call.of(operator, dict(zip(operator.inputs, tensors, strict=False)), attributes)

    def is_allowed(*shortcuts):
        accuracy = Accuracy(is_strict=True, shortcuts=frozenset(shortcuts))
        return not judge_outputs(call, returned, find_truth(call, dtype, accuracy), dtype, accuracy).fault

    assert not is_allowed()
    assert [name for name in SHORTCUTS if is_allowed(name)] == (needed or "").split()


KERNELS = """
def _tf32(x): return ((x.view(np.uint32) + 0x1000) & 0xFFFFE000).view(np.float32)

def matmul(a, b): return np.matmul(_tf32(a), _tf32(b))
def maximum(x1, x2): return np.fmax(x1, x2)
def negative(x): return x.copy()
def argmax(x, axis=None, keepdims=False): return np.argmax(x, axis, keepdims=keepdims).astype(np.int32)
def argmin(x, axis=None, keepdims=False): return np.argmin(x, axis, keepdims=keepdims)
def sum(x, axis=None, keepdims=False): return np.sum(x, axis, np.int32, keepdims=keepdims)
"""
PROFILE = """
index_dtype: int32
limits:
  "*": {dtypes: float32}
  sum: {dtypes: int16}
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    backend = module_lab.kernels(KERNELS, profile=PROFILE)
    ops = ["matmul", "maximum", "negative", "argmax", "argmin", "sum"]
    return module_lab.run(backend, {}, ops=ops, checks=["reference"], dtypes=["float32", "int16"])


def test_a_failure_that_a_precision_would_explain_says_so(verdicts):
    assert_failed(verdicts.of("matmul", dtype="float32"), "precision: {matmul: [tf32]}")
    assert_failed(verdicts.of("maximum", dtype="float32"), "precision: {maximum: [finite_only]}")


def test_no_other_failure_does(verdicts):
    assert "precision" not in verdicts.of("negative", dtype="float32").failure.message


@pytest.mark.parametrize("op", ["argmax", "argmin"])
def test_index_outputs_may_be_in_the_index_dtype_or_int64(verdicts, op):
    assert_passed(verdicts.of(op, dtype="float32"))


def test_a_total_is_no_index(verdicts):
    assert_failed(verdicts.of("sum", dtype="int16"), "dtype int32, expected int64")


def test_a_nan_in_the_first_failing_case_does_not_make_a_fault_one_of_precision(lab):
    spec = "dtypes: float32\ninputs: {x: {}}\nreference: -x\nexamples: [{inputs: {x: [.nan]}}]"
    result = lab.run_variants(spec, "def constant(x): return np.ones_like(x)", checks="reference").of(
        "constant"
    )
    assert (result.failure.severity, result.failure.precision_flags) == ("wrong", [])
