"""A kernel that takes subnormals for zero passes `standard`, and no more than that does."""

import numpy as np
import pytest

from oracle_support import array, conforms, expect, expect_gradients


@pytest.mark.parametrize(
    "formula",
    ["np.sort(x)[-1]", "np.max(x)", "-np.min(-x)", "np.maximum(x[0], x[1])", "np.clip(x[1], x[0], None)"],
)
def test_a_subnormal_of_the_other_sign_may_be_picked(formula):
    x = array([1.1e-38, -1e-38])
    assert conforms(expect(formula, x=x), -1e-38)
    assert not conforms(expect(formula, x=x), -2e-38)
    assert not conforms(expect(formula, x=x, strict=True), -1e-38)


def test_a_running_gradient_may_lose_each_subnormal_term():
    x, dy = array([0, 87.5, -99, -99, -99]), array([0, 1, 1, 1, 1])  # dx[0] is four terms of 1e-38
    formula = "np.logaddexp.accumulate(x)"
    lenient, strict = (expect_gradients(formula, dy, x=x, strict=level)["x"] for level in (False, True))
    assert strict.allowance[0] < lenient.value[0] <= lenient.allowance[0] < 1e-36


def test_logaddexp_may_lose_a_subnormal_exponential():
    a, b = array([-1e-35]), array([-88.0])
    assert conforms(expect("np.logaddexp(a, b)", a=a, b=b), -1e-35)
    assert not conforms(expect("np.logaddexp(a, b)", a=a, b=b, strict=True), -1e-35)
    assert not conforms(expect("np.logaddexp(a, b)", a=a, b=array([-87.0])), -1e-35)


def test_a_conversion_may_flush_but_a_copy_may_not():
    x, widening = array([1e-40]), {"outputs": {"y": {"dtype": "float64"}}}
    assert conforms(expect("x.astype(np.float64)", x=x, spec=widening), 0)
    assert not conforms(expect("x.astype(np.float64)", x=x, spec=widening, strict=True), 0)
    assert not conforms(expect("x[:]", x=x), 0)


def test_a_partial_product_may_lose_its_smaller_part():
    x = array([1e-17 + 5e-21j, 1e-18, 1e10], np.complex64)
    assert conforms(expect("np.prod(x)", x=x), 1e-25)
    assert not conforms(expect("np.prod(x)", x=x, strict=True), 1e-25)
    assert not conforms(expect("np.prod(x)", x=x * np.float32(100)), 1e-19)


def test_a_flushed_input_may_make_a_normal_intermediate_subnormal():
    x = array(
        [-3e-38, 9.2e-39, 2.4e-38, 0]
    )  # the second difference is -2.44e-38, or -6e-39 once x[1] is lost
    assert conforms(expect("np.diff(x, 3)", x=x), -4.8e-38)
    assert not conforms(expect("np.diff(x, 3)", x=x), -7e-38)
    assert not conforms(expect("np.diff(x, 3)", x=x, strict=True), -4.8e-38)
