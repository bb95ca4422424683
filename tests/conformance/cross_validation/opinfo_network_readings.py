"""Readings of OpInfo's calls of torch.nn.functional. An input with no batch axis is not ours."""

from cross_validation.opinfo_readings import call, reads

_MODES = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def functional(names):
    return reads(*(f"nn.functional.{name}" for name in names.split()))


def per_axis(rank, **sizes):
    return {name: (size,) * rank if isinstance(size, int) else tuple(size) for name, size in sizes.items()}


def rank_of(op):
    return int(op[-2])


@functional(
    "relu relu6 selu celu elu gelu mish softsign silu:swish hardswish:hard_swish logsigmoid:log_sigmoid"
)
@functional("tanhshrink:tanh_shrink hardtanh:hard_tanh softshrink:soft_shrink hardshrink:hard_shrink")
@functional("glu channel_shuffle")
def _by_the_same_names(op, x, *attributes, **options):
    return call(op, x, *attributes, **options)


@functional("hardsigmoid:hard_sigmoid")
def _hard_sigmoid(op, x):
    return call(op, x, alpha=1 / 6, beta=0.5)


@functional("leaky_relu")
def _leaky_relu(op, x, negative_slope=0.01):
    return call(op, x, alpha=negative_slope)


@functional("prelu")
def _prelu(op, x, weight):
    return call(op, x, weight.reshape((-1, *[1] * (x.ndim - 2)) if x.ndim > 1 else ()))


@functional("linear:fc")
def _linear(op, x, w, b=None):
    return x.ndim > 1 and b is not None and call(op, x, w, b, axis=x.ndim - 1)


@functional("embedding")
def _embedding(op, table, indices, max_norm=None, **options_of_the_gradient):
    return max_norm is None and call(op, table, indices)


@functional("conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d")
def _convolution(op, x, w, bias=None, groups=1, **sizes):
    is_ours = x.ndim == w.ndim and not isinstance(sizes.get("padding"), str)
    return is_ours and call(op, x, w, bias, groups=groups, **per_axis(rank_of(op), **sizes))


@functional("max_pool1d max_pool2d max_pool3d")
def _max_pool(op, x, kernel_size, stride, padding, dilation, ceil_mode, return_indices):
    rank = rank_of(op)
    sizes = per_axis(rank, kernel=kernel_size, stride=stride or kernel_size, padding=padding)
    is_ours = x.ndim == rank + 2 and dilation == 1 and not return_indices
    return is_ours and call(op, x, ceil_mode=ceil_mode, **sizes)


@functional("avg_pool1d avg_pool2d avg_pool3d")
def _avg_pool(
    op, x, kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True, divisor_override=None
):
    rank = rank_of(op)
    sizes = per_axis(rank, kernel=kernel_size, stride=stride or kernel_size, padding=padding)
    is_ours = x.ndim == rank + 2 and not ceil_mode and not divisor_override
    return is_ours and call(op, x, count_include_pad=count_include_pad, **sizes)


@functional("adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d")
@functional("adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d")
def _adaptive_pool(op, x, output_size, return_indices=False):
    [sizes] = per_axis(rank_of(op), size=output_size).values()
    sizes = tuple(old if new is None else new for old, new in zip(x.shape[-len(sizes) :], sizes, strict=True))
    return x.ndim == rank_of(op) + 2 and not return_indices and call(op, x, output_size=sizes)


@functional("layer_norm")
def _layer_norm(op, x, shape, weight=None, bias=None, eps=1e-5):
    return len(shape) == 1 and call(op, x, *affine(x, shape, weight, bias), eps=eps)


@functional("rms_norm")
def _rms_norm(op, x, shape, weight=None, eps=2.0**-23):
    return len(shape) == 1 and call(op, x, affine(x, shape, weight, None)[0], eps=eps)


@functional("group_norm")
def _group_norm(op, x, groups, weight=None, bias=None, eps=1e-5):
    return call(op, x, *affine(x, x.shape[1:2], weight, bias), groups=groups, eps=eps)


