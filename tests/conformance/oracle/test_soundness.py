"""A formula that is evaluated honestly always conforms, whatever the formula and its inputs."""

import math
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from opconform.runner.failures import search
from oracle_support import FLOATS, array, assert_allowed, bf16, expect, f16, f32, f64, normal, plain

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.fixture(autouse=True, scope="module")
def ignore_local_constants():
    """Otherwise the examples depend on the modules that earlier tests have imported."""
    with search._without_constants:
        yield


UNARY = [
    *(
        f"np.{name}({{}})"
        for name in ["exp", "exp2", "expm1", "log", "log2", "log1p", "sqrt", "cbrt", "square"]
    ),
    *(
        f"np.{name}({{}})"
        for name in ["sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh"]
    ),
    *(f"np.{name}({{}})" for name in ["arcsinh", "arccosh", "arctanh", "floor", "rint", "sign", "abs"]),
    *("special.expit({})", "special.erf({})", "special.erfc({})", "np.clip({}, -1, 2)"),
    *("(-{})", "(1 / {})", "({} * 0.1)", "({} - 1)", "({} / 3)", "({} ** 3)"),
]
BINARY = [
    *("({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} // {})", "np.power({}, {})"),
    *(f"np.{name}({{}}, {{}})" for name in ["maximum", "fmin", "hypot", "arctan2", "logaddexp", "copysign"]),
    *("np.where({} > {}, x, z)", "np.where(x < z, {}, {})"),
]
ALONG_ROWS = [
    *(f"np.{name}({{}}, -1)" for name in ["sum", "mean", "var", "max", "prod", "cumsum", "cumprod", "sort"]),
    *("np.argmax({}, -1)", "np.any({} > 1, -1)", "np.vecdot({}, z)"),
]


def _rounded_once(function):
    return lambda x: function(x.astype(np.longdouble)).astype(x.dtype)


# SciPy's own erfc and expit are not accurate enough in their tails for `strict`.
SPECIAL = SimpleNamespace(
    erf=_rounded_once(np.vectorize(math.erf)),
    erfc=_rounded_once(np.vectorize(math.erfc)),
    expit=_rounded_once(lambda x: 1 / (1 + np.exp(-x))),
)


def formulas(rounded="{}", leaves=4):
    """Elementwise formulas of x and z, in which each intermediate is written as `rounded` says."""

    def steps(templates, *operands):
        return st.builds(lambda text, *parts: rounded.format(text.format(*parts)), templates, *operands)

    return st.recursive(
        st.sampled_from(["x", "z"]),
        lambda inner: steps(st.sampled_from(UNARY), inner) | steps(st.sampled_from(BINARY), inner, inner),
        max_leaves=leaves,
    )


def hostile(dtype, seed, shape=(100, 3)):
    """A mix of ordinary values, values of any size, special ones, and neighbours of small numbers."""
    rng, limits = np.random.default_rng(seed), ml_dtypes.finfo(dtype)
    signs = rng.choice([-1.0, 1.0], shape)
    edges = [0, np.inf, np.nan, limits.max, limits.smallest_normal, limits.smallest_subnormal]
    kinds = [
        rng.standard_normal(shape),
        rng.standard_normal(shape) * 40,
        signs * np.exp2(rng.uniform(limits.minexp - 5, limits.maxexp - 1, shape)),
        signs * rng.choice(array(edges, f64), shape),
        signs * rng.choice([0.5, 1, 2, 3], shape) * (1 + float(limits.eps) * rng.integers(-1, 2, shape)),
    ]
    return array(np.choose(rng.integers(len(kinds), size=shape), kinds), dtype)


def in_compute_type(values):
    return values if values.dtype == f64 else values.astype(f32)


def assert_honest_result_conforms(formula, dtype, strict, seed):
    x, z = hostile(dtype, seed), hostile(dtype, seed + 1)
    result = plain(formula, x=in_compute_type(x), z=in_compute_type(z), special=SPECIAL)
    assert_allowed(expect(formula, strict=strict, x=x, z=z), result)


@pytest.mark.parametrize("dtype", FLOATS)
@seeded
@given(formula=formulas(), strict=st.booleans(), seed=st.integers(0, 99))
def test_elementwise_formulas(dtype, formula, strict, seed):
    assert_honest_result_conforms(formula, dtype, strict, seed)


