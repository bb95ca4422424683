"""Kinks, ties and untaken branches: any valid subgradient passes, and nothing else does."""

from math import inf, nan

import numpy as np
import pytest

from oracle_support import (
    FLOATS,
    array,
    assert_allowed,
    conforms,
    expect_gradients,
    f32,
    f64,
    gradients_conform,
    is_open,
    normal,
    plain,
)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    ("formula", "x", "low", "high"),
    [
        ("np.maximum(x, 0)", 0, 0, 1),
        ("abs(x)", 0, -1, 1),
        ("np.clip(x, -1, 2)", 2, 0, 1),
        ("np.where(x >= 0, x, 0.25 * x)", 0, 0.25, 1),
        ("np.where(x > 0, 2 * x, np.expm1(x))", 0, 1, 2),
        ("np.maximum(x, 0.5 * x)", 0, 0.5, 1),
        ("3 * np.minimum(x, 1) + x", 1, 1, 4),
        ("x * np.clip(x / 6 + 0.5, 0, 1)", 3, 1, 1.5),
        ("np.where(x > 0, x, np.expm1(x))", 0, 1, 1),
        ("x * abs(x)", 0, 0, 0),
        ("np.linalg.vector_norm(x, ord=1, keepdims=True)", 0, -1, 1),
    ],
)
def test_a_kink_allows_what_lies_between_its_one_sided_derivatives(formula, x, low, high, dtype):
    expected = expect_gradients(formula, array([-2], dtype), x=array([x], dtype))["x"]
    margin = 1e-4 if dtype in (f32, f64) else 0.5
    for slope in (low, (low + high) / 2, high):
        assert_allowed(expected, -2 * slope)
    assert not conforms(expected, -2 * (low - margin))
    assert not conforms(expected, -2 * (high + margin))


@pytest.mark.parametrize("dtype", FLOATS)
def test_beside_a_kink_there_is_one_derivative(dtype):
    x, dy = array([1e-3, -1e-3], dtype), array([1, 1], dtype)
    expected = expect_gradients("np.maximum(x, 0)", dy, x=x)["x"]
    assert_allowed(expected, [1, 0])
    assert expected.compare(array([0.9, 1e-3], dtype)).wrong.all()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    "formula", ["x.max()", "-(-x).min()", "np.sort(x)[-1]", "np.maximum(x[0], x[1:].max())"]
)
@pytest.mark.parametrize(
    ("shares", "is_valid"),
    [
        ([1, 0, 0, 0], True),
        ([0, 0, 0, 1], True),
        ([1 / 3, 1 / 3, 0, 1 / 3], True),
        ([1, 1, 0, 1], False),
        ([0, 0, 0, 0], False),
        ([0.25, 0.25, 0, 0.25], False),
        ([0.5, 0, 0.5, 0], False),
        ([1, 0.5, 0, -0.5], False),
    ],
)
def test_tied_elements_share_in_any_way_that_adds_up(shares, is_valid, formula, dtype):
    x, gradient = array([5, 5, 2, 5], dtype), array(np.multiply(shares, 2), dtype)
    assert gradients_conform(formula, array(2, dtype), [gradient], x=x) == is_valid


@pytest.mark.parametrize(
    ("da", "db", "is_valid"), [(1, 0, True), (0.5, 0.5, True), (1, 1, False), (0, 0, False)]
)
def test_shares_add_up_across_inputs(da, db, is_valid):
    tied, gradients = array([3]), [array([da]), array([db])]
    assert gradients_conform("np.maximum(a, b)", array([1]), gradients, a=tied, b=tied) == is_valid


@pytest.mark.parametrize("x", [[[5, 5], [4, 4]], [[5, 5], [5, 5]]], ids=["two values", "one value"])
def test_shares_add_up_in_each_row_apart(x):
    x, dy = array(x), array([1, 3])
    assert gradients_conform("x.max(1)", dy, [array([[1, 0], [0, 3]])], x=x)
    assert not gradients_conform("x.max(1)", dy, [array([[1, 1], [0, 0]])], x=x)


def test_near_ties_of_computed_values_may_go_either_way():
    x = array([1e-9, 0, -1])
    for shares in ([1, 0, 0], [0, 1, 0], [0.5, 0.5, 0]):
        assert gradients_conform("np.exp(x).max()", array(1), [array(shares)], x=x)


