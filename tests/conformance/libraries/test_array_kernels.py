import contextlib
import ctypes
import inspect
import sys
from types import SimpleNamespace

import array_api_strict
import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from opconform.backend.memory import ALIGNMENT, Guarded
from opconform.dtypes import DTYPES, GROUPS, float_limits
from opconform.errors import BackendError
from opconform_backends import cupy as cupy_backend
from opconform_backends import numpy as numpy_backend

pytestmark = pytest.mark.filterwarnings("error")

ops = numpy_backend.configure()
inf, nan = np.inf, np.nan


def logistic(x):
    return 1 / (1 + mpmath.exp(-x))


DEFINITIONS = {
    "relu": lambda x: max(x, 0),
    "thresholded_relu": lambda x: x if x > 1 else 0,
    "selu": lambda x: 1.0507009873554805 * (x if x > 0 else 1.6732632423543772 * mpmath.expm1(x)),
    "sigmoid": logistic,
    "hard_sigmoid": lambda x: min(max(x / 5 + 0.5, 0), 1),
    "swish": lambda x: x * logistic(x),
    "softsign": lambda x: x / (1 + abs(x)),
    "rsqrt": lambda x: 1 / mpmath.sqrt(x),
    "cube": lambda x: x**3,
}
UNARY = [*DEFINITIONS, "cbrt", "abs", "exp", "log", "log1p", "sqrt", "square", "reciprocal"]
BINARY = ["add", "subtract", "multiply", "divide", "pow"]

# An operator, its inputs (a tuple is the shape of a tensor, a list is variadic) and its attributes.
DIFFERENTIABLE = [
    *[(op, [shape], {}) for op in UNARY for shape in [(), (0, 2), (2, 3)]],
    *[(op, shapes, {}) for op in BINARY for shapes in [[(), ()], [(2, 1), (3,)], [(1,), (2, 0)]]],
    ("thresholded_relu", [(9,)], {"alpha": 1.5}),
    ("selu", [(9,)], {"alpha": 0.5, "scale": 3.0}),
    ("hard_sigmoid", [(9,)], {"alpha": -0.7, "beta": 0.3}),
    ("sum", [()], {}),
    ("sum", [(2, 3, 4)], {"axis": (0, -1)}),
    ("sum", [(2, 0)], {"axis": 1, "keepdims": True}),
    ("matmul", [(3,), (3,)], {}),
    ("matmul", [(3,), (2, 3, 4)], {}),
    ("matmul", [(2, 4, 3), (3,)], {}),
    ("matmul", [(2, 1, 2, 3), (4, 3, 2)], {}),
    ("matmul", [(2, 0), (0, 3)], {}),
    ("fc", [(2, 3, 2), (4, 6), (4,)], {}),
    ("fc", [(2, 3, 4), (2, 3, 2, 2), (6,)], {"axis": -1, "axis_w": -2}),
    ("fc", [(0, 3), (2, 3), (2,)], {}),
    ("concat", [[(2, 1), (2, 0), (2, 3)]], {"axis": -1}),
    ("concat", [[(2, 2), (), (3,)]], {"axis": None}),
    ("concat_with_sizes", [[(1, 2), (3, 2)]], {}),
    ("concat_with_sizes", [[(), ()]], {"axis": -1, "add_axis": True}),
    ("split", [(2, 5)], {"sizes": (2, 0, 3), "axis": -1}),
    ("split_by", [(3, 2), np.int32([1, 2])], {}),
]
OTHER_CALLS = [
    ("equal", [(2, 1), (3,)], {}),
    ("logical_not", [np.array(True)], {}),
    ("bitwise_xor", [np.uint8([1, 2]), np.uint8([[3]])], {}),
    ("sum", [np.array([True])], {}),
    ("sum", [np.uint8([1])], {}),
    ("sum", [(3,)], {"dtype": np.dtype("float32")}),
    ("swish_backward", [(2,), (2,), (2,)], {}),
    ("divide_backward", [(3, 1), (2, 3, 4), (2, 3, 4)], {}),
    ("fc_backward", [(2, 3, 4), (5, 2, 2), (2, 3, 5)], {"axis": 2}),
]
INVALID = [
    ("add", [(2,), (3,)], {}),
    ("bitwise_and", [(2,), (2,)], {}),
    ("sum", [(2,)], {"axis": 1}),
    ("sum", [(2, 2)], {"axis": (0, -2)}),
    ("matmul", [(), (2,)], {}),
    ("matmul", [(2, 3), (2, 3)], {}),
    ("matmul", [(2, 1, 1), (3, 1, 1)], {}),
    ("fc", [(2, 3), (4, 2), (4,)], {}),
    ("fc", [(2, 3), (4, 3), (1,)], {}),
    ("fc", [(2, 3), (4, 6), (4,)], {"axis": -3}),
    ("fc_backward", [(2, 3), (4, 3), (1, 2, 4)], {}),
    ("divide_backward", [(2, 3), (3,), (3,)], {}),
    ("divide_backward", [(3,), (3,), (1,)], {}),
    ("concat", [[]], {}),
    ("concat", [[(), ()]], {}),
    ("concat", [[(2, 2), (2,)]], {"axis": 1}),
    ("concat_with_sizes", [[(2,), (3,)]], {"add_axis": True}),
    ("split", [(4,)], {"sizes": (1, 2)}),
    ("split", [(4,)], {"sizes": (5, -1)}),
    ("split", [(4,)], {"sizes": (4,), "axis": 1}),
    ("split_by", [(4,), np.int32([[4]])], {}),
]


