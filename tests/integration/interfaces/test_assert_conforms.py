"""`opconform.assert_conforms`."""

import ml_dtypes
import numpy as np
import pytest

import opconform


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64, np.int32])
def test_a_right_product_conforms_and_one_wrong_element_is_named(dtype):
    a, b = (np.random.default_rng(0).uniform(1, 4, shape).astype(dtype) for shape in [(3, 5), (5, 4)])
    product = (a.astype(float) @ b.astype(float)).astype(dtype)
    opconform.assert_conforms("matmul", product, a, b)
    product[2, 1] *= 2
    with pytest.raises(AssertionError, match=r"y\[2, 1\] = "):
        opconform.assert_conforms("matmul", product, a, b)


def test_attributes_are_used_and_have_defaults():
    x = np.float32([0.5, 1.5, 2.5])
    opconform.assert_conforms("thresholded_relu", np.float32([0, 1.5, 2.5]), x)
    opconform.assert_conforms("thresholded_relu", np.float32([0, 0, 2.5]), x, alpha=2)
    with pytest.raises(AssertionError):
        opconform.assert_conforms("thresholded_relu", np.float32([0, 1.5, 2.5]), x, alpha=2)


@pytest.mark.parametrize(
    ("actual", "phrase"),
    [
        (np.float64([1]), "dtype"),
        (np.float32(1), "shape"),
        (np.float32([np.nan]), "nan"),
        (None, "0 outputs"),
    ],
)
def test_a_result_of_the_wrong_kind_is_named(actual, phrase):
    with pytest.raises(AssertionError, match=phrase):
        opconform.assert_conforms("relu", actual, np.float32([1]))


def test_variadic_inputs_and_several_outputs():
    arrays, y = [np.float32([1]), np.float32([2, 3])], np.float32([1, 2, 3])
    opconform.assert_conforms("concat_with_sizes", (y, np.int32([1, 2])), arrays)
    with pytest.raises(AssertionError, match="sizes"):
        opconform.assert_conforms("concat_with_sizes", (y, np.int32([2, 1])), arrays)


def test_a_spec_may_be_given_by_its_path(lab):
    lab.spec("twice")
    x = np.float32([[1, 2], [3, 4]]).T
    opconform.assert_conforms("specs/twice.yaml", x + x, x)
    with pytest.raises(AssertionError):
        opconform.assert_conforms("specs/twice.yaml", x, x)


def test_a_tensor_need_only_convert_to_numpy():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return np.float32([-1, 2])

    opconform.assert_conforms("relu", np.float32([0, 2]), Tensor())
    with pytest.raises(AssertionError):
        opconform.assert_conforms("relu", Tensor(), Tensor())


X = np.ones((2, 3), np.float32)


@pytest.mark.parametrize(
    ("op", "tensors", "attributes", "phrase"),
    [
        ("sofmax", [X], {}, "'softmax'"),
        ("softmax", [X], {"axes": 0}, "'axis'"),
        ("softmax", [X], {"axis": 5}, "softmax"),
        ("matmul", [X], {}, "x2"),
        ("matmul", [X, X], {}, "matmul"),
        ("relu", [X, X], {}, "too many"),
    ],
)
def test_a_mistaken_call_is_no_verdict(op, tensors, attributes, phrase):
    with pytest.raises(opconform.UsageError, match=phrase):
        opconform.assert_conforms(op, X, *tensors, **attributes)
