"""Normalisation, attention and losses."""

import numpy as np
from onnx import helper

from opconform.dtypes import Array, Shape
from opconform_backends.onnxruntime.node import Family, Node, need

offer = Family()
offer.rename(
    lp_normalization="LpNormalization",
    rotary_embedding="RotaryEmbedding",
    nll_loss="NegativeLogLikelihoodLoss",
    cross_entropy="SoftmaxCrossEntropyLoss",
)


def _stash_type(x: Array) -> int | None:
    """The type of the statistics, which is float32 unless the node says otherwise."""
    return helper.np_dtype_to_tensor_dtype(x.dtype) if x.dtype == np.float64 else None


@offer
def batch_norm(x: Array, mean: Array, var: Array, weight: Array, bias: Array, eps: float) -> Node:
    return Node("BatchNormalization", x, weight, bias, mean, var, epsilon=eps)


@offer
def batch_norm_training(
    x: Array, mean: Array, var: Array, weight: Array, bias: Array, eps: float, momentum: float
) -> Node:
    tensors = x, weight, bias, mean, var
    return Node("BatchNormalization", *tensors, epsilon=eps, momentum=momentum, training_mode=True).giving(3)


@offer
def instance_norm(x: Array, weight: Array, bias: Array, eps: float) -> Node:
    return Node("InstanceNormalization", x, weight, bias, epsilon=eps)


@offer
def mean_variance_normalization(x: Array, axes: Shape) -> Node:
    return Node("MeanVarianceNormalization", x, axes=axes)


@np.errstate(all="ignore")
def _has_unstable_variance(x: Array, groups: int, eps: float) -> bool:
    """Return whether E[x²] - E[x]² cancels or overflows in some group. It is False for an invalid shape."""
    if not x.size or x.ndim < 2 or groups < 1 or x.shape[1] % groups:
        return False
    parts = x.astype(float).reshape(len(x) * groups, -1)
    overflows = np.isfinite(parts) & (abs(parts) >= 2.0**64)
    return bool(overflows.any() or np.any(parts.mean(1) ** 2 > parts.var(1) + eps))


@offer
def group_norm(x: Array, weight: Array, bias: Array, groups: int, eps: float) -> Node:
    need(
        not _has_unstable_variance(x, groups, eps), "ONNX's function body takes E[x²] - E[x]² as the variance"
    )
    return Node(
        "GroupNormalization", x, weight, bias, num_groups=groups, epsilon=eps, stash_type=_stash_type(x)
    )


@offer
def layer_norm(x: Array, weight: Array, bias: Array, eps: float) -> Node:
    return Node("LayerNormalization", x, weight, bias, epsilon=eps)


@offer
def rms_norm(x: Array, weight: Array, eps: float) -> Node:
    return Node("RMSNormalization", x, weight, epsilon=eps, stash_type=_stash_type(x))


@offer
def lrn(x: Array, size: int, **factors: float) -> Node:
    need(size % 2 and x.ndim == 4, "ONNX Runtime's LRN takes only odd sizes and images")
    return Node("LRN", x, size=size, **factors)


@offer
def attention(q: Array, k: Array, v: Array, mask: Array | None, causal: bool, scale: float | None) -> Node:
    need(scale is None or scale > 0, "Attention multiplies q and k by the root of the scale")
    root = (scale or max(q.shape[-1], 1) ** -0.5) ** 0.5
    is_exact = q.itemsize < 8 or float(np.float32(root)) == root
    need(is_exact, "ONNX's function body for Attention holds the root of the scale in float32")
    return Node("Attention", q, k, v, mask, is_causal=causal, scale=scale).in_opset(24)
