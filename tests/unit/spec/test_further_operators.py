"""The usual mistakes in quantisation, losses and special functions are refused, and right answers are not."""

import ml_dtypes
import numpy as np
import pytest

import opconform

f32, i8, u8, e4m3 = np.float32, np.int8, np.uint8, ml_dtypes.float8_e4m3fn
BCE = "binary_cross_entropy_with_logits"

# The operator, its inputs, a right answer and a wrong one.
MISTAKES = {
    "a tie away from zero": ("quantize_linear", [f32([5]), f32(2), i8(0)], i8([2]), i8([3])),
    "the zero point before the rounding": ("quantize_linear", [f32([5]), f32(2), i8(1)], i8([3]), i8([4])),
    "wrapping": ("quantize_linear", [f32([300]), f32(1), u8(0)], u8([255]), u8([44])),
    "a float8 tie away from zero": ("quantize_linear", [f32([34]), f32(2), e4m3(0)], e4m3(16), e4m3(18)),
    "no float8 saturation": ("quantize_linear", [f32([1e3]), f32(1), e4m3(0)], e4m3(448), e4m3(np.nan)),
    "a difference in 8 bits": ("dequantize_linear", [i8([-128]), f32(1), i8(1)], f32([-129]), f32([127])),
    "pairs summed in 16 bits": (
        "matmul_integer",
        [u8([[255, 255]]), i8([[127], [127]]), None, None],
        np.int32([[64770]]),
        np.int32([[32767]]),
    ),
    "a requantisation that truncates": (
        "qlinear_matmul",
        [u8([[7]]), f32(1), u8(0), i8([[1]]), f32(1), i8(0), f32(4), u8(3)],
        u8([[5]]),
        u8([[4]]),
    ),
    "a loss that cancels": (BCE, [f32([-20]), f32([0]), None, None], f32(2.0611537e-9), f32(0)),
    "a lerp that misses its end": ("lerp", [f32([1e8]), f32([1]), f32([1])], f32([1]), f32([0])),
    "gamma before its logarithm": ("lgamma", [f32([40])], f32([106.63176]), f32([np.inf])),
    "a loose zero of lgamma": ("lgamma", [f32([2])], f32([2e-7]), f32([1e-5])),
    "a loose zero of digamma": ("digamma", [f32([1.4616321])], f32([2e-7]), f32([1e-5])),
    "the other side of a pole": ("digamma", [f32([-1 + 2**-10])], f32([-1023.5746]), f32([1024.4202])),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistake(mistake):
    op, inputs, right, wrong = MISTAKES[mistake]
    tensors = [None if tensor is None else np.asarray(tensor) for tensor in inputs]
    right, wrong = (np.atleast_1d(y) if op == "quantize_linear" else np.asarray(y) for y in (right, wrong))
    opconform.assert_conforms(op, right, *tensors)
    with pytest.raises(AssertionError):
        opconform.assert_conforms(op, wrong, *tensors)


def test_the_root_of_a_norm_may_have_a_rounded_exponent_which_shows_only_far_from_one():
    far, near = f32([1.8e15]), f32([1.8])
    opconform.assert_conforms("vector_norm", (far ** f32(1.5)).sum() ** f32(1 / 1.5), far, ord=1.5)
    for x, share in (far, 1e-5), (near, 2e-6):
        with pytest.raises(AssertionError):
            opconform.assert_conforms("vector_norm", x[0] * f32(1 + share), x, ord=1.5)


def test_an_lp_pool_may_add_up_a_window_in_one_running_sum():
    x = np.full((1, 1, 12, 12, 12), 0.1, f32)
    y = np.sqrt(np.cumsum(x * x)[-1:]).reshape(1, 1, 1, 1, 1)
    opconform.assert_conforms("lp_pool3d", y, x, kernel=x.shape[2:])
    with pytest.raises(AssertionError):  # with one element lost
        opconform.assert_conforms("lp_pool3d", y * f32((1 - 1 / x.size) ** 0.5), x, kernel=x.shape[2:])


@pytest.mark.parametrize("at_infinity", [0, np.nan])
def test_sinc_may_take_its_limit_at_infinity(at_infinity):
    x = np.float32([np.inf, 0.5])
    opconform.assert_conforms("sinc", np.float32([at_infinity, 2 / np.pi]), x)
    with pytest.raises(AssertionError):
        opconform.assert_conforms("sinc", np.float32([at_infinity, 0.6]), x)
