"""Operators with many right answers, and jobs in which nothing could have failed."""

import pytest

from support import DOUBLING, assert_failed, assert_passed

ANY_ROOT = """
dtypes: [float]
inputs:
  x: {range: [0.01, 100]}
properties:
  - y.shape == x.shape
  - close(y * y, x)
"""
ANY_LARGEST = """
dtypes: [float]
inputs:
  x: {shape: [n], range: [-100, 100]}
outputs: {value: {}, index: {dtype: int64}}
require: [n >= 1]
properties:
  - value == np.max(x)
  - x[index] == value
"""
ALWAYS_EMPTY = """
dtypes: [float]
inputs:
  x: {shape: [n]}
reference: x[:0]
"""
BOUNDLESS = """
dtypes: [float]
inputs:
  x: {range: [1, 2]}
reference: (x + 1e12) - 1e12
"""
KERNELS = """
def positive_root(x): return np.sqrt(x)
def negative_root(x): return -np.sqrt(x)
def rough_root(x): return np.sqrt(x) * x.dtype.type(1.001)

def first_largest(x): return x.max(), x.argmax()
def last_largest(x): return x.max(), len(x) - 1 - x[::-1].argmax()
def index_out_of_range(x): return x.max(), np.int64(len(x))
def narrow_index(x): return x.max(), np.int32(x.argmax())

def boundless(x): return np.zeros_like(x)
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    specs = dict.fromkeys(["positive_root", "negative_root", "rough_root"], ANY_ROOT)
    specs |= dict.fromkeys(
        ["first_largest", "last_largest", "index_out_of_range", "narrow_index"], ANY_LARGEST
    )
    return module_lab.run(module_lab.kernels(KERNELS), specs | {"boundless": BOUNDLESS}, checks=["reference"])


@pytest.mark.parametrize("op", ["positive_root", "negative_root", "first_largest", "last_largest"])
def test_every_right_answer_passes(verdicts, op):
    assert_passed(verdicts.of(op))


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("rough_root", "close(y * y, x)"),
        ("index_out_of_range", "x[index] == value"),
        ("narrow_index", "int32"),
    ],
)
def test_a_wrong_answer_fails(verdicts, op, phrase):
    assert_failed(verdicts.of(op), phrase)


def test_a_job_whose_allowance_admits_anything_is_inconclusive(verdicts):
    result = verdicts.of("boundless")
    assert result.status == "inconclusive"
    assert result.unjudged > 0


def test_a_run_of_only_empty_outputs_judges_nothing(lab):
    verdicts = lab.run_variants(ALWAYS_EMPTY, "def empty(x): return x[:0].copy()", checks=["reference"])
    assert verdicts.of("empty").status == "inconclusive"
    assert verdicts.report.exit_status == 5


def test_a_kernel_that_declines_all_but_empty_tensors_is_unsupported(lab):
    kernel = "def op(x):\n if x.size: raise NotImplementedError\n return x + x"
    assert lab.run_variants(DOUBLING, kernel, checks=["reference"]).of("op").status == "unsupported"
