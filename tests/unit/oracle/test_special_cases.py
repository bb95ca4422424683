"""The Array API's special cases: NaN, infinities and signed zeros."""

from math import inf, nan, pi

import numpy as np
import pytest

from oracle_support import FLOATS, array, assert_allowed, compare, expect

ODD = [(0.0, 0.0), (-0.0, -0.0)]
KEEPS_INFINITY = [(inf, inf), (-inf, -inf)]
NO_LIMIT = [(inf, nan), (-inf, nan)]
LOGARITHM = [(-1, nan), (-inf, nan), (0.0, -inf), (-0.0, -inf), (1, 0.0), (inf, inf)]

# Each row is the operands, then the result.
# fmt: off
CASES = {
    "abs": [(-0.0, 0.0), (-inf, inf)],
    "acos": [(2, nan), (-2, nan), (1, 0.0)],
    "acosh": [(0.5, nan), (1, 0.0), (inf, inf)],
    "asin": [*ODD, (2, nan), (-2, nan)],
    "asinh": ODD + KEEPS_INFINITY,
    "atan": [*ODD, (inf, pi / 2), (-inf, -pi / 2)],
    "atanh": [*ODD, (2, nan), (-2, nan), (1, inf), (-1, -inf)],
    "cbrt": ODD + KEEPS_INFINITY,
    "ceil": ODD + KEEPS_INFINITY,
    "cos": [(0.0, 1), (-0.0, 1), *NO_LIMIT],
    "cosh": [(0.0, 1), (-0.0, 1), (inf, inf), (-inf, inf)],
    "exp": [(0.0, 1), (-0.0, 1), (inf, inf), (-inf, 0.0)],
    "expm1": [*ODD, (inf, inf), (-inf, -1)],
    "floor": ODD + KEEPS_INFINITY,
    "log": LOGARITHM,
    "log2": LOGARITHM,
    "log10": LOGARITHM,
    "log1p": [*ODD, (-2, nan), (-1, -inf), (inf, inf)],
    "negative": [(0.0, -0.0), (-0.0, 0.0), (inf, -inf)],
    "positive": ODD + KEEPS_INFINITY,
    "reciprocal": [(0.0, inf), (-0.0, -inf), (inf, 0.0), (-inf, -0.0)],
    "round": [*ODD, *KEEPS_INFINITY, (0.5, 0.0), (2.5, 2), (-3.5, -4)],
    "sign": [(inf, 1), (-inf, -1)],
    "sin": ODD + NO_LIMIT,
    "sinh": ODD + KEEPS_INFINITY,
    "sqrt": [*ODD, (-1, nan), (-inf, nan), (inf, inf)],
    "square": [(-0.0, 0.0), (-inf, inf)],
    "tan": ODD + NO_LIMIT,
    "tanh": [*ODD, (inf, 1), (-inf, -1)],
    "trunc": ODD + KEEPS_INFINITY,
    "add": [(inf, -inf, nan), (inf, inf, inf), (-inf, 1, -inf), (-0.0, -0.0, -0.0), (-0.0, 0.0, 0.0),
            (2, -2, 0.0)],
    "subtract": [(inf, inf, nan), (-0.0, 0.0, -0.0), (0.0, 0.0, 0.0), (1, inf, -inf)],
    "multiply": [(inf, 0.0, nan), (-0.0, inf, nan), (inf, -inf, -inf), (-0.0, 2, -0.0), (-0.0, -0.0, 0.0)],
    "divide": [(inf, -inf, nan), (0.0, -0.0, nan), (0.0, -2, -0.0), (2, -0.0, -inf), (-2, -0.0, inf),
               (inf, -2, -inf), (2, -inf, -0.0), (-2, -inf, 0.0)],
    "floor_divide": [(inf, -inf, nan), (0.0, 0.0, nan), (0.0, -2, -0.0), (-0.0, -2, 0.0), (2, -0.0, -inf),
                     (2, 0.0, inf), (2, inf, 0.0), (-2, -inf, 0.0)],
    "remainder": [(inf, inf, nan), (0.0, 0.0, nan), (-0.0, 2, 0.0), (0.0, -2, -0.0), (2, 0.0, nan),
                  (inf, 2, nan), (2, inf, 2), (2, -inf, -inf), (-2, inf, inf), (-2, -inf, -2)],
    "atan2": [(2, 0.0, pi / 2), (0.0, 2, 0.0), (0.0, 0.0, 0.0), (0.0, -0.0, pi), (-0.0, 0.0, -0.0),
              (-0.0, -0.0, -pi), (-0.0, -2, -pi), (2, inf, 0.0), (-2, inf, -0.0), (2, -inf, pi),
              (inf, inf, pi / 4), (-inf, -inf, -3 * pi / 4)],
    "copysign": [(2, -0.0, -2), (-2, 0.0, 2), (0.0, -1, -0.0), (-0.0, 1, 0.0), (inf, -1, -inf), (-2, nan, 2),
                 (2, -nan, -2)],
    "hypot": [(inf, nan, inf), (nan, -inf, inf), (-0.0, -2, 2), (-0.0, -0.0, 0.0)],
    "logaddexp": [(inf, 2, inf), (inf, inf, inf), (inf, -inf, inf), (-inf, -inf, -inf), (inf, nan, nan)],
    "maximum": [(2, nan, nan), (inf, 2, inf)],
    "minimum": [(2, nan, nan), (-inf, 2, -inf)],
    "nextafter": [(2, nan, nan), (-0.0, 0.0, 0.0), (0.0, -0.0, -0.0)],
    "pow": [(2, nan, nan), (nan, 0.0, 1), (nan, -0.0, 1), (2, inf, inf), (-2, -inf, 0.0), (-1, inf, 1),
            (1, -inf, 1), (0.5, inf, 0.0), (0.5, -inf, inf), (inf, -2, 0.0), (-inf, 3, -inf),
            (-inf, 0.5, inf), (-inf, -3, -0.0), (-inf, -2, 0.0), (0.0, -2, inf), (-0.0, 3, -0.0),
            (-0.0, 0.5, 0.0), (-0.0, -3, -inf), (-0.0, -0.5, inf), (-2, 0.5, nan)],
}
# fmt: on