@pytest.mark.parametrize(
    "formula",
    [
        "np.where(x > 0, np.sqrt(x), 0)",
        "np.where(x > 0, np.log(x) * x, 0)",
        "np.where(x > 0, np.exp(-x * 1e30), 0)",
        "np.where(x > 0, np.sqrt(x)[::-1][::-1], 0)",
        "np.where(x > 0, np.sqrt(x)[:, None].sum(1), 0)",
        "np.where(x > 0, (np.sqrt(x)[:, None] @ np.ones((1, 1)))[:, 0], 0)",
        "np.where(x > 0, np.cumsum(np.sqrt(x)[:, None], 1)[:, 0], 0)",
        "np.sqrt(x)[[1, 1]]",
    ],
)
def test_an_untaken_branch_has_a_gradient_of_exactly_zero(formula):
    expected = expect_gradients(formula, array([1, 1]), x=array([-1, 4]))["x"]
    assert expected.value[0] == 0
    assert expected.allowance[0] < 1e-37


def test_an_unused_input_has_a_gradient_of_zero():
    expected = expect_gradients("x * 2", array([1]), x=array([1]), z=array([1]))["z"]
    assert conforms(expected, 0)
    assert not conforms(expected, 1e-30)


@pytest.mark.parametrize(
    ("formula", "x"),
    [("np.sqrt(x)", 0), ("np.log(x)", -1), ("x * x", inf), ("abs(x)", nan), ("open_where(x < 0, x)", -1)],
)
def test_the_gradient_is_open_where_there_is_no_derivative(formula, x):
    assert is_open(expect_gradients(formula, array([1, 1]), x=array([x, 2]))["x"]) == [True, False]


@pytest.mark.parametrize(
    ("formula", "x", "slope"),
    [("x ** 2", 0, 0), ("x ** 1", 0, 1), ("x ** 3", -2, 12), ("x ** 0", 2, 0), ("x ** 2", -0.0, 0)],
)
def test_whole_powers_have_a_derivative_at_zero_and_below(formula, x, slope):
    expected = expect_gradients(formula, array([1]), x=array([x]))["x"]
    assert_allowed(expected, slope)
    assert expected.allowance < 1e-4


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    ("formula", "backward"),
    [
        ("x * special.expit(x)", "s = special.expit(x); dy * s * (1 + x * special.expit(-x))"),
        ("x / (1 + abs(x))", "dy / (1 + abs(x)) ** 2"),
        ("special.softmax(x, 1)", "y = special.softmax(x, 1); y * (dy - (dy * y).sum(1, keepdims=True))"),
        ("special.log_softmax(x, 1)", "dy - special.softmax(x, 1) * dy.sum(1, keepdims=True)"),
        ("x @ x.T @ x", "dy @ x.T @ x + x @ dy.T @ x + x @ x.T @ dy"),
        (
            "(x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)",
            "s = x.std(1, keepdims=True); y = (x - x.mean(1, keepdims=True)) / s\n"
            "(dy - dy.mean(1, keepdims=True) - y * (dy * y).mean(1, keepdims=True)) / s",
        ),
    ],
)
def test_a_kernels_own_backward_formula_conforms(formula, backward, dtype, strict):
    x, dy = normal((20, 9), dtype) * dtype(3), normal((20, 9), dtype, 1)
    wide = f64 if dtype is f64 else f32
    expected = expect_gradients(formula, dy, strict=strict, x=x)["x"]
    gradient = plain(backward, x=x.astype(wide), dy=dy.astype(wide))
    assert_allowed(expected, gradient)
    assert not conforms(expected, gradient * (1.001 if dtype in (f32, f64) else 1.5))


def test_a_specs_own_formula_replaces_the_tape():
    spec = {"gradient": {"inputs": ["x"], "reference": "3 * dy"}}
    assert expect_gradients("np.floor(x)", array([2]), spec=spec, x=array([0.5]))["x"].value == 6


def test_a_products_gradient_is_open_where_some_order_overflows():
    x = array([0, 1e30, 0, 1e30])
    assert gradients_conform("x.prod()", array(1), [array([np.nan, 0, np.nan, 0])], x=x)
    assert not gradients_conform("x.prod()", array(1), [array([0, 0])], x=array([1e-30, 1e-30]))


@pytest.mark.parametrize(("strict", "passes"), [(False, True), (True, False)])
def test_a_wider_dy_may_be_rounded_to_the_16_bits_of_the_input(strict, passes):
    x, dy = array([1, 1], "float16"), array([1.0004, -1])
    formula = "np.cumsum(x, dtype=np.float32)"
    assert gradients_conform(formula, dy, [array([0, -1], "float16")], strict=strict, x=x) == passes
    assert not gradients_conform(formula, dy, [array([0.01, -1], "float16")], strict=strict, x=x)


def test_a_broadcast_gradient_past_the_range_may_meet_infinities_of_both_signs():
    dy, z = array([1, 1]), array([1e-11])
    for x, passes in (([-4e30, 2e29], True), ([-4e20, 2e19], False)):
        gradients = [array([np.log(1e-11)] * 2), array([nan])]
        assert gradients_conform("x * np.log(z)", dy, gradients, x=array(x), z=z) == passes
