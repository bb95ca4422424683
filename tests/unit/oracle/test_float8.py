"""Casts to and from the 8-bit floats."""

import numpy as np
import pytest
from ml_dtypes import float8_e4m3fn, float8_e5m2

from oracle_support import array, conforms, expect, f32, normal, nudged


@pytest.mark.parametrize("dtype", [float8_e4m3fn, float8_e5m2])
def test_a_cast_must_give_the_nearest_value(dtype):
    x, scale = normal(500) * 20, array(0.3)
    expected = expect(f"(x / scale).astype('{np.dtype(dtype).name}')", x=x, scale=scale)
    right = (x / scale).astype(dtype)
    assert conforms(expected, right)
    assert expected.compare(nudged(right, 1)).wrong.all()


def test_a_tie_goes_to_even_unless_it_is_computed():
    assert not conforms(expect("x.astype('float8_e4m3fn')", x=array([17])), 18)
    computed = expect("(x / 3).astype('float8_e4m3fn')", x=array([51]))
    assert [conforms(computed, y) for y in (15, 16, 18, 20)] == [False, True, True, False]


def test_overflow_saturates_or_is_nan_only_where_there_is_no_infinity():
    finite, other = (expect(f"x.astype('float8_{name}')", x=array([-1e6])) for name in ("e4m3fn", "e5m2"))
    assert [conforms(finite, y) for y in (-448, np.nan, 448, -416)] == [True, True, False, False]
    assert [conforms(other, y) for y in (-np.inf, np.nan, -57344)] == [True, False, False]


def test_arithmetic_on_stored_values_has_the_accuracy_of_the_wider_type():
    expected = expect(
        "x.astype(scale.dtype) * scale * scale", x=array([1.125], float8_e4m3fn), scale=array(3)
    )
    assert expected.dtype == f32
    assert conforms(expected, 10.125) and not conforms(expected, 10.1251)
