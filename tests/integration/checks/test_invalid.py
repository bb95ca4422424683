"""The invalid check: no crash, and a refusal where one is required."""

import pytest

from support import assert_failed, assert_passed

pytestmark = pytest.mark.worker_process

SPEC = """
dtypes: [float]
inputs:
  x: {shape: [n, n]}
reference: x.T
invalid:
  - {shapes: {x: [2, 3]}, reason: x is not square, must_refuse: true}
  - {shapes: {x: [2, 2, 2]}, reason: x is no matrix}
"""
KERNELS = """
import os

def refuses_both(x):
    if x.shape != (len(x), len(x)):
        raise ValueError("not a square matrix")
    return x.T.copy()

def refuses_what_it_must(x):
    return refuses_both(x) if x.ndim == 2 else x.T.copy()

def accepts_both(x):
    return x.T.copy()

def crashes(x):
    return refuses_both(x) if x.ndim == 2 else os._exit(3)

def refuses_everything(x):
    raise ValueError("no")
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(SPEC, KERNELS, checks=["invalid"])


@pytest.mark.parametrize("op", ["refuses_both", "refuses_what_it_must"])
def test_refusing_passes(verdicts, op):
    assert_passed(verdicts.of(op))
    assert verdicts.of(op).cases == 2


def test_accepting_what_must_be_refused_fails(verdicts):
    assert_failed(verdicts.of("accepts_both"), "must refuse", "x is not square")
    assert verdicts.of("accepts_both").failure.input_shapes == [[2, 3]]


def test_a_crash_on_invalid_input_is_reported(verdicts):
    assert_failed(verdicts.of("crashes"), "status 3", status="crashed")


def test_refusing_valid_input_too_does_not_pass(verdicts):
    assert verdicts.of("refuses_everything").status != "passed"


def test_a_kernel_may_refuse_only_where_the_spec_lets_it(lab):
    spec = "dtypes: [float]\ninputs: {x: {}}\nmay_refuse: [x < 0]\nreference: abs(x)"
    kernels = """
def _refusing(x, unwanted):
    if unwanted.any():
        raise ValueError("no")
    return abs(x)

def refuses_negatives(x): return _refusing(x, x < 0)
def refuses_zeros(x): return _refusing(x, x == 0)
"""
    verdicts = lab.run_variants(spec, kernels, checks=["reference"])
    assert_passed(verdicts.of("refuses_negatives"))
    assert_failed(verdicts.of("refuses_zeros"), "raised ValueError")
