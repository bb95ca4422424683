"""Convolution and pooling."""

from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array, Shape
from opconform_backends.onnxruntime.node import Family, Node, integers, need

offer = Family()
offer.rename(global_average_pool="GlobalAveragePool", global_max_pool="GlobalMaxPool")


def sliding(stride: Shape, padding: Shape, dilation: Shape | None = None) -> dict[str, Any]:
    """How a window moves, in ONNX's words."""
    return {"strides": stride, "pads": (*padding, *padding), "dilations": dilation}


def _conv(x: Array, w: Array, bias: Array | None, groups: int, **steps: Shape) -> Node:
    return Node("Conv", x, w, bias, group=groups, **sliding(**steps))


def _conv_transpose(
    x: Array, w: Array, bias: Array | None, groups: int, output_padding: Shape | None, **steps: Shape
) -> Node:
    extras = zip(output_padding or (), steps["stride"], strict=False)
    need(all(extra < step for extra, step in extras), "ConvTranspose's output padding is below its stride")
    return Node("ConvTranspose", x, w, bias, group=groups, output_padding=output_padding, **sliding(**steps))


def _pool(op_type: str, x: Array, kernel: Shape, stride: Shape, padding: Shape, **alike: Any) -> Node:
    return Node(op_type, x, kernel_shape=kernel, **sliding(stride, padding), **alike)


for _rank in (1, 2, 3):
    offer.update(
        {
            f"conv{_rank}d": _conv,
            f"conv_transpose{_rank}d": _conv_transpose,
            f"max_pool{_rank}d": partial(_pool, "MaxPool"),
            f"avg_pool{_rank}d": partial(_pool, "AveragePool"),
            f"lp_pool{_rank}d": partial(_pool, "LpPool"),
        }
    )


@offer
def global_lp_pool(x: Array, p: int | None = None) -> Node:
    return Node("GlobalLpPool", x, p=p).in_opset(21)


@offer
def max_unpool2d(x: Array, indices: Array, kernel: Shape, stride: Shape, padding: Shape) -> Node:
    axes = zip(x.shape[2:], kernel, stride, padding, strict=False)
    plane = np.prod([(size - 1) * step + k - 2 * p for size, k, step, p in axes])
    # ONNX counts an index from the start of the tensor, not of its channel.
    starts = plane * np.arange(np.prod(x.shape[:2])).reshape(*x.shape[:2], 1, 1)
    return Node("MaxUnpool", x, indices + starts, kernel_shape=kernel, **sliding(stride, padding))


@offer
def col2im(x: Array, image_shape: Shape, kernel: Shape, **steps: Shape) -> Node:
    return Node("Col2Im", x, integers(image_shape), integers(kernel), **sliding(**steps))
