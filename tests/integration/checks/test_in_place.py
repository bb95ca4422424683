"""The in_place check: `out=` each input, and the gradient after it."""

import pytest

from support import assert_failed, assert_passed

SPEC = """
dtypes: [float]
inputs:
  a: {shape: [dims...], range: [-100, 100]}
  b: {shape: [dims...], range: [-100, 100]}
reference: a * b
gradient: [a, b]
in_place: [a, b]
"""
KERNELS = """
def right(a, b, out=None): return np.multiply(a, b, out=out)
def right_grad(dy, a, b): return dy * b, dy * a

def _in_two_steps(first, second, out):
    out = np.empty_like(first) if out is None else out
    out[...] = first
    out *= second
    return out

def spoils_a(a, b, out=None): return _in_two_steps(b, a, out)

def spoils_b(a, b, out=None): return _in_two_steps(a, b, out)

_saved = []

def saves_its_input(a, b, out=None):
    _saved[:] = [a]
    return np.multiply(a, b, out=out)

def saves_its_input_grad(dy, a, b): return dy * b, dy * _saved[0]

def has_no_out(a, b): return a * b
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(SPEC, KERNELS, checks=["reference", "in_place"])


def test_the_right_kernel_passes(verdicts):
    assert_passed(verdicts.of("right", "in_place"))


@pytest.mark.parametrize("name", ["a", "b"])
def test_overwriting_either_input_too_soon_fails_only_in_place(verdicts, name):
    assert_failed(verdicts.of(f"spoils_{name}", "in_place"), f"out={name}")
    assert_passed(verdicts.of(f"spoils_{name}", "reference"))


def test_a_gradient_that_reads_the_overwritten_input_fails(verdicts):
    assert_failed(verdicts.of("saves_its_input", "in_place"), "out=a", "db")


def test_a_kernel_without_out_is_unsupported(verdicts):
    assert verdicts.of("has_no_out", "in_place").status == "unsupported"
