"""Quantisation, and products of quantised tensors."""

from functools import partial
from typing import Any

from opconform.dtypes import Array, Shape
from opconform_backends.onnxruntime.node import Family, Node
from opconform_backends.onnxruntime.translations.windows import sliding

offer = Family()
offer.rename(matmul_integer="MatMulInteger", qlinear_matmul="QLinearMatMul")


@offer
def quantize_linear(x: Array, scale: Array, zero_point: Array, **alike: Any) -> Node:
    return Node("QuantizeLinear", x, scale, zero_point, **alike).in_opset(25)


@offer
def dequantize_linear(x: Array, scale: Array, zero_point: Array | None, **alike: Any) -> Node:
    return Node("DequantizeLinear", x, scale, zero_point, **alike).in_opset(25)


@offer
def dynamic_quantize_linear(x: Array) -> Node:
    return Node("DynamicQuantizeLinear", x).giving(3)


def _conv(op_type: str, *tensors: Array | None, groups: int, **steps: Shape) -> Node:
    return Node(op_type, *tensors, group=groups, **sliding(**steps))


offer.update(conv_integer=partial(_conv, "ConvInteger"), qlinear_conv=partial(_conv, "QLinearConv"))
