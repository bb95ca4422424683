"""Each row of the table of complex primitives, against mpmath and the Array API's special cases."""

from itertools import product

import mpmath
import numpy as np
import pytest

from opconform.oracle.complex.primitives import COMPLEX_PRIMITIVES
from oracle_support import array, conforms, eps, expect, expect_gradients

mp = mpmath.mp.clone()
mp.prec = 2400  # enough for 1 + z where z is the least subnormal
c64, c128 = np.complex64, np.complex128

UNARY = {
    **{
        name: getattr(mp, name)
        for name in ["sqrt", "exp", "log", "log10", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign"]
    },
    **{f"arc{name}": getattr(mp, f"a{name}") for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]},
    "expm1": lambda z: mp.exp(z) - 1,
    "log1p": lambda z: mp.log(1 + z),
    "log2": lambda z: mp.log(z, 2),
}
BINARY = {"multiply": mp.fmul, "divide": mp.fdiv, "power": mp.power}
PERIODIC = {name for name, row in COMPLEX_PRIMITIVES.items() if row.is_periodic}


def exact(z):
    """A zero part becomes a nudge to its side, since mpmath has no signed zero."""
    return mp.mpc(*(mp.mpf(float(p)) or mp.ldexp(float(np.copysign(1, p)), -1500) for p in (z.real, z.imag)))


def test_every_row_has_a_twin():
    assert set(COMPLEX_PRIMITIVES) == {*UNARY, *BINARY}


@pytest.mark.parametrize("dtype", [c64, c128])
@pytest.mark.parametrize("name", UNARY)
def test_the_truth_is_right_on_cuts_near_zeros_and_at_extremes(name, dtype):
    far = 40 if name in PERIODIC else float(np.finfo(dtype).max) * 0.9
    parts = [0.0, -0.0, 1e-21, -3e-9, 0.6, -1, 1 + eps(dtype), -2.5, far]
    x = array([complex(a, b) for a, b in product(parts, repeat=2) if (a or b) and (a, b) != (-1, 0)], dtype)
    x = x[x != -1j]
    expected = expect(f"np.{name}(x)", x=x, strict=True)
    right = array([complex(UNARY[name](exact(z))) for z in x], c128)
    np.testing.assert_array_less(abs(expected.value - right), 4 * eps(c128) * abs(right) + 1e-300)
    assert (abs(expected.allowance) <= 16 * eps(dtype) * abs(right)).all()


@pytest.mark.parametrize("name", BINARY)
def test_the_truth_of_two_operands(name):
    x, w = array([-4 + 0j, complex(-4, -0.0), 1e-20 + 3j, 2e15 - 1e15j], c64), array([0.5 + 0.25j], c64)
    right = array([complex(BINARY[name](exact(z), exact(w[0]))) for z in x], c128)
    expected = expect(f"np.{name}(x, w)", x=x, w=w)
    np.testing.assert_allclose(expected.value, right, rtol=1e-13)
    assert not conforms(expected, right * 1.0001)


@pytest.mark.parametrize("name", UNARY)
def test_a_gradient_is_the_slope_along_each_part(name):
    z, dy, step = 0.7 - 1.3j, 0.5 + 2j, mp.mpf(2) ** -100

    def slope(direction):
        change = UNARY[name](mp.mpc(z) + direction * step) - UNARY[name](mp.mpc(z))
        return float((change * np.conj(dy)).real / step)

    expected = expect_gradients(f"np.{name}(x)", array([dy], c128), x=array([z], c128))["x"]
    np.testing.assert_allclose(expected.value.astype(c128), [complex(slope(1), slope(1j))], rtol=1e-14)
    # The slope of tan, 1 + y², cancels, so its error is relative to dy.
    assert abs(expected.allowance) < 500 * eps(c128) * max(abs(expected.value), abs(dy))


@pytest.mark.parametrize(
    ("formula", "x", "right", "wrong"),
    [
        ("abs(x)", "inf+nanj", "inf", "nan"),
        ("np.cos(x)", "89j", "2.2448064e38", "inf"),
        ("np.cosh(x)", "inf+infj", "-inf+nanj", "inf+0j"),
        ("np.exp(x)", "-inf+nanj", "-0-0j", "nan+nanj"),
        ("np.exp(x)", "200+0j", "inf+nanj", "3e38"),
        ("np.expm1(x)", "inf+0j", "inf+0j", "inf+nanj"),
        ("np.expm1(x)", "-inf+infj", "-1+0j", "nan+nanj"),
        ("np.log(x)", "-0+0j", "-inf+3.14159265j", "-inf+0j"),
        ("np.log1p(x)", "-1+1e-21j", "-48.354287+1.5707963j", "-inf+1.5707963j"),
        ("np.log1p(x)", "-1+0j", "-inf+0j", "nan+0j"),
        ("np.arccos(x)", "0+0j", "1.57079633-0j", "1.57079633+0j"),
        ("np.arccos(x)", "inf+nanj", "nan-infj", "0-infj"),
        ("np.sign(x)", "3e38+3e38j", "0.70710678+0.70710678j", "1j"),
        ("np.sinh(x)", "1e-10+0j", "1e-10+1e-18j", "0"),
        ("np.sqrt(x)", "-4-0j", "-0-2j", "2j"),
        ("np.tanh(x)", "inf+2j", "1+0j", "nan+nanj"),
        ("1 - x", "inf+0j", "-inf+0j", "-inf+nanj"),
        ("x / x", "1e30+1e30j", "1", "nan+nanj"),
        ("x * x", "nan+nanj", "nan+nanj", "0"),
    ],
)
def test_a_special_case(formula, x, right, wrong):
    expected = expect(formula, x=array([complex(x)], c64))
    number = complex if expected.dtype.kind == "c" else float
    assert conforms(expected, number(right))
    assert not conforms(expected, number(wrong))


@pytest.mark.parametrize(("formula", "x"), [("x * x", "inf+1j"), ("1 / x", "0j"), ("x ** x", "0j")])
def test_what_the_standard_leaves_to_the_library_is_open(formula, x):
    expected = expect(formula, x=array([complex(x)], c64))
    assert conforms(expected, complex("nan+nanj")) and conforms(expected, 1)


def test_a_computed_zero_may_be_on_either_side_of_a_cut():
    expected = expect("np.sqrt(x * x)", x=array([2j], c64))
    assert conforms(expected, 2j) and conforms(expected, -2j)
