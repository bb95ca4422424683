"""A default run reaches the values that show faults, with no help from the spec."""

from itertools import product

import numpy as np
import pytest

UNARY = "dtypes: [float]\ninputs: {x: {}}\nreference: -x"
BINARY = "dtypes: [float, int]\ninputs: {a: {}, b: {}}\nreference: np.maximum(a, b)"
TOTAL = "dtypes: [float]\ninputs: {x: {shape: [n]}}\nreference: np.sum(x)"
REDUCTION = """
dtypes: [float]
inputs: {x: {}}
attributes: {axis: {axis_of: x}}
reference: np.max(x, axis, initial=-inf)
"""
LOOKUP = """
dtypes: [float]
inputs:
  table: {shape: [n]}
  indices: {shape: [k], dtype: int64, range: [0, n - 1]}
require: [n >= 1]
reference: table[indices]
"""
LIMITS = np.finfo(np.float32)
SPECIALS = np.float32([np.nan, np.inf, -np.inf, 0.0, -0.0, LIMITS.smallest_subnormal, LIMITS.max, LIMITS.min])


@pytest.fixture(scope="module")
def calls(record):
    return record({"unary": UNARY, "binary": BINARY, "total": TOTAL, "lookup": LOOKUP})


def firsts(calls):
    return [call.tensors[0].ravel() for call in calls]


def bits(array):
    return np.where(np.isnan(array), np.float32(np.nan), array).view(np.uint32)


def pairs_in(calls, key, wanted):
    found = set()
    for call in calls:
        a, b = (key(x).ravel() for x in np.broadcast_arrays(*call.tensors))
        kept = np.isin(a, wanted) & np.isin(b, wanted)
        found |= set(zip(a[kept].tolist(), b[kept].tolist(), strict=True))
    return found


@pytest.mark.parametrize(("least", "most"), [(1, 1), (2, 16), (256, np.inf)], ids=["alone", "short", "long"])
def test_each_special_value_comes_in_tensors_of_any_length(calls, least, most):
    seen = np.concatenate([x for x in firsts(calls["unary"]) if least <= x.size <= most])
    assert SPECIALS[~np.isin(bits(SPECIALS), bits(seen))].tolist() == []


def test_two_inputs_get_all_pairs_of_special_values(calls):
    wanted = bits(SPECIALS).tolist()
    assert set(product(wanted, repeat=2)) - pairs_in(calls["binary"], bits, wanted) == set()


@pytest.mark.parametrize("place", [0, -1], ids=["first", "last"])
@pytest.mark.parametrize(("least", "most"), [(3, 32), (256, np.inf)], ids=["short", "long"])
def test_a_lone_nan_comes_at_each_end_of_ordinary_data(calls, place, least, most):
    tensors = [x for x in firsts(calls["total"]) if least <= x.size <= most]
    assert any(np.isnan(x[place]) and np.isfinite(x).sum() == x.size - 1 for x in tensors)


def test_each_special_value_comes_at_each_end_of_a_slice_of_values_near_zero_and_far_from_it(record):
    reached = set()
    for call in record({"reduction": REDUCTION})["reduction"]:
        [x], axis = call.tensors, call.attributes["axis"]
        if x.ndim > 1 and min(x.shape) > 1 and x.size < 100:
            for row, end in product(np.moveaxis(x, axis, -1).reshape(-1, x.shape[axis]), (0, -1)):
                others = np.delete(row, end)
                if not np.isfinite(row[end]) and np.isfinite(others).all():
                    reached.add((str(row[end]), end, round(float(others[0]) / 1000)))
    assert set(product(["nan", "inf", "-inf"], [0, -1], [-1, 0, 1])) <= reached


# Each is asked of a finite vector, in float64.
PATTERNS = {
    "squares overflow": lambda x: x.size > 1 and np.median(abs(x)) > 2e19 and abs(x).sum() < LIMITS.max,
    "squares underflow": lambda x: x.size > 1 and LIMITS.smallest_normal < abs(x).max() < 1e-20,
    "exponentials overflow": lambda x: x.size > 1 and 89 < x.max() < 1e5,
    "near zero": lambda x: x.size > 1 and 1e-12 < np.median(abs(x)) < 1e-4,
    "common offset": lambda x: x.size > 8 and 0 < x.std() < abs(x.mean()) / 300,
    "long and of one sign": lambda x: x.size > 4096 and x.min() > 0,
    "short with full mantissas": lambda x: (
        2 <= x.size <= 16 and (x.astype(np.float32).view(np.uint32) % 256).all()
    ),
    "long and whole": lambda x: x.size > 256 and (x == x.round()).all() and 0 < abs(x).max() < 100,
    "tied maxima": lambda x: x.size > 2 and 1 < (x == x.max()).sum() < x.size,
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_pattern_of_values_is_reached(calls, pattern):
    assert any(PATTERNS[pattern](x.astype(float)) for x in firsts(calls["total"]) if np.isfinite(x).all())


def test_indices_repeat_and_reach_both_ends(calls):
    lookups = [call.tensors for call in calls["lookup"] if min(map(len, call.tensors)) > 4]
    assert any(len(set(indices)) < len(indices) for _, indices in lookups)
    assert any(0 in indices and len(table) - 1 in indices for table, indices in lookups)


def test_a_wide_range_far_from_zero_is_filled(record):
    calls = record({"far": UNARY.replace("{}", "{range: [1e20, 1e30]}")})["far"]
    assert np.median([len(np.unique(x)) for x in firsts(calls) if x.size > 100]) > 10


def test_integers_reach_their_edges(record):
    calls = record({"binary": BINARY}, dtype="int64")["binary"]
    edges = [-(2**63), -1, 0, 1, 2**63 - 1]
    assert set(product(edges, repeat=2)) - pairs_in(calls, np.asarray, edges) == set()
    values = np.concatenate(firsts(calls))
    assert ((values > 2**53) & (values < 2**62) & (values % 2 == 1)).any()
