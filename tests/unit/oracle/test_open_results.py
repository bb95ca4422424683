"""Where the definition leaves a result open any answer passes, and only there."""

from math import inf, nan

import numpy as np
import pytest

from oracle_support import (
    FLOATS,
    array,
    assert_allowed,
    compare,
    conforms,
    expect,
    expect_gradients,
    f16,
    f32,
    is_open,
    nudged,
)

LARGEST = float(np.finfo(f32).max)


@pytest.mark.parametrize("formula", ["x * special.expit(x)", "np.exp(x - x)", "x / (1 + abs(x))"])
def test_a_nan_that_a_formula_makes_from_infinities_is_open(formula):
    assert is_open(expect(formula, x=array([-inf, nan, 1]))) == [True, False, False]


@pytest.mark.parametrize(
    ("formula", "x"),
    [("x.sum()", [inf, -inf]), ("x.prod()", [inf, 0]), ("x.max()", [1, nan]), ("np.log(x) + 1", [-1])],
)
def test_other_nans_must_show(formula, x):
    expected = expect(formula, x=array(x))
    assert conforms(expected, nan)
    assert not any(conforms(expected, other) for other in (0, 1, inf))


@pytest.mark.parametrize(
    "formula", ["np.maximum(x, 0)", "x * special.expit(x)", "x.sum()", "x @ x", "np.sign(x)"]
)
def test_the_sign_of_an_accidental_zero_is_open(formula):
    expected = expect(formula, x=array([-0.0]))
    assert conforms(expected, 0.0)
    assert conforms(expected, -0.0)


@pytest.mark.parametrize(
    ("formula", "result"),
    [("1 / {}", inf), ("{} ** -1", inf), ("np.copysign(2, {})", 2), ("np.arctan2({}, -1)", np.pi)],
)
def test_what_takes_its_sign_from_an_accidental_zero_may_have_either(formula, result):
    assert_allowed(expect(formula.format("np.maximum(x, 0)"), x=array([-0.0, -0.0])), [result, -result])


@pytest.mark.parametrize("formula", ["x[::-1]", "np.concatenate([x, x])", "x.astype(np.float16)", "x * 2"])
def test_a_copy_or_one_operation_keeps_the_sign_of_zero(formula):
    expected = expect(formula, x=array([-0.0]))
    assert conforms(expected, -0.0)
    assert not conforms(expected, 0.0)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("formula", ["np.exp(x)", "np.cosh(x)", "x ** x"])
def test_a_result_far_past_the_range_must_be_infinite(formula, dtype):
    expected = expect(formula, x=array([20000], dtype))
    largest = nudged(array([inf], dtype), -1)
    assert conforms(expected, inf)
    assert not any(conforms(expected, other) for other in (largest, -inf, nan))


def test_a_result_at_the_edge_of_the_range_may_overflow_or_not():
    expected = expect("x * 3 / 3 + 1", x=array([65504], f16))
    assert conforms(expected, 65504)
    assert conforms(expected, inf)


@pytest.mark.parametrize(("formula", "x"), [("x * 2", LARGEST / 4), ("x[:]", LARGEST), ("-(-x)", LARGEST)])
def test_a_result_within_the_range_may_not_overflow(formula, x):
    assert not conforms(expect(formula, x=array([x])), inf)


@pytest.mark.parametrize("formula", ["np.sqrt(x * x)", "np.log(np.exp(x))", "1 / (x * x)", "x * x / x"])
def test_an_intermediate_past_the_range_leaves_the_element_unjudged(formula):
    expected = expect(formula, x=array([1e30, 2]))
    assert is_open(expected) == [True, False]
    assert compare(expected, nan).unjudged == 1


def test_a_sum_that_overflows_in_some_orders_is_open():
    assert is_open(expect("x.sum(1)", x=array([[3e38, 3e38, -3e38], [1e38, 1e38, -1e38]]))) == [True, False]


