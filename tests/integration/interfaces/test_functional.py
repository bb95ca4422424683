"""`opconform.functional`: a backend's operators as plain functions."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import opconform


@pytest.fixture(scope="module")
def ops():
    return opconform.functional("numpy")


def test_one_output_comes_bare(ops):
    assert_array_equal(ops.relu(np.float32([-1, 2])), np.float32([0, 2]), strict=True)


@pytest.mark.parametrize("sizes", [(3,), (1, 0, 2)])
def test_variadic_outputs_come_as_a_tuple(ops, sizes):
    pieces = ops.split(np.arange(3.0), sizes=sizes)
    assert isinstance(pieces, tuple)
    assert tuple(map(len, pieces)) == sizes


def test_named_outputs_unpack_and_are_found_by_place_key_and_attribute(ops):
    y, sizes = result = ops.concat_with_sizes([np.ones((1, 1)), np.zeros((1, 2))], axis=1)
    assert_array_equal(y, [[1, 0, 0]])
    assert_array_equal(sizes, np.int32([1, 2]), strict=True)
    assert result[0] is result["y"] is result.y is y
    assert result[1] is result["sizes"] is result.sizes is sizes


@pytest.mark.parametrize("name", ["index", "count", "_hidden"])
def test_an_output_may_have_any_name(lab, name):
    spec = lab.spec("pair", f"dtypes: [float]\ninputs: [x]\noutputs: [y, {name}]\nreference: x, -x")
    result = opconform.functional(lab.kernels("def pair(x): return x, -x"), spec).pair(np.ones(1))
    assert result[name] is result[1]


def test_an_unknown_operator_gets_the_nearest_name(ops):
    with pytest.raises(AttributeError, match="'relu'"):
        ops.rellu(np.ones(1))


def test_only_what_the_backend_has_is_offered(lab):
    ops = opconform.functional(lab.kernels("def relu(x): return x"))
    assert dir(ops) == ["relu"]
    assert not hasattr(ops, "exp")


@pytest.mark.parametrize("error", [ZeroDivisionError, NotImplementedError])
def test_the_exception_of_a_kernel_comes_through(lab, error):
    ops = opconform.functional(lab.kernels(f"def relu(x): raise {error.__name__}('mine')"))
    with pytest.raises(error, match="mine"):
        ops.relu(np.ones(1))
