"""Each row of the table of primitives, against mpmath."""

from functools import cache
from itertools import product

import mpmath
import numpy as np
import pytest

from oracle_support import PRIMITIVES, array, assert_allowed, eps, expect, expect_gradients, f32, f64, plain

mp = mpmath.mp.clone()
mp.prec = 200


def trunc(x):
    return mp.sign(x) * mp.floor(abs(x))


def flat(*_):
    return 0


def one(*_):
    return 1


def expit(x):
    return 1 / (1 + mp.exp(-x))


def erfc(x):
    return mp.erfc(x) if abs(x) < 1000 else 1 - mp.sign(x)


def quotient(a, b):
    return mp.fdiv(a, b, prec=2400)  # enough to tell its whole part, for any two doubles


def rest(a, b, whole):
    with mp.workprec(2400):
        return a - b * whole(quotient(a, b))


def lgamma(x):
    return mp.re(mp.loggamma(x))


def trigamma(x):
    return (mp.pi / mp.sinpi(x)) ** 2 - mp.psi(1, 1 - x) if x < 0 else mp.psi(1, x)


def erfinv(x):
    if abs(x) >= 1:
        raise ValueError("no finite value")
    return mp.erfinv(x) if abs(x) > 1e-20 else x * mp.sqrt(mp.pi) / 2


# The value, then the derivative by each operand.
TWINS = {
    "positive": (lambda x: x, one),
    "negative": (lambda x: -x, lambda x: -1),
    "add": (lambda a, b: a + b, one, one),
    "subtract": (lambda a, b: a - b, one, lambda a, b: -1),
    "multiply": (lambda a, b: a * b, lambda a, b: b, lambda a, b: a),
    "divide": (lambda a, b: a / b, lambda a, b: 1 / b, lambda a, b: -a / b**2),
    "sqrt": (mp.sqrt, lambda x: 1 / (2 * mp.sqrt(x))),
    "remainder": (lambda a, b: rest(a, b, mp.floor), one, lambda a, b: -mp.floor(quotient(a, b))),
    "fmod": (lambda a, b: rest(a, b, trunc), one, lambda a, b: -trunc(quotient(a, b))),
    "floor_divide": (lambda a, b: mp.floor(quotient(a, b)), flat, flat),
    "floor": (mp.floor, flat),
    "ceil": (mp.ceil, flat),
    "trunc": (trunc, flat),
    "rint": (mp.nint, flat),
    "sign": (mp.sign, flat),
    "exp": (mp.exp, mp.exp),
    "exp2": (lambda x: 2**x, lambda x: 2**x * mp.ln2),
    "expm1": (mp.expm1, mp.exp),
    "log": (mp.log, lambda x: 1 / x),
    "log2": (lambda x: mp.log(x, 2), lambda x: 1 / (x * mp.ln2)),
    "log10": (mp.log10, lambda x: 1 / (x * mp.ln10)),
    "log1p": (mp.log1p, lambda x: 1 / (1 + x)),
    "logaddexp": (
        lambda a, b: max(a, b) + mp.log1p(mp.exp(-abs(a - b))),
        lambda a, b: expit(a - b),
        lambda a, b: expit(b - a),
    ),
    "power": (lambda x, p: x**p, lambda x, p: p * x**p / x, lambda x, p: x**p * mp.log(x)),
    "cbrt": (lambda x: mp.sign(x) * mp.cbrt(abs(x)), lambda x: 1 / (3 * mp.cbrt(x * x))),
    "hypot": (mp.hypot, lambda a, b: a / mp.hypot(a, b), lambda a, b: b / mp.hypot(a, b)),
    "sin": (mp.sin, mp.cos),
    "cos": (mp.cos, lambda x: -mp.sin(x)),
    "tan": (mp.tan, lambda x: mp.sec(x) ** 2),
    "arcsin": (mp.asin, lambda x: 1 / mp.sqrt(1 - x * x)),
    "arccos": (mp.acos, lambda x: -1 / mp.sqrt(1 - x * x)),
    "arctan": (mp.atan, lambda x: 1 / (1 + x * x)),
    "arctan2": (mp.atan2, lambda a, b: b / (a * a + b * b), lambda a, b: -a / (a * a + b * b)),
    "sinh": (mp.sinh, mp.cosh),
    "cosh": (mp.cosh, mp.sinh),
    "tanh": (mp.tanh, lambda x: mp.sech(x) ** 2),
    "arcsinh": (mp.asinh, lambda x: 1 / mp.sqrt(x * x + 1)),
    "arccosh": (mp.acosh, lambda x: 1 / mp.sqrt(x * x - 1)),
    "arctanh": (mp.atanh, lambda x: 1 / (1 - x * x)),
    "expit": (expit, lambda x: expit(x) * expit(-x)),
    "erf": (mp.erf, lambda x: 2 / mp.sqrt(mp.pi) * mp.exp(-x * x)),
    "erfc": (erfc, lambda x: -2 / mp.sqrt(mp.pi) * mp.exp(-x * x)),
    "erfinv": (erfinv, lambda x: mp.sqrt(mp.pi) / 2 * mp.exp(erfinv(x) ** 2)),
    "gammaln": (lgamma, mp.digamma),
    "psi": (mp.digamma, trigamma),
}
ONLY_SLOPES = {"trigamma"}  # tested as the derivative of another
IN_DOUBLE = {"erf", "erfc", "erfinv", "gammaln", "psi"}
# Where terms cancel, and beside poles.
HARD_POINTS = {
    "gammaln": [2, 2 - 2**-20, -2.4570247382208, -3 - 2**-20, -3 + 2**-20, -40.0001, -1000.5],
    "psi": [1.4616321449683623, -0.5040830082644554, -3 - 2**-20, -3 + 2**-20, -40.0001, -1000.5],
    "erfinv": [1 - 2**-12, -0.9999],
}
ROUNDS_EITHER_WAY = {"floor_divide"}  # its value is one of two that are allowed