@pytest.mark.parametrize("spec", [{}, {"tolerance": "exact"}, {"tolerance": {"ulp": 2}}])
@pytest.mark.parametrize(
    "formula",
    [
        "np.where(x / 3 * 3 >= 1, 5.0, 4.0)",
        "np.where(~(x / 3 * 3 < 1) & (x > 0), 5.0, 4.0)",
        "np.floor(np.minimum(x / 3 * 3, 1.5)) + 4",
        "(x / 3 * 3 >= 1) + 4",
        "np.minimum(x / 3 * 3, 1.5).astype(np.int32) + 4",
    ],
)
def test_a_branch_too_close_to_call_accepts_either_side_and_no_more(formula, spec):
    expected = expect(formula, spec=spec, x=array([1, 2]))
    assert_allowed(expected, [5, 5])
    assert_allowed(expected, [4, 5])
    assert not conforms(expected, [5, 4])
    assert not conforms(expected, [7, 5])


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_branch_on_exact_values_is_never_close(dtype):
    one = array([1], dtype)
    expected = expect("np.where(x > 1, 5, -x)", x=np.concatenate([one, nudged(one, 1)]))
    assert compare(expected, [5, -1]).wrong.all()


@pytest.mark.parametrize(
    ("formula", "x"),
    [
        ("np.argmax(x)", [1, nan]),
        ("np.argmax(np.exp(x))", [1e-9, 0]),
        ("np.argsort(x)", [1, 1]),
        ("np.sort(x)", [nan, 1]),
        ("x[np.argmax(np.exp(x))]", [1e-9, 0]),
    ],
)
def test_an_order_that_nothing_fixes_is_open(formula, x):
    assert np.all(is_open(expect(formula, x=array(x))))


@pytest.mark.parametrize(("formula", "result"), [("np.argmax(x)", 0), ("np.argsort(x, stable=True)", [0, 1])])
def test_the_first_of_equal_elements_comes_first(formula, result):
    expected = expect(formula, x=array([1, 1]))
    assert conforms(expected, result)
    assert not conforms(expected, 1 - np.array(result))


@pytest.mark.parametrize("dtype", [f32, np.int32])
@pytest.mark.parametrize("spec", [{}, {"tolerance": "exact"}])
@pytest.mark.parametrize(
    ("formula", "opened"),
    [
        ("open_where(x < 0, x)", [True, False]),
        ("open_where(x < 0, x) * 0 + 1", [True, False]),
        ("open_where(x < 0, x)[::-1]", [False, True]),
        ("open_where(x < 0, x).sum()", True),
        ("open_where(x < 0, x).max()", True),
        ("open_where(x < 0, x) @ x", True),
        ("np.maximum(open_where(x < 0, x), 5)", [True, False]),
        ("np.where(x < 0, 0, open_where(x < 0, x))", [False, False]),
        ("np.where(x < 0, open_where(x < 0, x), 0)", [True, False]),
    ],
)
def test_open_where_reaches_all_that_depends_on_it(formula, opened, spec, dtype):
    assert is_open(expect(formula, spec=spec, x=array([-1, 2], dtype))) == opened


@pytest.mark.parametrize(
    ("tolerance", "inside", "outside"),
    [
        ("exact", 3, 3 + 2**-22),
        ({"ulp": 100}, 3 + 100 * 2**-22, 3 + 101 * 2**-22),
        ({"rtol": 0.1, "atol": 0.2}, 3.49, 3.51),
        ({"float32": {"atol": 1}}, 2, 1.99),
    ],
)
def test_a_declared_tolerance_replaces_the_rounding_error(tolerance, inside, outside):
    expected = expect("np.sqrt(x)", spec={"tolerance": tolerance}, x=array([9]))
    assert conforms(expected, inside)
    assert not conforms(expected, outside)


def test_einsum_may_take_a_diagonal_by_a_masked_sum():
    x = array([[-0.0, 1], [1, 2]])
    assert_allowed(expect("np.einsum('ii->i', x)", x=x), [0.0, 2])
    assert not conforms(expect("np.diagonal(x)", x=x), [0.0, 2])


def test_open_gradient_leaves_the_values_judged():
    x, formula = array([-1, 2]), "2 * open_gradient(x < 0, x)"
    assert is_open(expect(formula, x=x)) == [False, False]
    assert is_open(expect_gradients(formula, array([1, 1]), x=x)["x"]) == [True, False]


def test_an_empty_sum_may_or_may_not_be_multiplied_by_an_infinity():
    inputs = {"a": array([]), "b": array([]).reshape(0, 1)}
    assert is_open(expect('np.einsum("i,ij,j", a, b, c)', **inputs, c=array([np.inf])))
    assert is_open(expect('np.einsum("j,ij,i", c, b, a)', **inputs, c=array([np.inf])))
    assert not is_open(expect('np.einsum("i,ij,j", a, b, c)', **inputs, c=array([2])))
