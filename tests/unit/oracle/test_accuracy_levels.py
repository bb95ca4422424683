"""`standard` admits four habits of good kernels, `strict` none. The narrowest float sets the precision."""

import numpy as np
import pytest

import opconform
from oracle_support import (
    array,
    assert_allowed,
    bf16,
    conforms,
    expect,
    expect_gradients,
    f16,
    f32,
    f64,
    normal,
    plain,
)

TAIL = array(np.linspace(4, 12, 50))
LARGE = array(np.linspace(40, 80, 200))
SUBNORMAL = array([1e-40])


@pytest.mark.parametrize(
    ("formula", "habit", "x"),
    [
        ("x * x - 1", "x * x - 1", array(np.linspace(1, 1.1, 20), f16)),
        ("np.exp(x * x)", "np.exp(x * x)", array(np.linspace(2, 4, 20), bf16)),
        ("special.expit(x)", "(1 + np.tanh(x / 2)) / 2", -TAIL),
        ("special.erfc(x)", "1 - special.erf(x)", TAIL / 2),
        ("np.exp(x)", "np.exp2(x * 1.4426950408889634)", LARGE),
        ("x * x", "0 * x", array([1e-20])),
        ("x * 1e30", "0 * x", SUBNORMAL),
        ("np.sqrt(x)", "0 * x", SUBNORMAL),
        ("np.log(x)", "np.log(0 * x)", SUBNORMAL),
        ("x > 0", "0 * x > 0", SUBNORMAL),
        ("np.ceil(x)", "0 * x", SUBNORMAL),
        ("x.sum()", "0 * x.sum()", np.full(1000, 1e-39, f32)),
    ],
)
def test_a_habit_passes_only_at_standard(formula, habit, x):
    result = plain(habit, x=x)
    assert_allowed(expect(formula, x=x), result)
    assert not conforms(expect(formula, strict=True, x=x), result)


@pytest.mark.parametrize(
    ("formula", "slope", "x"),
    [
        ("np.tanh(x)", "1 - np.tanh(x) ** 2", TAIL),
        ("special.expit(x)", "special.expit(x) * (1 - special.expit(x))", TAIL),
        ("np.expm1(x)", "np.expm1(x) + 1", -TAIL),
        ("np.sin(x)", "np.cos(x.astype(float) * (1 + 2 ** -25))", TAIL * 1000),
    ],
)
def test_a_habit_of_gradients_passes_only_at_standard(formula, slope, x):
    dy, result = np.ones_like(x), plain(slope, x=x)
    assert_allowed(expect_gradients(formula, dy, x=x)["x"], result)
    assert not conforms(expect_gradients(formula, dy, strict=True, x=x)["x"], result)


def test_a_profile_may_declare_flushing_at_strict():
    assert conforms(expect("x * 2", strict=True, shortcuts=["flush_subnormals"], x=SUBNORMAL), 0)


def test_a_copy_may_not_flush():
    assert not conforms(expect("x[::-1]", x=SUBNORMAL), 0)


def test_subnormals_of_float16_may_not_be_flushed():
    assert not conforms(expect("x * 2", x=array([1e-5], f16)), 0)


def test_float16_intermediates_keep_the_range_of_float32():
    expected = expect("np.sqrt(x * x)", x=array([1000], f16))
    assert conforms(expected, 1000)
    assert not conforms(expected, np.inf)


@pytest.mark.parametrize(
    ("formula", "spec"),
    [("(x * x - 1) * z", {}), ("(x * x - 1) * z", {"outputs": {"y": {"dtype": "float32"}}})],
)
def test_a_narrow_input_admits_narrow_intermediates_in_a_wide_output(formula, spec):
    x, z = normal(50, f16), normal(50, f32, 1)
    assert expect(formula, spec=spec, z=z, x=x).dtype == f32
    assert_allowed(expect(formula, spec=spec, z=z, x=x), plain(formula, x=x, z=z))
    assert not conforms(expect(formula, spec=spec, strict=True, z=z, x=x), plain(formula, x=x, z=z))


@pytest.mark.parametrize(("wide", "narrow"), [(f32, f16), (f64, f32)])
def test_a_narrow_output_admits_narrow_intermediates(wide, narrow):
    x, spec = array(np.linspace(1.01, 1.1, 50), wide), {"outputs": {"y": {"dtype": np.dtype(narrow).name}}}
    assert_allowed(expect("x * x - 1", spec=spec, x=x), (x * x).astype(narrow) - 1)


@pytest.mark.parametrize("strict", [False, True])
def test_a_cast_in_a_reference_is_a_rounding_that_a_kernel_may_make_or_skip(strict):
    x = normal(50)
    expected = expect("x.astype(np.float16).astype(np.float32) * 3", strict=strict, x=x)
    assert_allowed(expected, x.astype(f16).astype(f32) * 3)
    assert_allowed(expected, x * 3)
    assert not conforms(expected, x.astype(bf16).astype(f32) * 3)


def test_assigning_into_a_narrow_array_is_a_cast():
    formula, x = "y = np.zeros(50, np.float16); y[:] = x; y.astype(np.float32) * 3", normal(50)
    assert_allowed(expect(formula, strict=True, x=x), plain(formula, x=x))


@pytest.mark.parametrize("dtype", [f16, bf16, f32, f64])
def test_a_constant_may_be_rounded_to_the_tensors_type(dtype):
    x = array([0.1], dtype)
    assert_allowed(expect("x - 0.1", x=x), 0)


@pytest.mark.parametrize("tolerance", [None, "exact"])
def test_a_round_trip_through_a_narrower_type_is_no_final_rounding(tmp_path, tolerance):
    spec = tmp_path / "round_trip.yaml"
    spec.write_text(
        "{op: round_trip, dtypes: float32, inputs: x, reference: x.astype(np.float16).astype(x.dtype)"
        + (f", tolerance: {tolerance}}}" if tolerance else "}")
    )
    x = np.linspace(0.1, 3, 50, dtype=np.float32)
    opconform.assert_conforms(spec, x.astype(np.float16).astype(np.float32), x)
    with pytest.raises(AssertionError):
        opconform.assert_conforms(spec, x * np.float32(1.002), x)


def test_a_polynomial_for_erf_passes_and_the_approximation_by_tanh_does_not():
    x = array([-3.4952962])
    opconform.assert_conforms("gelu", array([-0.00082646846]), x)  # from oneDNN, whose erf is 5.3 eps off
    with pytest.raises(AssertionError):
        opconform.assert_conforms("gelu", array([-0.000627]), x)


def test_a_computed_factor_of_a_matrix_product_may_underflow_in_16_bits():
    """As the probabilities do in flash attention."""
    x, v = array([[-21]], f16), array([[300]], f16)
    assert_allowed(expect("np.exp(x) @ v", x=x, v=v), np.exp(x) @ v)
    assert not conforms(expect("np.exp(x) @ v", strict=True, x=x, v=v), np.exp(x) @ v)
    assert not conforms(expect("np.exp(x + 6) @ v", x=x, v=v), np.exp(x) @ v)
