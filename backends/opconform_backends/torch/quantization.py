"""Quantised operators, through PyTorch's quantised tensors."""

from typing import Any

import torch

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

_QUANTISED = {torch.int8: torch.qint8, torch.uint8: torch.quint8}
quantized = torch.ops.quantized


def _check(q: Tensor, scale: Tensor, block_size: int = 0) -> None:
    decline_if(q.is_meta, "a quantised tensor without values")
    decline_if(q.dtype not in _QUANTISED or scale.dtype != torch.float32, "quantisation in these dtypes")
    decline_if(block_size, "quantisation in blocks")


def _joined(q: Tensor, scale: Tensor, zero_point: Tensor, axis: int = 0) -> Tensor:
    _check(q, scale)
    if not scale.ndim:
        return torch._make_per_tensor_quantized_tensor(q, scale.item(), zero_point.item())
    return torch._make_per_channel_quantized_tensor(q, scale.double(), zero_point.long(), axis)


@operator
def quantize_linear(
    x: Tensor, scale: Tensor, zero_point: Tensor, axis: int, block_size: int, saturate: bool
) -> Tensor:
    _check(zero_point, scale, block_size)
    # PyTorch defines it as round(x/scale + zero_point), and ONNX rounds before it adds.
    steps = x.double() / (scale.reshape(-1, *[1] * len(x.shape[axis:][1:])) if scale.ndim else scale)
    decline_if(zero_point.any() and ((steps % 1 - 0.5).abs() < 1e-4).any(), "a tie beside a zero point")
    dtype = _QUANTISED[zero_point.dtype]
    if not scale.ndim:
        return torch.quantize_per_tensor(x, scale.item(), zero_point.item(), dtype).int_repr()
    is_channels_last = x.ndim in (4, 5) and x.movedim(1, -1).is_contiguous()
    decline_if(is_channels_last and axis % x.ndim > 1, "a scale along an image's side with the channels last")
    return torch.quantize_per_channel(x, scale, zero_point.long(), axis % x.ndim, dtype).int_repr()


@operator
def dequantize_linear(x: Tensor, scale: Tensor, zero_point: Tensor, axis: int, block_size: int) -> Tensor:
    _check(x, scale, block_size)
    zero_point = torch.zeros_like(scale, dtype=x.dtype) if zero_point is None else zero_point
    return _joined(x, scale, zero_point, axis + x.ndim * (axis < 0)).dequantize()


@operator
def matmul_integer(a: Tensor, b: Tensor, a_zero_point: Tensor, b_zero_point: Tensor) -> Tensor:
    decline_if(a_zero_point is not None or b_zero_point is not None, "a zero point")
    decline_if((a.ndim, b.ndim, b.dtype) != (2, 2, torch.int8), "this product of integers")
    is_tiled = len(a) > 16 and all(size and size % 8 == 0 for size in b.shape)
    decline_if(a.is_cuda and not is_tiled, "a product of integers in these sizes on CUDA")
    return torch._int_mm(a, b)


def _activations_and_weights(tensors: Any) -> tuple[Tensor, Tensor]:
    x, x_scale, x_zero_point, w, w_scale, w_zero_point = tensors
    decline_if((x.dtype, w.dtype) != (torch.uint8, torch.int8), "types other than uint8 with int8 weights")
    decline_if(x_scale.ndim, "a scale for each row")
    return _joined(x, x_scale, x_zero_point), _joined(w, w_scale, w_zero_point)


@operator
def qlinear_matmul(*tensors: Tensor) -> Tensor:
    a, a_scale, a_zero_point, b, b_scale, b_zero_point, y_scale, y_zero_point = tensors
    decline_if(b.ndim != 2, "a batch of weights")
    x, w = _activations_and_weights((a, a_scale, a_zero_point, b.T, b_scale, b_zero_point))
    return quantized.linear(x, quantized.linear_prepack(w), y_scale.item(), y_zero_point.item()).int_repr()


@operator
def qlinear_conv(*tensors: Tensor, stride: Any, padding: Any, dilation: Any, groups: int) -> Tensor:
    x, w = _activations_and_weights(tensors[:6])
    _, x_scale, _, _, w_scale, _, y_scale, y_zero_point, bias = tensors
    real_bias = None if bias is None else (bias.double() * x_scale * w_scale).float()
    packed = quantized.conv2d_prepack(w, real_bias, stride, padding, dilation, groups)
    return quantized.conv2d(x, packed, y_scale.item(), y_zero_point.item()).int_repr()
