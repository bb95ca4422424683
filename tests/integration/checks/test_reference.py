"""The reference check: shapes, dtypes and elements."""

import re

import numpy as np
import pytest

from support import assert_failed, assert_passed

SPEC = """
dtypes: [float]
inputs:
  x: {}
reference: np.maximum(x, 0)
"""
KERNELS = """
def right(x):
    return np.maximum(x, 0)

def loses_nan(x):
    return np.where(x > 0, x, 0)

def flattens(x):
    return right(x).ravel()

def widens(x):
    return right(x).astype(np.float64)

def returns_nothing(x):
    right(x)

def raises_on_empty(x):
    x.max()
    return right(x)

def leaks(x):
    return np.where(x < 0, x / 2, x)
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(SPEC, KERNELS, checks=["reference"])


def test_the_right_kernel_passes(verdicts):
    result = verdicts.of("right")
    assert_passed(result)
    assert result.elements > result.cases
    assert 0 <= result.worst <= 1


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("loses_nan", "expected nan"),
        ("flattens", "has shape"),
        ("widens", "has dtype float64, expected float32"),
        ("returns_nothing", "0 outputs"),
        ("raises_on_empty", "ValueError"),
    ],
)
def test_a_wrong_kernel_fails(verdicts, op, phrase):
    assert_failed(verdicts.of(op), phrase)


def test_a_failure_gives_the_element_and_its_input_to_the_last_bit(verdicts):
    message = verdicts.of("leaks").failure.message
    y, expected, x = re.match(r"y\S* = (\S+), expected ([^\s,]+).*, for x\S* = ([^\s;]+)", message).groups()
    assert (np.float32(y), np.float32(expected)) == (np.float32(x) / 2, 0)