def formula_of(name):
    module = "np" if hasattr(np, name) else "special"
    return f"{module}.{name}({'a, b' if len(TWINS[name]) == 3 else 'a'})"


def exact(number):
    numerator, denominator = number.as_integer_ratio()
    return mp.mpf(numerator) / denominator


def real_value(function, point, dtype):
    """None where the function has no real value within the dtype's range."""
    try:
        value = mp.mpmathify(function(*map(exact, point)))
    except ZeroDivisionError, ValueError:
        return None
    return value if isinstance(value, mp.mpf) and abs(value) < float(np.finfo(dtype).max) else None


@cache
def arguments(name, dtype):
    """Ordinary, tiny, huge and nearly singular points at which the function has a value."""
    limits = np.finfo(dtype)
    tiny, huge, unit = float(limits.smallest_normal), float(limits.max), eps(dtype)
    sizes = [1e-30, 1e-5, 0.3, 1 - unit, 1 + unit, 3, 7.7, 1e10]
    if len(TWINS[name]) == 2:
        sizes += [tiny / 8, tiny * 3, 1e-10, 0.5, 0.75, 1, 1.5, 2.5, np.pi / 2, np.pi, 5, 9, 20, 26, 80]
        sizes += [np.log(huge) - 0.01, 1e4, huge**0.5 * 4, huge / 2]
    numbers = array([*sizes, *np.negative(sizes), *HARD_POINTS.get(name, [])], dtype)
    points = product(numbers, repeat=len(TWINS[name]) - 1)
    return [point for point in points if real_value(TWINS[name][0], point, dtype) is not None]


def inputs_of(points):
    return dict(zip("ab", np.array(points).T.copy(), strict=False))


def far_points(expected, function, points, dtype, share):
    """Where the oracle's value is further from mpmath's than a share of its allowance."""
    found = []
    for point, value, allowance in zip(points, expected.value, expected.allowance, strict=True):
        truth = real_value(function, point, dtype)
        if truth is None or np.isinf(allowance):
            continue
        room = share * exact(allowance) + abs(truth) * 2.0**-62
        if not np.isfinite(value) or abs(exact(value) - truth) > room:
            found.append((point, value, mp.nstr(truth, 20)))
    return found


def test_every_primitive_has_a_twin():
    assert set(PRIMITIVES) == set(TWINS) | ONLY_SLOPES


@pytest.mark.parametrize("dtype", [f32, f64])
@pytest.mark.parametrize("name", TWINS)
class TestPrimitive:
    def test_value_is_mpmaths(self, name, dtype):
        points = arguments(name, dtype)
        expected = expect(formula_of(name), strict=True, **inputs_of(points))
        # SciPy has no loop wider than float64, and the allowance of its functions has room for that.
        share = 1 if name in ROUNDS_EITHER_WAY else 0.3 if dtype is f64 and name in IN_DOUBLE else 0.01
        assert np.isfinite(expected.allowance).all()
        assert not far_points(expected, TWINS[name][0], points, dtype, share)

    def test_derivatives_are_mpmaths(self, name, dtype):
        points = arguments(name, dtype)
        dy = np.ones(len(points), dtype)
        gradients = expect_gradients(formula_of(name), dy, strict=True, **inputs_of(points))
        for expected, derivative in zip(gradients.values(), TWINS[name][1:], strict=True):
            # The slope of a remainder is a floor_divide, and constants such as log(2) are doubles.
            share = 1 if name == "remainder" else 0.1
            assert not far_points(expected, derivative, points, dtype, share)

    @pytest.mark.parametrize("strict", [False, True])
    def test_ordinary_points_are_judged_closely(self, name, dtype, strict):
        point = (1.7,) if name == "arccosh" else (0.7, 0.3)[: len(TWINS[name]) - 1]
        inputs = inputs_of([array(point, dtype)])
        value = expect(formula_of(name), strict=strict, **inputs)
        gradients = expect_gradients(formula_of(name), np.ones(1, dtype), strict=strict, **inputs)
        absolute = {} if strict else {"gammaln": 2, "erfc": 0.5}  # these may be differences of larger terms
        scale = absolute.get(name, abs(value.value))
        assert value.allowance <= 24 * eps(dtype) * scale
        for gradient in gradients.values():
            assert gradient.allowance <= 100 * eps(dtype) * abs(gradient.value) + 1e-40

    def test_numpys_own_result_conforms(self, name, dtype):
        inputs = inputs_of(arguments(name, dtype))
        assert_allowed(expect(formula_of(name), **inputs), plain(formula_of(name), **inputs))