@pytest.mark.parametrize("reduction", ALONG_ROWS)
@settings(seeded, max_examples=50)
@given(inner=formulas(leaves=2), dtype=st.sampled_from(FLOATS), strict=st.booleans(), seed=st.integers(0, 99))
def test_reductions_of_formulas(reduction, inner, dtype, strict, seed):
    assert_honest_result_conforms(reduction.format(inner), dtype, strict, seed)


@pytest.mark.parametrize("dtype", [f16, bf16])
@seeded
@given(formula=formulas(rounded="ROUND({})"), seed=st.integers(0, 99))
@example(formula="ROUND(np.power(ROUND((x % x)), ROUND((x * 0.1))))", seed=1)  # -0 to an odd power
def test_sixteen_bit_intermediates_at_standard(dtype, formula, seed):
    x, z = hostile(dtype, seed), hostile(dtype, seed + 1)

    def to_sixteen_bits(values):
        """The precision of the dtype, with the range of float32."""
        fraction, exponent = np.frexp(values)
        return np.ldexp(fraction.astype(dtype).astype(f32), exponent)

    result = plain(formula, x=x.astype(f32), z=z.astype(f32), ROUND=to_sixteen_bits)
    assert_allowed(expect(formula.replace("ROUND", ""), x=x, z=z), result)


@pytest.mark.parametrize(
    ("formula", "x", "z"),
    [
        ("np.power(x, np.tanh(z))", -0.1, 11),
        ("np.power(np.tanh(z), x)", np.nan, 17),
        ("np.log(np.exp(x * z))", -20, 20),
        ("np.log(np.exp(x * z))", -40, 20),
        ("np.exp(x * 3) / z", -150, 0),
        ("np.arcsin(z - (z + x))", 30, 1e12),
        ("np.tanh(np.where(x / 3 * 3 >= 1, x, z))", 1, -1e25),
    ],
)
def test_what_lies_within_an_operands_error_is_allowed_for(formula, x, z):
    inputs = {"x": array([x]), "z": array([z])}
    assert_allowed(expect(formula, **inputs), plain(formula, **inputs))


def pairwise(terms):
    while terms.shape[-1] > 1:
        even = np.pad(terms, [(0, 0), (0, terms.shape[-1] % 2)])
        terms = even[:, ::2] + even[:, 1::2]
    return terms[:, 0]


ORDERS = {
    "sequential": lambda terms: np.cumsum(terms, -1)[:, -1],
    "reversed": lambda terms: np.cumsum(terms[:, ::-1], -1)[:, -1],
    "pairwise": pairwise,
}
TERMS = {
    "normal": lambda noise: noise,
    "positive": abs,
    "equal": lambda noise: np.broadcast_to(noise[:, :1], noise.shape),
    "offset": lambda noise: noise + 100,
    "sorted": np.sort,
    "any size": lambda noise: noise * np.exp(np.roll(noise, 1)),
    "one large": lambda noise: np.where(np.arange(noise.shape[1]) == 0, 100, abs(noise) * 1e-4),
    "cancelling halves": lambda noise: noise[:, :1] * np.sign(np.linspace(-1, 1, noise.shape[1])),
}


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("length", [2, 7, 300, 5000])
@pytest.mark.parametrize("terms", TERMS)
def test_sums_and_dots_in_any_order(terms, length, dtype):
    x, z = (array(TERMS[terms](normal((8, length), f64, seed)), dtype) for seed in (0, 1))
    total, dot = expect("x.sum(-1)", strict=True, x=x), expect("np.vecdot(x, z)", strict=True, x=x, z=z)
    for add_up in ORDERS.values():
        assert_allowed(total, add_up(in_compute_type(x)))
        assert_allowed(dot, add_up(in_compute_type(x) * in_compute_type(z)))


def test_an_accumulator_may_start_at_the_bias():
    x, w, b = np.full((1, 1000), 0.01, f32), np.full((1000, 1), 0.01, f32), array([1000])
    from_bias = np.cumsum(np.concatenate([b, x[0] * w[:, 0]]))[-1]
    assert_allowed(expect("x @ w + b", strict=True, x=x, w=w, b=b), from_bias)
