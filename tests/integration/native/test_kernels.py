"""Spot checks of the cpp backend that do not rest on the oracle."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from opconform.errors import BackendError
from opconform_backends.cpp import configure

INF, NAN = np.inf, np.nan


@pytest.fixture(scope="module", params=["scalar", "simd"])
def cpp(request):
    return configure(engine=request.param)


def tensor(*shape):
    """Reversed, stepped and column-major, with values from 0.25 to 2."""
    values = np.random.default_rng(shape).uniform(0.25, 2, (*shape[::-1], 2))
    return values[(slice(None, None, -1),) * len(shape) + (0, ...)].T


def flat(nested):
    return [leaf for item in nested for leaf in flat(item)] if isinstance(nested, list | tuple) else [nested]


def described(nested):
    if isinstance(nested, list | tuple):
        return type(nested)(map(described, nested))
    return None if nested is None else (nested.shape, nested.dtype)


def fc_backward(x, w, dy):
    return dy.T @ x, dy.sum(0), dy @ w


X = tensor(3, 7) - 1.125
POSITIVE = tensor(3, 7)
PAIR = tensor(2, 1, 9), tensor(3, 1)
PARTS = [tensor(2, 3), tensor(2, 0), tensor(2, 1)]
MATMUL_SHAPES = [
    ((5,), (5,)),
    ((5,), (2, 5, 3)),
    ((2, 3, 5), (5,)),
    ((2, 1, 3, 5), (4, 5, 2)),
    ((2, 0), (0, 3)),
]

# The operator, its tensors, its attributes, and what it should give for those tensors.
CASES = [
    ("relu", [X], {}, lambda x: np.maximum(x, 0)),
    ("thresholded_relu", [POSITIVE], {}, lambda x: x * (x > 1)),
    ("selu", [X], {"alpha": 2, "scale": 3.0}, lambda x: 3 * np.where(x > 0, x, 2 * np.expm1(x))),
    ("sigmoid", [X], {}, expit),
    ("hard_sigmoid", [X], {"alpha": -2.0}, lambda x: np.clip(0.5 - 2 * x, 0, 1)),
    ("swish", [X], {}, lambda x: x * expit(x)),
    ("softsign", [X], {}, lambda x: x / (1 + abs(x))),
    ("rsqrt", [POSITIVE], {}, lambda x: x**-0.5),
    ("cube", [X], {}, lambda x: x**3),
    *[(op, [X], {}, getattr(np, op)) for op in ("abs", "exp", "log1p", "square", "reciprocal", "cbrt")],
    *[(op, [POSITIVE], {}, getattr(np, op)) for op in ("log", "sqrt")],
    *[(op, PAIR, {}, getattr(np, op)) for op in ("add", "subtract", "multiply", "divide", "pow")],
    ("add", [tensor(), tensor(0, 2)], {}, np.add),
    *[("matmul", [tensor(*a), tensor(*b)], {}, np.matmul) for a, b in MATMUL_SHAPES],
    ("sum", [X], {}, np.sum),
    ("sum", [X], {"axis": ()}, lambda x: x),
    ("sum", [tensor(2, 3, 5)], {"axis": (-1, 0), "keepdims": True}, lambda x: x.sum((0, 2), keepdims=True)),
    ("sum", [tensor(0, 3)], {"axis": 0}, lambda x: x.sum(0)),
    (
        "fc",
        [tensor(2, 3, 6), tensor(4, 2, 3), tensor(4)],
        {"axis": -1},
        lambda x, w, b: x @ w.reshape(4, 6).T + b,
    ),
    ("concat", [PARTS], {"axis": -1}, np.hstack),
    ("concat", [[*PARTS, tensor()]], {"axis": None}, lambda parts: np.concat(parts, axis=None)),
    ("concat_with_sizes", [PARTS], {"axis": 1}, lambda parts: (np.hstack(parts), np.int32([3, 0, 1]))),
    (
        "concat_with_sizes",
        [[X, POSITIVE]],
        {"axis": 2, "add_axis": True},
        lambda parts: (np.dstack(parts), np.int32([1, 1])),
    ),
    ("split", [X], {"sizes": (3,)}, lambda x: (x,)),
    ("split_by", [X, np.int32([2, 0, 5])], {"axis": -1}, lambda x, _: (x[:, :2], x[:, :0], x[:, 2:])),
    ("swish_backward", [X, POSITIVE, -X], {}, lambda x, y, dy: dy * (y + (1 - y) * expit(x))),
    ("divide_backward", [tensor(7), X, POSITIVE], {}, lambda b, c, dc: (dc / b, (-dc * c / b).sum(0))),
    ("fc_backward", [X, tensor(2, 7), tensor(3, 2)], {}, fc_backward),
    *[
        (op, [np.int8([-128, 127, -3]), np.int8([[0], [3], [127]])], {}, getattr(np, op))
        for op in ("add", "subtract", "multiply", "pow", "equal", "bitwise_and", "bitwise_or", "bitwise_xor")
    ],
    *[(op, [np.int64([-(2**63), -(2**53) - 1])], {}, getattr(np, op)) for op in ("abs", "square", "sum")],
    ("matmul", [np.uint16([[65535, 65535]]), np.uint16([65535, 2])], {}, np.matmul),
    ("sum", [np.uint8([255, 255])], {}, np.sum),
    ("sum", [np.int16([-32768, -1])], {"dtype": np.dtype("float32")}, lambda x: np.float32(-32769)),
    ("logical_not", [np.array([True, False])], {}, np.logical_not),
    ("bitwise_xor", [np.array([True, False]), np.array(True)], {}, np.bitwise_xor),
]
GRADIENT_CASES = [case for case in CASES if flat(case[1])[0].dtype == float and "backward" not in case[0]]


@pytest.mark.parametrize(("op", "tensors", "attributes", "formula"), CASES, ids=[case[0] for case in CASES])
def test_values_and_inference(cpp, op, tensors, attributes, formula):
    result = getattr(cpp, op)(*tensors, **attributes)
    expected = formula(*tensors)
    assert described(result) == described(expected) == getattr(cpp, f"{op}_infer")(*tensors, **attributes)
    for actual, wanted in zip(flat(result), flat(expected), strict=True):
        if actual.dtype == float:
            assert_allclose(actual, wanted, rtol=1e-13)
        else:
            assert_array_equal(actual, wanted)


@pytest.mark.parametrize(
    ("op", "tensors", "attributes", "formula"), GRADIENT_CASES, ids=[case[0] for case in GRADIENT_CASES]
)
def test_gradients_match_central_differences(cpp, op, tensors, attributes, formula):
    outputs = formula(*tensors)
    weights = [tensor(*y.shape) if y.dtype == float else None for y in flat(outputs)]
    dy = tuple(weights) if isinstance(outputs, tuple) else weights[0]
    gradients = getattr(cpp, f"{op}_grad")(dy, *tensors, **attributes)
    assert getattr(cpp, f"{op}_grad_infer")(dy, *tensors, **attributes) == described(gradients)

    def loss(x, index, step):
        original = x[index]
        x[index] += step
        total = sum(
            (w * y).sum() for w, y in zip(weights, flat(formula(*tensors)), strict=True) if w is not None
        )
        x[index] = original
        return total

    for x, gradient in zip(flat(tensors), flat(gradients), strict=True):
        if x.dtype != float:
            assert gradient is None
            continue
        slopes = [(loss(x, index, 1e-6) - loss(x, index, -1e-6)) / 2e-6 for index in np.ndindex(x.shape)]
        assert_allclose(gradient, np.reshape(slopes, x.shape), rtol=1e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize(
    ("op", "x", "expected"),
    [
        ("relu", [NAN, -INF, INF, 1e-45, NAN], [NAN, 0, INF, 1e-45, NAN]),
        ("thresholded_relu", [NAN, 1, INF], [0, 0, INF]),
        ("hard_sigmoid", [NAN, -INF, INF], [NAN, 0, 1]),
        ("sigmoid", [-INF, -100, 100, NAN], [0, 3.8e-44, 1, NAN]),
        ("selu", [-1e-30], [-1.7580993408473766e-30]),
        ("rsqrt", [-0.0, INF, -1], [-INF, 0, NAN]),
        ("sum", [1] * 65537, 65537),
    ],
)
def test_special_values(cpp, op, x, expected):
    assert_array_equal(getattr(cpp, op)(np.float32(x)), np.float32(expected), strict=True)


def test_in_place_on_the_second_input(cpp):
    a, b = tensor(9), tensor(2, 9)
    expected = a - b
    assert cpp.subtract(a, b, out=b) is b
    assert_array_equal(b, expected)


def test_the_gradient_of_a_widened_sum_has_the_input_dtype(cpp):
    (dx,) = cpp.sum_grad(np.array(0.1), np.float32([1, 2]), dtype=np.dtype("float64"))
    assert_array_equal(dx, np.float32([0.1, 0.1]), strict=True)


@pytest.mark.parametrize(
    ("op", "tensors", "attributes", "message"),
    [
        ("add", [X, tensor(2)], {}, r"\(3, 7\) and \(2,\) do not broadcast"),
        ("add", [X], {}, "expected 2 inputs"),
        ("matmul", [X, tensor(1, 2)], {}, "do not contract"),
        ("matmul", [tensor(2, 1, 1), tensor(3, 1, 1)], {}, "do not broadcast"),
        ("matmul", [tensor(), X], {}, "rank 0"),
        ("fc", [X, X, tensor(2)], {}, "b has shape"),
        ("fc_backward", [X, X, X], {}, "dy has shape"),
        ("divide_backward", [X, tensor(7), tensor(7)], {}, "c has shape"),
        ("sum", [X], {"axis": -3}, "out of range"),
        ("sum", [X], {"axis": (0, -2)}, "repeated"),
        ("sum", [X], {"axis": 0.5}, "axis must be"),
        ("concat", [[]], {}, "nothing to concatenate"),
        ("concat", [PARTS], {}, "do not join"),
        ("concat", [[X, tensor(7)]], {}, "ranks differ"),
        ("concat_with_sizes", [PARTS], {"axis": 1, "add_axis": True}, "do not join"),
        ("split", [X], {"sizes": (1, 1)}, "do not split 3"),
        ("split_by", [X, np.int32([4, -1])], {}, "do not split 3"),
    ],
)
@pytest.mark.parametrize("suffix", ["", "_infer"])
def test_invalid_input_is_refused(cpp, op, suffix, tensors, attributes, message):
    with pytest.raises(ValueError, match=message):
        getattr(cpp, op + suffix)(*tensors, **attributes)


def test_other_dtypes_are_declined(cpp):
    with pytest.raises(NotImplementedError, match="no kernel for float16"):
        cpp.relu(np.float16([1]))
    with pytest.raises(NotImplementedError, match="mixes float64 with float32"):
        cpp.add(X, np.float32([1]))


def test_the_engines_run_different_code_side_by_side():
    x = np.float32([2**24] * 4 + [1] * 64)  # only the scalar engine adds in a wider type
    simd, scalar = configure(engine="simd"), configure()
    assert (simd.sum(x), scalar.sum(x)) == (2**26, 2**26 + 64)


def test_an_unknown_engine():
    with pytest.raises(BackendError, match="unknown engine 'gpu'; choose from scalar, simd"):
        configure(engine="gpu")
