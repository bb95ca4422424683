"""A default run leaves each attribute out, takes it to its ends, and finds the reference's branches."""

from itertools import combinations, product

import numpy as np
import pytest

SPEC = """
dtypes: [float]
inputs: {x: {}}
attributes:
  alpha: {default: 1.0, range: [0.0, 5.0]}
  count: {default: 3, range: [1, 100]}
  mode: {default: plain, choices: [plain, fancy]}
reference: np.where(x > alpha, x, 0)
"""
SHAPED = """
dtypes: [float]
inputs: {x: {}}
attributes:
  axis: {default: -1, axis_of: x}
  stride: {default: [1, 1], range: [1, 3], length: 2}
reference: np.where(2 * x - 1 > 0.4375, x, 0)
"""
LEFT_OUT = None
LANDMARKS = {"alpha": [LEFT_OUT, 0.0, 5.0], "count": [LEFT_OUT, 1, 100], "mode": [LEFT_OUT, "plain", "fancy"]}


@pytest.fixture(scope="module")
def calls(record):
    return record({"plain": SPEC, "shaped": SHAPED})


@pytest.mark.parametrize(("first", "second"), list(combinations(LANDMARKS, 2)))
def test_attributes_are_left_out_and_at_their_ends_in_all_pairs(calls, first, second):
    seen = {(call.attributes[first], call.attributes[second]) for call in calls["plain"]}
    assert set(product(LANDMARKS[first], LANDMARKS[second])) - seen == set()


def test_a_range_is_drawn_between_its_ends_too(calls):
    assert len({call.attributes["alpha"] for call in calls["plain"]}) > 10


def test_every_axis_is_named_from_both_ends(calls):
    axes = {call.attributes["axis"] for call in calls["shaped"] if call.tensors[0].ndim == 3}
    assert axes == {LEFT_OUT, -3, -2, -1, 0, 1, 2}


def test_the_items_of_a_tuple_differ_both_ways(calls):
    strides = [call.attributes["stride"] or (1, 1) for call in calls["shaped"]]
    assert {np.sign(height - width) for height, width in strides} == {-1, 0, 1}


@pytest.mark.parametrize("direction", [-1, 0, 1], ids=["below", "on", "above"])
def test_x_comes_on_and_next_to_a_drawn_threshold(calls, direction):
    def is_hit(call):
        alpha = np.float32(call.attributes["alpha"])
        return np.nextafter(alpha, alpha + direction) in call.tensors[0]

    assert any(is_hit(call) for call in calls["plain"] if (call.attributes["alpha"] or 0) % 0.5)


def test_a_branch_behind_arithmetic_is_found(calls):
    assert any(0.71875 in call.tensors[0] for call in calls["shaped"])