def columns(name, dtype):
    rows = [*CASES[name], (nan, *[2] * (len(CASES[name][0]) - 2), nan)]
    *operands, result = array(rows, dtype).T.copy()
    return f"np.{name}({', '.join('ab'[: len(operands)])})", dict(zip("ab", operands, strict=False)), result


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", CASES)
def test_the_standards_result_conforms_and_another_does_not(name, dtype, strict):
    formula, inputs, result = columns(name, dtype)
    expected = expect(formula, strict=strict, **inputs)
    assert_allowed(expected, result)
    result = result.astype(float)
    for other in (np.where(np.isnan(result), 0, -result), np.where(np.isnan(result), inf, nan)):
        assert compare(expected, other).wrong.tolist() == [True] * len(result)


@pytest.mark.parametrize(
    ("formula", "x", "result"),
    [("x ** 0.5", -inf, inf), ("x ** 0.5", -0.0, 0.0), ("x ** -1", -0.0, -inf), ("x ** 2", -inf, inf)],
)
def test_a_scalar_exponent_takes_no_shortcut(formula, x, result):
    expected = expect(formula, x=array([x]))
    assert_allowed(expected, result)
    assert compare(expected, -result).wrong


@pytest.mark.parametrize(
    ("name", "results"), [("expit", [1, 0, nan]), ("erf", [1, -1, nan]), ("erfc", [0, 2, nan])]
)
def test_scipys_functions_have_their_limits(name, results):
    expected = expect(f"special.{name}(x)", x=array([inf, -inf, nan]))
    np.testing.assert_array_equal(expected.value, results)
    assert np.isfinite(expected.allowance).all()


@pytest.mark.parametrize(
    ("a", "b", "results"), [(inf, 2, [inf, nan]), (2, -inf, [-0.0, -1]), (-2, inf, [-0.0, -1])]
)
def test_floor_division_of_infinities_may_follow_ieee_or_python(a, b, results):
    assert_allowed(expect("a // b", a=array([a, a]), b=array([b, b])), results)
