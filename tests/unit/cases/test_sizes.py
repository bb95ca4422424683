"""A default run reaches the sizes at which kernels change their path."""

from itertools import pairwise

import numpy as np
import pytest

SPECS = {
    "unary": "dtypes: [float]\ninputs: {x: {}}\nreference: -x",
    "binary": "dtypes: [float]\ninputs: {a: {}, b: {}}\nreference: a + b",
    "product": "dtypes: [float]\ninputs: {a: {shape: [m, k]}, b: {shape: [k, n]}}\nreference: a @ b",
    "largest": "dtypes: [float]\ninputs: {x: {shape: [n]}}\nrequire: [n >= 1]\nreference: np.max(x)",
}
AROUND_POWERS = {2**power + step for power in range(1, 13) for step in (-1, 0, 1)}
PRODUCT_SIZES = {"m": (0, 0), "k": (0, 1), "n": (1, 1)}


@pytest.fixture(scope="module")
def calls(record):
    return record(SPECS)


def shapes(calls):
    return [[tensor.shape for tensor in call.tensors] for call in calls]


def test_any_shape_gets_the_lengths_around_each_power_of_two(calls):
    lengths = {size for (shape,) in shapes(calls["unary"]) for size in shape}
    assert AROUND_POWERS - lengths == set()
    assert max(lengths) > 65536


@pytest.mark.parametrize("name", PRODUCT_SIZES)
def test_each_named_size_gets_them_in_turn(calls, name):
    tensor, axis = PRODUCT_SIZES[name]
    lengths = {pair[tensor][axis] for pair in shapes(calls["product"]) if 0 not in pair[0] + pair[1]}
    assert AROUND_POWERS - lengths == set()
    assert max(lengths) > 65536


def test_ranks_start_at_zero(calls):
    assert {len(shape) for (shape,) in shapes(calls["unary"])} >= {0, 1, 2, 3, 4}


def test_each_axis_is_empty_in_turn(calls):
    empty = {(m == 0, k == 0, n == 0) for (m, k), (_, n) in shapes(calls["product"])}
    assert empty >= {(True, False, False), (False, True, False), (False, False, True)}


def test_inputs_broadcast_in_each_direction_and_in_both_at_once(calls):
    pairs = shapes(calls["binary"])
    spread = {(a != np.broadcast_shapes(a, b), b != np.broadcast_shapes(a, b)) for a, b in pairs}
    assert len(spread) == 4
    assert {np.sign(len(a) - len(b)) for a, b in pairs} == {-1, 0, 1}


def test_the_deciding_element_comes_at_the_far_end_of_a_long_tensor(calls):
    long = [x for call in calls["largest"] for x in call.tensors if x.size > 65536 and np.isfinite(x).all()]
    assert any(x.argmax() >= 65536 for x in long)


def test_the_same_shapes_come_again_with_other_values(calls):
    tensors = [call.tensors[0] for call in calls["unary"]]
    assert any(a.shape == b.shape and a.size > 8 and a.tobytes() != b.tobytes() for a, b in pairwise(tensors))
