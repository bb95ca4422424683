"""A spec with no reference gets parity, and a gradient check by central differences."""

import pytest

from support import assert_failed, assert_passed

SPEC = """
dtypes: [float64]
inputs:
  x: {range: [-3, 3]}
tolerance: {rtol: 1e-6, atol: 1e-9}
"""
GRADIENTS = {
    "right": "[x]",
    "one_percent_off": "[x]",
    "within_threshold": "{inputs: [x], threshold: 0.05}",
    "staircase": "{inputs: [x], step: 0.01, threshold: 0.01}",
}
OURS = """
def right(x): return np.sin(x)
def right_grad(dy, x): return (dy * np.cos(x),)

def one_percent_off(x): return np.sin(x)
def one_percent_off_grad(dy, x): return (dy * np.cos(x) * 1.01,)

within_threshold, within_threshold_grad = one_percent_off, one_percent_off_grad

# Its steps are too wide for the default difference to see a slope.
def staircase(x): return np.round(np.sin(x), 5)
staircase_grad = right_grad

differs = right
"""
THEIRS = """
def right(x): return np.sin(x) * (1 + 1e-7)
def differs(x): return np.sin(x) * (1 + 1e-4)
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    specs = {op: f"{SPEC}gradient: {gradient}" for op, gradient in GRADIENTS.items()} | {"differs": SPEC}
    theirs = module_lab.kernels(THEIRS, "theirs")
    return module_lab.run(module_lab.kernels(OURS), specs, against=theirs, dtypes=["float64"])


def test_nothing_passes_a_reference_check(verdicts):
    assert not [r for r in verdicts.report.results if r.check == "reference" and r.status == "passed"]


def test_parity_uses_the_declared_tolerance(verdicts):
    assert_passed(verdicts.of("right", "parity"))
    assert_failed(verdicts.of("differs", "parity"), "no reference")


def test_central_differences_judge_the_gradient(verdicts):
    assert_passed(verdicts.of("right", "gradient"))
    assert_failed(verdicts.of("one_percent_off", "gradient"), "dx")


@pytest.mark.parametrize("op", ["within_threshold", "staircase"])
def test_the_spec_may_set_the_threshold_and_the_step(verdicts, op):
    assert_passed(verdicts.of(op, "gradient"))
