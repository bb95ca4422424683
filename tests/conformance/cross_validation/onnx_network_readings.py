"""Readings of ONNX's nodes for neural networks. See onnx_readings.py."""

import math

import numpy as np

from cross_validation.onnx_readings import call, ints, reads


def sliding(rank, pads=None, strides=None, dilations=None, auto_pad="NOTSET"):
    """Our attributes for a moving window, or None if it is not padded alike at both ends."""
    pads, ones = pads or (0,) * 2 * rank, (1,) * rank
    if auto_pad in ("NOTSET", "VALID") and pads[:rank] == pads[rank:]:
        return {"stride": strides or ones, "padding": pads[:rank], "dilation": dilations or ones}
    return None


@reads(
    Conv="conv{}d", ConvTranspose="conv_transpose{}d", ConvInteger="conv_integer", QLinearConv="qlinear_conv"
)
def convolution(
    op, y, x, *tensors, group=1, kernel_shape=None, output_padding=None, output_shape=None, **steps
):
    extra = {"output_padding": output_padding} if output_padding else {}
    if (steps := sliding(x.ndim - 2, **steps)) and not output_shape:
        yield call(op.format(x.ndim - 2), y, x, *tensors, groups=group, **steps, **extra)


@reads(MaxPool="max_pool", AveragePool="avg_pool", LpPool="lp_pool")
def pooling(op, y, x, kernel_shape, ceil_mode=0, count_include_pad=0, p=2, storage_order=0, **steps):
    own = {
        "max_pool": {"ceil_mode": bool(ceil_mode)},
        "avg_pool": {"count_include_pad": bool(count_include_pad)},
        "lp_pool": {"p": p},
    }[op]
    steps = sliding(x.ndim - 2, **steps)
    if steps and set(steps.pop("dilation")) == {1} and (op == "max_pool" or not ceil_mode):
        y = y[0] if isinstance(y, list) else y
        yield call(f"{op}{x.ndim - 2}d", y, x, kernel=kernel_shape, **steps, **own)


@reads(GlobalAveragePool="avg", GlobalMaxPool="max")
def global_pooling(kind, y, x):
    yield call({"avg": "global_average_pool", "max": "global_max_pool"}[kind], y, x)
    yield call(f"adaptive_{kind}_pool{x.ndim - 2}d", y, x, output_size=(1,) * (x.ndim - 2))


@reads("MaxUnpool")
def unpooling(y, x, indices, output_shape=None, *, kernel_shape, strides=None, pads=None):
    if (
        output_shape is None
        and x.ndim == 4
        and x.shape[:2] == (1, 1)
        and (steps := sliding(2, pads, strides))
    ):
        del steps["dilation"]
        yield call("max_unpool2d", y, x, indices, kernel=kernel_shape, **steps)


@reads("Col2Im")
def col2im(y, x, image_shape, block_shape, **steps):
    if len(image_shape) == 2 and (steps := sliding(2, **steps)):
        yield call("col2im", y, x, image_shape=ints(image_shape), kernel=ints(block_shape), **steps)


@reads("BatchNormalization")
def batch_norm(y, x, weight, bias, mean, var, epsilon=1e-5, training_mode=0, **momentum):
    op, y = ("batch_norm_training", tuple(y)) if training_mode else ("batch_norm", y)
    yield call(op, y, x, mean, var, weight, bias, eps=epsilon, **momentum)


@reads("InstanceNormalization")
def instance_norm(y, *tensors, epsilon=1e-5):
    yield call("instance_norm", y, *tensors, eps=epsilon)


@reads("GroupNormalization")
def group_norm(y, *tensors, num_groups, epsilon=1e-5):
    yield call("group_norm", y, *tensors, groups=num_groups, eps=epsilon)


@reads(LayerNormalization="layer_norm", RMSNormalization="rms_norm")
def over_last_axes(op, y, x, *parameters, axis=-1, epsilon=1e-5):
    y, x = (part.reshape(*x.shape[:axis], -1) for part in (y[0] if isinstance(y, list) else y, x))
    yield call(op, y, x, *map(np.ravel, parameters), eps=epsilon)


@reads("MeanVarianceNormalization")
def standardized(y, x, axes=(0, 2, 3), epsilon=0.0):
    if not epsilon:
        yield call("mean_variance_normalization", y, x, axes=axes)