def draw(op, inputs, dtype="float64"):
    random = np.random.default_rng(0)
    lowest = 0.5 if op in {"rsqrt", "log", "log1p", "sqrt", "pow"} else -3

    def tensor(shape):
        if isinstance(shape, list):
            return [tensor(member) for member in shape]
        return random.uniform(lowest, 3, shape).astype(dtype) if isinstance(shape, tuple) else shape

    return tensor(inputs)


def flat(tensors):
    return (
        [leaf for tensor in tensors for leaf in flat(tensor)] if type(tensors) in (list, tuple) else [tensors]
    )


def ones_like(y):
    if isinstance(y, tuple):
        return tuple(map(ones_like, y))
    return None if y.dtype.kind == "i" else np.ones_like(y)


def float32(*values):
    return [np.array(value, np.float32) for value in values]


@pytest.mark.parametrize("dtype", GROUPS["float"])
@pytest.mark.parametrize("op", DEFINITIONS)
def test_formulas_match_mpmath(op, dtype):
    x = np.array([1e-4, 0.3, 1.5, 7, 30, *([] if op == "rsqrt" else [-1e-4, -0.3, -7, -30])], dtype)
    with mpmath.workdps(40):
        expected = [float(DEFINITIONS[op](mpmath.mpf(float(value)))) for value in x]
    limits = float_limits(x.dtype)
    ulps = 0.501 if x.itemsize == 2 else 3  # 16-bit results are rounded once
    actual = getattr(ops, op)(x).astype(float)
    assert_allclose(actual, expected, rtol=ulps * limits.eps, atol=limits.smallest_subnormal)


@pytest.mark.parametrize(
    ("op", "values", "slopes"),
    [
        ("relu", [0, inf, nan], [0, 1]),
        ("thresholded_relu", [0, inf, 0], [0, 1]),
        ("selu", [-1.7580993, inf, nan], [0, 1.050701]),
        ("sigmoid", [0, 1, nan], [0, 0]),
        ("hard_sigmoid", [0, 1, nan], [0, 0]),
        ("swish", [0, inf, nan], [0, 1]),
        ("softsign", [-1, 1, nan], [0, 0]),
    ],
)
def test_activations_reach_their_limits(op, values, slopes):
    x = np.float32([-inf, inf, nan])
    assert_allclose(getattr(ops, op)(x), values)
    assert_allclose(getattr(ops, f"{op}_grad")(np.ones_like(x), x)[0][:2], slopes)


