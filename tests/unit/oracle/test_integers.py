"""Integer results are exact to the last bit, or else open."""

import operator

import numpy as np
import pytest

from oracle_support import array, assert_allowed, compare, conforms, expect, f32, is_open, plain

INTEGERS = [np.int8, np.uint8, np.int32, np.uint32, np.int64, np.uint64]
OPERATIONS = {
    "a + b": operator.add,
    "a - b": operator.sub,
    "a * b": operator.mul,
    "a // b": operator.floordiv,
    "a % b": operator.mod,
    "-a": lambda a, b: -a,
    "abs(a)": lambda a, b: abs(a),
    "a ** 3": lambda a, b: a**3,
    "np.maximum(a, b)": max,
    "np.stack([a, b]).sum(0, a.dtype)": operator.add,
    "np.stack([a, b]).prod(0, a.dtype)": operator.mul,
    "np.vecdot(a[:, None], b[:, None])": operator.mul,
}


def edges(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    root = int(high**0.5)
    return [
        n
        for n in (low, low + 1, -root, -3, -1, 0, 1, 2, root, root + 2, high // 2, high - 1, high)
        if n >= low
    ]


def exact(operation, a, b, dtype):
    """None where there is no result, or the dtype cannot hold it."""
    try:
        result = operation(a, b)
    except ZeroDivisionError:
        return None
    return result if np.iinfo(dtype).min <= result <= np.iinfo(dtype).max else None


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("formula", OPERATIONS)
def test_a_result_is_pythons_if_it_fits_and_open_if_not(formula, dtype):
    pairs = [(a, b) for a in edges(dtype) for b in edges(dtype)]
    a, b = np.array(pairs, dtype).T
    expected = expect(formula, a=a, b=b)
    found = [None if free else n for n, free in zip(expected.value.tolist(), is_open(expected), strict=True)]
    assert expected.dtype == dtype
    assert dict(zip(pairs, found, strict=True)) == {p: exact(OPERATIONS[formula], *p, dtype) for p in pairs}


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
@pytest.mark.parametrize(
    "formula",
    [
        "x + 1",
        "x.sum()",
        "x.max()",
        "np.sort(x)",
        "np.where(x > 2**61, x, 0)",
        "np.clip(x, 0, 2**61 + 1)",
        "x // 3",
    ],
)
def test_the_last_bit_of_64_counts(formula, dtype):
    x = np.array([2**61 + 3, 2**61], dtype)
    expected, result = expect(formula, x=x), plain(formula, x=x)
    assert conforms(expected, result)
    assert np.all(compare(expected, result ^ dtype(1)).wrong)


@pytest.mark.parametrize(
    ("formula", "x"),
    [
        ("1 << x", [32, 3]),
        ("x >> x", [-1, 3]),
        ("2 ** x", [-1, 3]),
        ("(x + x) // 2", [2**30, 3]),
        ("x.astype(np.int8)", [128, -128]),
        ("x.astype(np.uint32)", [-1, 0]),
    ],
)
def test_what_no_standard_defines_is_open(formula, x):
    assert is_open(expect(formula, x=array(x, np.int32))) == [True, False]


@pytest.mark.parametrize("dtype", INTEGERS)
def test_a_cast_of_a_float_that_does_not_fit_is_open(dtype):
    limits = np.iinfo(dtype)
    x = array([np.nan, np.inf, limits.max + 1.0, 2.0 * limits.min - 1, float(limits.min), 2.9])
    expected = expect(f"x.astype(np.{limits.dtype.name})", x=x)
    assert is_open(expected) == [True] * 4 + [False] * 2
    assert expected.value[4:].tolist() == [limits.min, 2]


def test_float_maths_inside_an_integer_operator_is_float32_and_may_round_a_near_tie_either_way():
    x = array([5, 15, 16], np.int32)
    expected = expect("np.rint(x * 0.1).astype(np.int8)", x=x)
    assert_allowed(expected, [0, 1, 2])
    assert_allowed(expected, [1, 2, 2])
    assert compare(expected, [3, 0, 1]).wrong.all()


def test_a_large_integer_may_be_rounded_on_its_way_through_float32():
    x = array([2**24 + 1, 2**30 + 63], np.int32)
    assert_allowed(expect("(x * 0.5).astype(np.int32)", x=x), x.astype(f32) * f32(0.5))


def test_a_boolean_is_a_byte_of_0_or_1():
    expected = expect("x > 0", x=array([1, 1]))
    assert expected.compare(np.array([1, 255], np.uint8).view(bool)).wrong.tolist() == [False, True]
