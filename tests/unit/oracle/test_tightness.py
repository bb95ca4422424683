"""Kernels that lose precision do not conform."""

import numpy as np
import pytest

from oracle_support import (
    FLOATS,
    array,
    assert_conforms,
    bf16,
    compare,
    conforms,
    expect,
    f16,
    f32,
    f64,
    normal,
    nudged,
    plain,
)


def truncated(values, bits):
    """float32 values without their last bits."""
    return (values.view(np.uint32) >> bits << bits).view(f32)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    ("formula", "ulps"),
    [
        ("-x", 1),
        ("x + z", 4),
        ("x * z", 4),
        ("x / z", 4),
        ("np.sqrt(x)", 4),
        ("np.exp(x)", 13),
        ("np.log(x)", 12),
    ],
)
def test_a_few_ulps_too_many_fail_in_every_element(formula, ulps, dtype):
    x, z = array(np.linspace(0.1, 0.9, 50), dtype), array(np.linspace(1, 3, 50), dtype)
    nearest = array(plain(formula, x=x.astype(f64), z=z.astype(f64)), dtype)
    assert compare(expect(formula, x=x, z=z), nudged(nearest, ulps)).wrong.all()


@pytest.mark.parametrize("formula", ["x + z", "x * z", "x / z", "np.sqrt(x)"])
def test_a_bfloat16_store_must_not_truncate(formula):
    x, z = abs(normal(100, bf16)), normal(100, bf16, 1)
    expected, result = expect(formula, x=x, z=z), plain(formula, x=x.astype(f32), z=z.astype(f32))
    assert conforms(expected, result)
    assert not conforms(expected, truncated(result, 16))


def test_a_cast_to_bfloat16_must_not_truncate():
    x = normal(100)
    expected = expect("x.astype(bfloat16)", x=x)
    assert conforms(expected, x)
    assert not conforms(expected, truncated(x, 16))


@pytest.mark.parametrize("dtype", [f32, f64])
@pytest.mark.parametrize("formula", ["x.sum()", "x @ x", "np.cumsum(x)[-1]", "(x * x).sum()", "x @ x + 0"])
def test_one_dropped_one_among_65537_fails(formula, dtype):
    expected = expect(formula, x=np.ones(65537, dtype))
    assert conforms(expected, 65537)
    assert not conforms(expected, 65536)


@pytest.mark.parametrize("dtype", [f16, bf16])
def test_sparse_ones_find_a_dropped_element_in_sixteen_bits(dtype):
    expected = expect("x.sum()", x=array(np.arange(65537) % 512 == 0, dtype))
    assert conforms(expected, 129)
    assert not conforms(expected, 128)


def test_tf32_in_a_short_dot_fails_unless_it_is_declared():
    x, w = normal((16, 8)), normal((8, 16), seed=1)
    result = truncated(x, 13) @ truncated(w, 13)
    assert compare(expect("x @ w", x=x, w=w), result).worst > 100
    assert conforms(expect("x @ w", shortcuts=["tf32"], x=x, w=w), result)


@pytest.mark.parametrize("dtype", [f16, bf16])
def test_a_sixteen_bit_accumulator_fails_unless_it_is_declared(dtype):
    x = abs(normal(8192, dtype))
    result = np.cumsum(x)[-1]
    assert not conforms(expect("x.sum()", x=x), result)
    assert conforms(expect("x.sum()", shortcuts=["narrow_accumulator"], x=x), result)


@pytest.mark.parametrize(
    ("op", "stable", "naive", "x"),
    [
        ("var", "np.var(x)", "np.mean(x * x) - np.mean(x) ** 2", normal(64) + 1000),
        ("expm1", "np.expm1(x)", "np.exp(x) - 1", normal(8) * 1e-4),
        ("log1p", "np.log1p(x)", "np.log(1 + x)", normal(8) * 1e-4),
        ("softplus", "np.logaddexp(x, 0)", "np.log1p(np.exp(x))", array([100])),
        ("softmax", "special.softmax(x)", "np.exp(x) / np.exp(x).sum()", array([100, 101])),
        ("vector_norm", "np.hypot(*x)", "np.sqrt(x @ x)", array([3e30, 4e30])),
        ("exp", "np.exp(x)", "np.exp(x.astype(np.float32)).astype(float)", normal(8, f64)),
    ],
)
def test_the_stable_formula_passes_and_the_naive_one_fails(op, stable, naive, x):
    assert_conforms(op, plain(stable, x=x), x)
    with pytest.raises(AssertionError, match=op):
        assert_conforms(op, plain(naive, x=x), x)


def test_an_element_whose_allowance_rivals_its_value_is_not_judged():
    comparison = compare(expect("(x + 1) - 1", x=array([1e-9, 0.5])), [0, 0.5])
    assert (comparison.wrong, comparison.judged, comparison.unjudged) == (None, 1, 1)


def test_worst_is_the_largest_error_as_a_share_of_its_allowance():
    expected = expect("x", spec={"tolerance": {"atol": 0.5}}, x=array([1, 2]))
    assert compare(expected, [1.125, 2.25]).worst == 0.5
    assert compare(expected, [1.125, 3.5]).worst == 3
    assert compare(expected, [1.125, np.nan]).worst == np.inf


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("x", [1, 0, np.inf, np.nan])
def test_judging_warns_of_nothing(x):
    assert expect("-x", x=array([x])).compare(array([-float(x)])).wrong is None