@functional("instance_norm")
def _instance_norm(op, x, weight=None, bias=None, eps=1e-5, **running):
    return call(op, x, *affine(x, x.shape[1:2], weight, bias), eps=eps)


@functional("batch_norm")
def _batch_norm(op, x, mean, var, weight=None, bias=None, training=False, momentum=0.1, eps=1e-5):
    return not training and call(op, x, mean, var, *affine(x, x.shape[1:2], weight, bias), eps=eps)


def affine(x, shape, weight, bias):
    return x.new_ones(shape) if weight is None else weight, x.new_zeros(shape) if bias is None else bias


@functional("local_response_norm:lrn")
def _lrn(op, x, size, alpha=1e-4, beta=0.75, k=1.0):
    return size % 2 and call(op, x, size=size, alpha=alpha, beta=beta, bias=k)


@functional("normalize:lp_normalization")
def _normalize(op, x, p=2, dim=1, eps=None):
    return p in (1, 2) and not eps and call(op, x, axis=dim, p=p)


@functional("scaled_dot_product_attention:attention")
def _attention(op, q, k, v, attn_mask=None, is_causal=False, dropout_p=0.0, enable_gqa=False):
    is_added = attn_mask is not None and attn_mask.is_floating_point()
    return (
        q.ndim == k.ndim == 4
        and not (dropout_p or is_added)
        and call(op, q, k, v, attn_mask, causal=is_causal)
    )


@functional("mse_loss l1_loss smooth_l1_loss huber_loss kl_div")
def _loss(op, x, target, **options):
    return x.shape == target.shape and call(op, x, target, **options)


@functional("binary_cross_entropy binary_cross_entropy_with_logits nll_loss")
def _weighted_loss(op, x, target, **options):
    return (x.ndim > 1 or op != "nll_loss") and call(op, x, target, **options)


@functional("cross_entropy")
def _cross_entropy(op, logits, target, weight=None, **options):
    return weight is None and not target.is_floating_point() and call(op, logits, target, **options)


@functional("cosine_similarity")
def _cosine_similarity(op, x1, x2, dim=1, eps=1e-8):
    return x1.ndim and call(op, x1, x2, axis=dim, eps=eps)


@functional("pad")
def _pad(op, x, pad, mode="constant", value=0):
    axes = tuple(range(-1, -1 - len(pad) // 2, -1))
    is_ours = axes and (mode == "constant" or min(pad) >= 0)
    pads = (*pad[::2], *pad[1::2])
    return is_ours and call(op, x, pads=pads, mode=_MODES[mode], constant_value=value, axes=axes)


@functional("interpolate:resize")
def _interpolate(op, x, size=None, mode="nearest", align_corners=None, scale_factor=None, **options):
    if size is None or mode.endswith("area"):
        return None
    sizes = per_axis(x.ndim - 2, sizes=size)
    if mode.startswith("nearest"):
        coordinates, rounding = (
            ("asymmetric", "floor") if mode == "nearest" else ("half_pixel", "round_prefer_ceil")
        )
        return call(op, x, coordinate_transformation_mode=coordinates, nearest_mode=rounding, **sizes)
    coordinates = "align_corners" if align_corners else "half_pixel"
    mode = "cubic" if mode == "bicubic" else "linear"
    return call(op, x, mode=mode, coordinate_transformation_mode=coordinates, **sizes)


@functional("grid_sample")
def _grid_sample(op, x, grid, mode, padding_mode, align_corners):
    return call(op, x, grid, mode.removeprefix("bi"), padding_mode, align_corners)


@functional("pixel_shuffle:depth_to_space pixel_unshuffle:space_to_depth")
def _pixels(op, x, **factor):
    return x.ndim == 4 and call(op, x, *factor.values(), mode="CRD")


@functional("unfold:im2col")
def _unfold(op, x, kernel, dilation=1, padding=0, stride=1):
    return call(op, x, **per_axis(2, kernel=kernel, dilation=dilation, padding=padding, stride=stride))
