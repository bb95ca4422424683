"""Activations."""

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node, need, scalar

offer = Family()
offer.rename(
    **{op: op.title() for op in ("relu", "sigmoid", "swish", "mish", "softplus", "softsign", "shrink")},
    **{op: op.title() for op in ("elu", "softmax", "hardmax")},
    prelu="PRelu",
    leaky_relu="LeakyRelu",
    thresholded_relu="ThresholdedRelu",
    hard_sigmoid="HardSigmoid",
    hard_swish="HardSwish",
    log_softmax="LogSoftmax",
    swiglu="SwiGLU",
)


@offer
def gelu(x: Array, approximate: str | None = None) -> Node:
    need(x.itemsize < 8 or approximate != "tanh", "ONNX's function body for Gelu has float32 constants")
    return Node("Gelu", x, approximate=approximate)


@offer
def selu(x: Array, alpha: float | None = None, scale: float | None = None) -> Node:
    return Node("Selu", x, alpha=alpha, gamma=scale)


@offer
def celu(x: Array, alpha: float | None = None) -> Node:
    need(alpha != 0, "ONNX does not refuse an alpha of zero")
    return Node("Celu", x, alpha=alpha)


@offer
def hard_tanh(x: Array, min_val: float, max_val: float) -> Node:
    need(min_val <= max_val, "Clip takes bounds that cross")
    return Node("Clip", x, scalar(min_val, x.dtype), scalar(max_val, x.dtype))


@offer
def relu6(x: Array) -> Node:
    return hard_tanh(x, 0, 6)