@reads("Attention")
def attention(
    y, q, k, v, mask=None, *cache, is_causal=0, scale=None, q_num_heads=0, kv_num_heads=0, **others
):
    if cache or others or isinstance(y, list) or (mask is not None and mask.dtype != bool):
        return
    if q.ndim == 3:
        heads = q_num_heads, q_num_heads, kv_num_heads, kv_num_heads
        y, q, k, v = (
            t.reshape(*t.shape[:2], n, -1).swapaxes(1, 2) for t, n in zip((y, q, k, v), heads, strict=True)
        )
    if v.shape == k.shape:
        yield call("attention", y, q, k, v, mask, causal=bool(is_causal), scale=scale)


@reads("SoftmaxCrossEntropyLoss")
def cross_entropy(y, scores, labels, weights=None, **attributes):
    if weights is None:
        y = y[0] if isinstance(y, list) else y
        rows = np.moveaxis(scores, 1, -1).reshape(labels.size, -1)
        yield call("cross_entropy", y.ravel() if y.ndim else y, rows, labels.ravel(), **attributes)


@reads("NegativeLogLikelihoodLoss")
def nll_loss(y, x, target, weight=None, **attributes):
    yield call("nll_loss", y, x, target.astype(np.int64), weight, **attributes)


@reads("Dropout")
def dropout(outputs, x, ratio=0.5, training_mode=False, seed=None):
    if isinstance(outputs, list):
        yield call("dropout", tuple(outputs), x, ratio=float(ratio), training_mode=bool(training_mode))


@reads("Gemm")
def gemm(y, a, b, c=None, transA=0, transB=0, **factors):
    if a.ndim == b.ndim == 2:
        yield call("gemm", y, a, b, c, trans_a=bool(transA), trans_b=bool(transB), **factors)


@reads("Einsum")
def einsum(y, *operands, equation):
    yield call("einsum", y, list(operands), equation=equation)


@reads("AffineGrid")
def affine_grid(y, theta, size, align_corners=0):
    yield call("affine_grid", y, theta, size=ints(size), align_corners=bool(align_corners))


@reads("CenterCropPad")
def center_crop_pad(y, x, shape, axes=None):
    yield call("center_crop_pad", y, x, shape=ints(shape), axes=axes)


@reads("Pad")
def pad(y, x, pads, value=None, axes=None, mode="constant"):
    value, axes = 0 if value is None else value.item(), None if axes is None else ints(axes)
    yield call("pad", y, x, pads=ints(pads), mode=mode, constant_value=value, axes=axes)


@reads("Resize")
def resize(
    y, x, roi=None, scales=None, sizes=None, axes=None, keep_aspect_ratio_policy="stretch", **attributes
):
    """We take sizes, so a scale must give a whole one."""
    places = axes or range(x.ndim)
    is_whole = sizes is not None or all(
        math.isclose(x.shape[axis] * scale, y.shape[axis]) for axis, scale in zip(places, scales, strict=True)
    )
    if is_whole and roi is None and keep_aspect_ratio_policy == "stretch":
        yield call("resize", y, x, sizes=y.shape[2:], **attributes)


@reads("DynamicQuantizeLinear")
def dynamic_quantize_linear(outputs, x):
    yield call("dynamic_quantize_linear", tuple(outputs), x)


@reads("QuantizeLinear")
def quantize_linear(y, x, scale, zero_point=None, output_dtype=None, **attributes):
    zero_point = np.zeros(scale.shape, y.dtype) if zero_point is None else zero_point.reshape(scale.shape)
    yield call("quantize_linear", y, x, scale, zero_point, **attributes)


@reads("DequantizeLinear")
def dequantize_linear(y, x, scale, zero_point=None, **attributes):
    zero_point = None if zero_point is None else zero_point.reshape(scale.shape)
    yield call("dequantize_linear", y, x, scale, zero_point, **attributes)


@reads(MatMulInteger="matmul_integer", QLinearMatMul="qlinear_matmul")
def quantized_product(op, y, *tensors):
    yield call(op, y, *(tensor.reshape(()) if tensor.size == 1 else tensor for tensor in tensors))


@reads("GRU")
def gru(outputs, x, w, r, bias=None, *others, hidden_size, **attributes):
    """One step from zeros, with no bias on the state's product: so it does not matter where the reset is."""
    if len(x) == 1 and not (others or attributes) and (bias is None or not bias[0, 3 * hidden_size :].any()):
        y = (outputs[-1] if isinstance(outputs, list) else outputs)[0]
        order = np.arange(3 * hidden_size).reshape(3, -1)[[1, 0, 2]].ravel()
        yield call(
            "gru_cell",
            y,
            x[0],
            np.zeros_like(y),
            w[0, order],
            r[0, order],
            None if bias is None else bias[0, order],
        )
