"""The references of the quantised operators. A stored value q stands for (q − zero_point)·scale."""

from typing import Any

import numpy as np

from opconform.dtypes import float_limits


def _spread(parameter: Any, x: Any, axis: int, block_size: int) -> Any:
    """A scale or zero point of the whole tensor, of each slice or of each block, lined up with x."""
    if block_size:
        return np.take(parameter, np.arange(x.shape[axis]) // block_size, axis)
    return parameter.reshape(-1, *[1] * len(x.shape[axis:][1:])) if parameter.ndim else parameter


def _centred(q: Any, zero_point: Any) -> Any:
    wide = np.int32 if q.dtype.kind in "iu" else np.float32
    return q.astype(wide) if zero_point is None else q.astype(wide) - zero_point.astype(wide)


def _rounded(x: Any) -> Any:
    """As integers, so that adding a zero point is exact. What is clipped here saturates anyway."""
    return np.clip(np.rint(x), -(2**17), 2**17).astype(np.int32)


def _saturated(whole: Any, dtype: np.dtype) -> Any:
    return np.clip(whole, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def _quotient(x: Any, scale: Any) -> Any:
    """In the type of the scale. It is exact for a power of two, so there a tie must go to even."""
    mantissa, exponent = np.frexp(scale)
    wide = x.astype(np.float32)
    return np.where(mantissa == 0.5, np.ldexp(wide, 1 - exponent), wide / scale).astype(scale.dtype)


def _as_float8(x: Any, dtype: np.dtype, saturate: bool) -> Any:
    limits = float_limits(dtype)
    if saturate:
        return np.clip(x, -limits.largest, limits.largest).astype(dtype)
    if not limits.has_infinity:  # up to 464 rounds to 448
        x = np.where(np.abs(x) > 464, np.nan, x)
    return x.astype(dtype)


def quantize_linear(x: Any, scale: Any, zero_point: Any, axis: int, block_size: int, saturate: bool) -> Any:
    quotient = _quotient(x, _spread(scale, x, axis, block_size)).astype(np.float32)
    if zero_point.dtype.kind not in "iu":
        return _as_float8(quotient, zero_point.dtype, saturate)
    return _saturated(_rounded(quotient) + _spread(zero_point, x, axis, block_size), zero_point.dtype)


def dequantize_linear(x: Any, scale: Any, zero_point: Any, axis: int, block_size: int) -> Any:
    centred = _centred(x, None if zero_point is None else _spread(zero_point, x, axis, block_size))
    return centred * _spread(scale, x, axis, block_size)


def dynamic_quantize_linear(x: Any) -> Any:
    low, high = np.minimum(x.min(), 0), np.maximum(x.max(), 0)
    scale = np.where(high == low, 1, (high - low) / 255)
    zero_point, uint8 = _rounded(-low / scale), np.dtype(np.uint8)
    return _saturated(_rounded(x / scale) + zero_point, uint8), scale, _saturated(zero_point, uint8)


def _by_row(parameter: Any) -> Any:
    return parameter[:, None] if parameter is not None and parameter.ndim == 1 else parameter


def matmul_integer(a: Any, b: Any, a_zero_point: Any, b_zero_point: Any) -> Any:
    return _centred(a, _by_row(a_zero_point)) @ _centred(b, b_zero_point)


def conv_integer(
    x: Any,
    w: Any,
    x_zero_point: Any,
    w_zero_point: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    groups: int,
) -> Any:
    padded = np.pad(_centred(x, x_zero_point), [(0, 0), (0, 0), *[(p, p) for p in padding]])
    reach = [gap * (taps - 1) + 1 for gap, taps in zip(dilation, w.shape[2:], strict=True)]
    windows = np.lib.stride_tricks.sliding_window_view(padded, reach, (2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    filters = _centred(w.reshape(len(w), -1), _by_row(w_zero_point)).reshape(groups, len(w) // groups, -1)
    n, _, height, width = windows.shape[:4]
    patches = windows.transpose(0, 1, 4, 5, 2, 3).reshape(n, groups, filters.shape[2], height * width)
    return (filters @ patches).reshape(n, len(w), height, width)


def _requantized(total: Any, scale: Any, y_scale: Any, y_zero_point: Any) -> Any:
    """A kernel may add the zero point before it rounds, so a tie may go either way."""
    return _saturated(_rounded(total * (scale / y_scale) + y_zero_point), y_zero_point.dtype)


def qlinear_matmul(
    a: Any,
    a_scale: Any,
    a_zero_point: Any,
    b: Any,
    b_scale: Any,
    b_zero_point: Any,
    y_scale: Any,
    y_zero_point: Any,
) -> Any:
    total = matmul_integer(a, b, a_zero_point, b_zero_point)
    return _requantized(total, _by_row(a_scale) * b_scale, y_scale, y_zero_point)


def qlinear_conv(
    x: Any,
    x_scale: Any,
    x_zero_point: Any,
    w: Any,
    w_scale: Any,
    w_zero_point: Any,
    y_scale: Any,
    y_zero_point: Any,
    bias: Any,
    **geometry: Any,
) -> Any:
    total = conv_integer(x, w, x_zero_point, w_zero_point, **geometry)
    total = total if bias is None else total + bias[:, None, None]
    return _requantized(total, x_scale * w_scale.reshape(-1, 1, 1), y_scale, y_zero_point)
