"""Running extremes and logarithmic sums, reductions at indices, and exact scaling."""

import mpmath
import numpy as np
import pytest

from oracle_support import (
    array,
    assert_allowed,
    conforms,
    eps,
    expect,
    expect_gradients,
    f32,
    f64,
    gradients_conform,
    normal,
    plain,
)

LOG_SUM, PEAK = "np.logaddexp.accumulate(x)", "np.maximum.accumulate(x)"


@pytest.mark.parametrize("dtype", [f32, f64])
def test_a_running_logarithmic_sum_and_its_gradient_are_mpmaths(dtype):
    x, dy = array([-900, -901, 3, 0.5, 800, 799], dtype), array([1, -2, 0.5, 1, -1, 2], dtype)
    with mpmath.workprec(100):
        terms = [mpmath.exp(float(item)) for item in x]
        totals = np.cumsum(terms)
        y = [float(mpmath.log(total)) for total in totals]
        dx = [float(term * sum(dy[i:].astype(object) / totals[i:])) for i, term in enumerate(terms)]
    value, gradient = expect(LOG_SUM, x=x), expect_gradients(LOG_SUM, dy, x=x)["x"]
    assert_allowed(value, np.array(y))
    assert_allowed(gradient, np.array(dx))
    assert (value.allowance < 16 * eps(dtype) * np.abs(y)).all()
    assert not conforms(gradient, np.array(dx) * 1.02)


def test_a_running_logarithmic_sum_admits_honest_kernels_only():
    x = normal(5000)
    expected = expect(LOG_SUM, x=x)
    assert_allowed(expected, plain(LOG_SUM, x=x))
    assert_allowed(expected, np.log(np.cumsum(np.exp(x - x.max()))) + x.max())
    assert not conforms(expected, plain(LOG_SUM, x=x.astype(np.float16)))
    steep = array([-200, 0])
    with np.errstate(divide="ignore"):
        assert not conforms(expect(LOG_SUM, x=steep), np.log(np.cumsum(np.exp(steep))))


@pytest.mark.parametrize(
    ("dx", "is_right"),
    [([1, 14, 0, 0], True), ([1, 6, 0, 8], True), ([1, 10, 0, 4], True), ([1, 0, 0, 14], False)],
)
def test_ties_of_a_running_maximum_share_only_what_comes_after_both(dx, is_right):
    assert gradients_conform(PEAK, array([1, 2, 4, 8]), [array(dx)], x=array([0, 5, 3, 5])) == is_right


def test_the_gradient_of_a_running_maximum_may_be_added_up_in_order():
    x, dy = -np.arange(3000, dtype=f32), np.full(3000, 1.1, f32)
    assert gradients_conform(PEAK, dy, [np.where(x == 0, np.cumsum(dy)[-1], f32(0))], x=x)


@pytest.mark.parametrize("dtype", [f32, np.int16])
@pytest.mark.parametrize(
    ("ufunc", "right"), [("multiply", [12, 2, 315]), ("maximum", [3, 2, 7]), ("minimum", [2, 2, 1])]
)
def test_at_reduces_repeated_indices(ufunc, right, dtype):
    formula = f"y = x.copy()\nnp.{ufunc}.at(y, [2, 0, 2, 2, 0, -1], u)\ny"
    expected = expect(formula, x=array([2, 2, 3], dtype), u=array([5, 3, 7, 1, 2, 3], dtype))
    assert (expected.value.tolist(), expected.dtype) == (right, dtype)


def test_a_product_at_indices_has_the_other_factors_as_its_gradient():
    formula = "y = x.copy()\nnp.multiply.at(y, [0, 0], u)\ny"
    gradients = expect_gradients(formula, array([1, 1]), x=array([2, 9]), u=array([0, 5]))
    assert [gradient.value.tolist() for gradient in gradients.values()] == [[0, 1], [10, 0]]


def test_scaling_by_a_power_of_two_keeps_a_tie_a_tie():
    expected = expect("np.rint(np.ldexp(x, 1 - np.frexp(scale)[1]))", x=array([2, 6, 10]), scale=array(4))
    assert (expected.value.tolist(), expected.allowance.tolist()) == ([0, 2, 2], [0, 0, 0])


@pytest.mark.parametrize("n", [2, 6, 12])
def test_the_errors_of_higher_differences_add_up(n):
    x = array(np.random.default_rng(0).standard_normal(20000))
    expected = expect(f"np.diff(x, {n})", x=x)
    assert conforms(expected, np.diff(x, n))
    assert not conforms(expected, np.diff(x * f32(1 + 2**-18), n))
    dy = x[n:]
    assert gradients_conform(f"np.diff(x, {n})", dy, [np.diff(np.pad(dy, n), n)], x=x)
