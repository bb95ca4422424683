"""Declared tolerances, and the two levels of accuracy."""

import numpy as np
import pytest

import opconform
from support import DOUBLING, assert_failed, assert_passed

ULP = 2.0**-22  # of 3 in float32


@pytest.mark.parametrize(
    ("tolerance", "allowed", "too_much"),
    [
        ("exact", 0, ULP),
        ("{ulp: 10}", 9 * ULP, 16 * ULP),
        ("{rtol: 1e-3}", 2.9e-3, 3.1e-3),
        ("{atol: 0.25}", 0.24, 0.26),
        ("{rtol: 0.01, atol: 0.1}", 0.129, 0.131),
        ("{float32: {atol: 0.25}, float64: exact}", 0.24, 0.26),
        ("{float32: exact, float: {atol: 0.25}}", 0, ULP),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_declared_tolerance_is_the_allowance(lab, tolerance, allowed, too_much, sign):
    spec, x = lab.spec("twice", f"{DOUBLING}tolerance: {tolerance}"), np.float32([1.5])
    opconform.assert_conforms(spec, np.float32([3 + sign * allowed]), x)
    with pytest.raises(AssertionError):
        opconform.assert_conforms(spec, np.float32([3 + sign * too_much]), x)


@pytest.mark.filterwarnings("ignore:.*would conform")
def test_a_declared_tolerance_still_accepts_either_side_of_a_close_branch(lab):
    body = "dtypes: [float]\ninputs: {x: {}}\nreference: np.where(np.exp(x) > 2, x, -x)\ntolerance: exact"
    spec, close, clear = lab.spec("branch", body), np.float32([np.log(2)]), np.float32([1])
    opconform.assert_conforms(spec, close, close)
    opconform.assert_conforms(spec, -close, close)
    with pytest.raises(AssertionError):
        opconform.assert_conforms(spec, 100 * close, close)
    with pytest.raises(AssertionError):
        opconform.assert_conforms(spec, -clear, clear)


def test_strict_accuracy_fails_a_fast_approximation_that_standard_allows(lab):
    spec = "dtypes: [float]\ninputs: {x: {range: [-20, 20]}}\nreference: np.exp(x)"
    kernels = """
    def rounded(x): return np.exp(x.astype(np.float64)).astype(x.dtype)
    def fast(x): return np.exp2(x * x.dtype.type(np.log2(np.e)))
    """
    standard = lab.run_variants(spec, kernels, checks=["reference"])
    strict = lab.run_variants(spec, kernels, checks=["reference"], accuracy="strict")
    assert_passed(standard.of("fast"))
    assert_passed(strict.of("rounded"))
    assert_failed(strict.of("fast"))