@pytest.mark.parametrize(
    ("kernel", "inputs", "expected"),
    [
        ("swish_backward", [1e9, 1e9, 2], [2]),
        ("divide_backward", [1e30, 1e30, 1e30], [1, -1e30]),
        ("divide_grad", [1e-30, 1e-30, 1e-30], [1, -1]),
        ("cube_grad", [1e-30, 1e30], [3e30]),
        ("rsqrt_grad", [1e-30, 1e-30], [-5e14]),
        ("sigmoid_grad", [1, 40], [4.248354e-18]),
        ("pow_grad", [1, 0, 0], [0, 0]),
        ("pow_grad", [1, 0, 1], [1, 0]),
        ("pow_grad", [1, 0, 2], [0, 0]),
        ("pow_grad", [1, 2.0**-100, 2], [2.0**-99, 0]),
    ],
)
def test_no_needless_overflow_or_cancellation(kernel, inputs, expected):
    assert_allclose(flat(getattr(ops, kernel)(*float32(*inputs))), expected, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_own_kernels_accumulate_in_float32(dtype):
    ones = np.ones((8192, 2), dtype)
    assert_array_equal(ops.add_grad(ones, ones, ones[0])[1], [8192, 8192])
    assert_array_equal(ops.fc(ones.T, ones.T, np.zeros(2, dtype)), np.full((2, 2), 8192))


def test_the_librarys_results_are_not_mended():
    ones = np.ones(8192, DTYPES["bfloat16"])
    assert ops.sum(ones) == np.sum(ones)


def test_fc_and_its_backward_by_hand():
    x, w, b, dy = float32([[1, 2]], [[3, 4], [5, 6], [7, 8]], [10, 20, 30], [[1, 0, -1]])
    assert ops.fc(x, w, b).tolist() == [[21, 37, 53]]
    dw, db, dx = (gradient.tolist() for gradient in ops.fc_backward(x, w, dy))
    assert (dw, db, dx) == ([[1, 2], [0, 0], [-1, -2]], [1, 0, -1], [[-4, -4]])


def test_split_by_undoes_concat_with_sizes():
    y, sizes = ops.concat_with_sizes(float32([[1]], [[]], [[2, 3]]), axis=1)
    assert (y.tolist(), sizes.tolist()) == ([[1, 2, 3]], [1, 0, 2])
    assert [piece.tolist() for piece in ops.split_by(y, sizes, axis=1)] == [[[1]], [[]], [[2, 3]]]


@pytest.mark.parametrize(("op", "inputs", "attributes"), DIFFERENTIABLE)
def test_gradients_match_central_differences(op, inputs, attributes):
    tensors, step = draw(op, inputs), 1e-6
    y = getattr(ops, op)(*tensors, **attributes)
    dy = ones_like(y)
    for weights in flat(dy):
        if weights is not None:
            weights[...] = np.random.default_rng(1).normal(size=weights.shape)

    def loss(tensor, index, value):
        tensor[index] = value
        outputs = zip(flat(getattr(ops, op)(*tensors, **attributes)), flat(dy), strict=True)
        return sum((output * weights).sum() for output, weights in outputs if weights is not None)

    gradients = getattr(ops, f"{op}_grad")(dy, *tensors, **attributes)
    for tensor, gradient in zip(flat(tensors), flat(gradients), strict=True):
        if tensor.dtype.kind == "i":
            assert gradient is None
            continue
        expected = np.empty_like(tensor)
        for index, x in np.ndenumerate(tensor.copy()):
            expected[index] = (loss(tensor, index, x + step) - loss(tensor, index, x - step)) / (2 * step)
            tensor[index] = x
        assert_allclose(gradient, expected, rtol=1e-5, atol=1e-7, strict=True)


@pytest.mark.parametrize("dtype", GROUPS["float"])
@pytest.mark.parametrize(("op", "inputs", "attributes"), DIFFERENTIABLE)
def test_gradients_have_the_shape_and_dtype_of_their_inputs(op, inputs, attributes, dtype):
    tensors = draw(op, inputs, dtype)
    dy = ones_like(getattr(ops, op)(*tensors, **attributes))
    gradients = getattr(ops, f"{op}_grad")(dy, *tensors, **attributes)
    assert [isinstance(gradient, list) for gradient in gradients] == [isinstance(x, list) for x in tensors]
    for tensor, gradient in zip(flat(tensors), flat(gradients), strict=True):
        assert gradient is None or (gradient.shape, gradient.dtype) == (tensor.shape, tensor.dtype)


@pytest.mark.parametrize("dtype", GROUPS["float"])
@pytest.mark.parametrize(("op", "inputs", "attributes"), DIFFERENTIABLE + OTHER_CALLS)
def test_inference_matches_the_outputs(op, inputs, attributes, dtype):
    tensors = draw(op, inputs, dtype)
    y = getattr(ops, op)(*tensors, **attributes)
    real = tuple((output.shape, output.dtype) for output in flat(y))
    assert getattr(ops, f"{op}_infer")(*tensors, **attributes) == (real if isinstance(y, tuple) else real[0])


@pytest.mark.parametrize("suffix", ["", "_infer"])
@pytest.mark.parametrize(("op", "inputs", "attributes"), INVALID)
def test_invalid_input_is_refused(op, inputs, attributes, suffix):
    with pytest.raises((ValueError, TypeError), match=r"shape|axis|type|dimension|row|join|array"):
        getattr(ops, op + suffix)(*draw(op, inputs), **attributes)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
@pytest.mark.parametrize("shape", [(), (3, 4)])
@pytest.mark.parametrize(
    ("op", "count"),
    [
        *[(op, 1) for op in [*UNARY, "round", "real", "imag"]],
        *[(op, 2) for op in BINARY],
        ("clip", 3),
        ("swish_backward", 3),
    ],
)
def test_out_may_be_any_input(op, count, shape, dtype):
    kernel = getattr(ops, op)
    assert "out" in inspect.signature(kernel).parameters
    for position in range(count):
        tensors = [tensor.T for tensor in draw(op, [shape] * count, dtype)]
        expected = kernel(*tensors).copy()
        assert kernel(*tensors, out=tensors[position]) is tensors[position]
        assert_array_equal(tensors[position], expected, strict=True)


def test_signatures_are_the_standards():
    def defaults(function):
        parameters = inspect.signature(function).parameters.values()
        return {p.name: p.default for p in parameters if p.name not in {"out", "device"}}

    shared = [name for name in vars(ops) if callable(getattr(array_api_strict, name, None))]
    assert len(shared) == 67 + 13 + 12 + 18 + 4  # elementwise, reduction, search, shape, and products
    for name in shared:
        assert defaults(getattr(ops, name)) == defaults(getattr(array_api_strict, name)), name


@pytest.mark.parametrize(
    ("op", "attributes", "expected"),
    [
        ("argsort", {"descending": True}, [0, 2, 3, 1]),
        ("sort", {"descending": True}, [3, 3, 2, 0]),
        ("var", {"correction": 1}, 2),
        ("diff", {"n": 2}, [6, -4]),
        ("count_nonzero", {"keepdims": True}, [3]),
        ("clip", {"max": 2.5}, [2.5, 0, 2.5, 2]),
        ("reshape", {"shape": (2, 2)}, [[3, 0], [3, 2]]),
        ("tile", {"repetitions": (2, 1)}, [[3, 0, 3, 2]] * 2),
    ],
)
def test_keywords_are_translated(op, attributes, expected):
    assert getattr(ops, op)(np.float32([3, 0, 3, 2]), **attributes).tolist() == expected


class HostPointer:
    """CuPy's MemoryPointer, over host memory."""

    def __init__(self, buffer, offset):
        self.buffer, self.offset = buffer, offset

    def __add__(self, offset):
        return HostPointer(self.buffer, self.offset + offset)

    def copy_from_host(self, address, size):
        self.buffer[self.offset :][:size] = list(ctypes.string_at(address, size))


def fake_cupy(count_devices=lambda: 1):
    """As much of CuPy as starting it and moving a tensor need."""

    class Device(contextlib.nullcontext):
        def use(self):
            pass

    return SimpleNamespace(
        cuda=SimpleNamespace(
            runtime=SimpleNamespace(getDeviceCount=count_devices),
            Device=Device,
            alloc=lambda size: HostPointer(np.zeros(size, np.uint8), 0),
        ),
        arange=lambda stop: SimpleNamespace(get=list),
        ndarray=lambda shape, dtype, at, strides: np.ndarray(shape, dtype, at.buffer, at.offset, strides),
    )


def no_driver():
    raise RuntimeError("cudaErrorInsufficientDriver:\nCUDA driver version is insufficient")


@pytest.mark.parametrize(
    ("cupy", "device", "message"),
    [
        (None, 0, r"needs CuPy, which is not installed: pip install cupy-cuda13x"),
        (fake_cupy(no_driver), 0, "needs an NVIDIA GPU and driver .*InsufficientDriver"),
        (fake_cupy(), "1", "device=1: CUDA finds 1 GPU"),
        (fake_cupy(), "first", "a GPU's number"),
    ],
)
def test_cupy_says_in_one_line_what_is_missing(monkeypatch, cupy, device, message):
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    with pytest.raises(BackendError, match=message) as caught:
        cupy_backend.configure(device=device)
    assert "\n" not in str(caught.value)


@pytest.fixture
def to_device(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", fake_cupy())
    return cupy_backend.configure().to_device


MATRIX = np.arange(12).reshape(3, 4).astype(DTYPES["bfloat16"])


@pytest.mark.parametrize(
    "array", [MATRIX, MATRIX.T, MATRIX[::-1, 1::2], np.broadcast_to(MATRIX[1], (2, 4)), MATRIX[1, 1, ...]]
)
def test_to_device_keeps_the_layout(to_device, array):
    moved = to_device(array)
    assert (moved.strides, moved.dtype, moved.tolist()) == (array.strides, array.dtype, array.tolist())


def test_to_device_takes_the_guard_zones_along(to_device):
    guarded = Guarded.holding(MATRIX, strides=(-10, 2), offset=1)
    moved = to_device(guarded.array)
    assert moved.tolist() == MATRIX.tolist()
    assert moved.base.tobytes().endswith(guarded.buffer.tobytes())
    assert (moved.ctypes.data - moved.base.ctypes.data) % ALIGNMENT == guarded.array.ctypes.data % ALIGNMENT
