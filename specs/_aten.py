"""PyTorch's fused operators as those of the catalogue, whose references admit every honest kernel.

A PyTorch reference is traced with these. The rules follow those of `opconform.oracle.pytorch.aten`.
"""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np

from opconform.oracle.catalogued import by_reference as run
from opconform.oracle.trace import Untrackable

_REDUCTIONS = ("none", "mean", "sum")


def _each_axis(sizes: list[int], rank: int) -> tuple[int, ...]:
    return tuple(sizes * rank if len(sizes) == 1 else sizes)


def _or(part: Any, fill: float, size: int) -> Any:
    return np.full(size, fill) if part is None else part.reshape(-1)


def _softmax(x: Any, dim: int, *_: Any, name: str = "softmax") -> Any:
    return run(name, np.atleast_1d(x), axis=dim) if x.size else x


def _softplus(x: Any, beta: Any = 1, threshold: Any = 20) -> Any:
    smooth = run("softplus", x) if beta == 1 else run("softplus", x * beta) / beta
    return np.where(x * beta > threshold, x, smooth)


def _elu(x: Any, alpha: Any = 1, scale: Any = 1, input_scale: Any = 1) -> Any:
    return run("selu", x, alpha=alpha, scale=scale) if input_scale == 1 else NotImplemented


def _layer_norm(x: Any, shape: list[int], weight: Any, bias: Any, eps: Any) -> Any:
    rows, size = x.shape[: x.ndim - len(shape)], prod(shape)
    return [run("layer_norm", x.reshape((*rows, size)), _or(weight, 1, size), _or(bias, 0, size), eps=eps)]


def _group_norm(x: Any, weight: Any, bias: Any, n: int, c: int, pixels: int, groups: int, eps: Any) -> Any:
    return [run("group_norm", x, _or(weight, 1, c), _or(bias, 0, c), groups=groups, eps=eps)]


def _batch_norm(
    x: Any, weight: Any, bias: Any, mean: Any, var: Any, training: bool, momentum: Any, eps: Any
) -> Any:
    if training and mean is not None:  # it overwrites them, though its schema does not say so
        raise Untrackable("batch_norm updates its running statistics unseen; pass None for them")
    c = x.shape[1]
    arguments = x, _or(mean, 0, c), _or(var, 1, c), _or(weight, 1, c), _or(bias, 0, c)
    return (
        run("batch_norm_training", *arguments, eps=eps)[:1]
        if training
        else [run("batch_norm", *arguments, eps=eps)]
    )


def _convolution(
    x: Any,
    w: Any,
    bias: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    is_transposed: bool,
    extra: Any,
    groups: int,
) -> Any:
    rank = w.ndim - 2
    sizes = {"stride": stride, "padding": padding, "dilation": dilation, "output_padding": extra}
    attributes = {name: _each_axis(size, rank) for name, size in sizes.items()}
    return run(f"conv{'_transpose' * is_transposed}{rank}d", x, w, bias, groups=groups, **attributes)


def _pooled(kind: str, rank: int, x: Any, kernel: Any, stride: Any, padding: Any, **attributes: Any) -> Any:
    sizes = {"kernel": kernel, "stride": stride or kernel, "padding": padding or [0]}
    attributes |= {name: _each_axis(size, rank) for name, size in sizes.items()}
    return run(f"{kind}_pool{rank}d", _batched(x, rank), **attributes)


def _batched(x: Any, rank: int) -> Any:
    return x if x.ndim == rank + 2 else x[None]


def _max_pool(
    rank: int,
    x: Any,
    kernel: Any,
    stride: Any = (),
    padding: Any = (),
    dilation: Any = (),
    ceil_mode: bool = False,
) -> Any:
    if any(gap > 1 for gap in dilation):
        return NotImplemented
    return [_pooled("max", rank, x, kernel, stride, padding, ceil_mode=ceil_mode)]


def _avg_pool(
    rank: int,
    x: Any,
    kernel: Any,
    stride: Any = (),
    padding: Any = (),
    ceil_mode: bool = False,
    with_pad: bool = True,
) -> Any:
    return (
        NotImplemented
        if ceil_mode
        else _pooled("avg", rank, x, kernel, stride, padding, count_include_pad=with_pad)
    )


def _adaptive_pool(kind: str, x: Any, size: list[int]) -> Any:
    y = run(f"adaptive_{kind}_pool{len(size)}d", _batched(x, len(size)), output_size=tuple(size))
    return [y] if kind == "max" else y


def _resize(mode: str, x: Any, sizes: list[int], align_corners: bool, *scales: Any) -> Any:
    ratios = zip(scales, x.shape[2:], sizes, strict=False)
    if not align_corners and any(
        scale is not None and float(scale) * old != new for scale, old, new in ratios
    ):
        return NotImplemented
    coordinates = "align_corners" if align_corners else "half_pixel"
    return run("resize", x, sizes=tuple(sizes), mode=mode, coordinate_transformation_mode=coordinates)


def _grid_sample(x: Any, grid: Any, mode: int, padding: int, align_corners: bool) -> Any:
    modes = {
        "mode": ("linear", "nearest", "cubic")[mode],
        "padding_mode": ("zeros", "border", "reflection")[padding],
    }
    return run("grid_sample", x, grid, align_corners=align_corners, **modes)


def _loss(name: str, *tensors: Any, reduction: int = 1, **attributes: Any) -> Any:
    return run(name, *tensors, reduction=_REDUCTIONS[reduction], **attributes)


def _nll_loss(x: Any, target: Any, weight: Any, reduction: int, ignore_index: int) -> Any:
    rows = (x, target) if x.ndim > 1 else (x[None], target.reshape(1))
    return [_loss("nll_loss", *rows, weight, reduction=reduction, ignore_index=ignore_index)]


def _col2im(x: Any, image: Any, kernel: Any, dilation: Any, padding: Any, stride: Any) -> Any:
    sizes = {"kernel": kernel, "dilation": dilation, "padding": padding, "stride": stride}
    return run("col2im", _batched(x, 1), image_shape=image, **sizes)


_ALIKE = {
    "relu": "relu",
    "silu": "swish",
    "mish": "mish",
    "hardswish": "hard_swish",
    "rsqrt": "rsqrt",
    "lerp": "lerp",
}
RULES: dict[str, Callable[..., Any]] = {
    **{theirs: partial(run, ours) for theirs, ours in _ALIKE.items()},
    "gelu": partial(run, "gelu"),
    "glu": lambda x, dim=-1: run("glu", x, axis=dim),
    "elu": _elu,
    "celu": lambda x, alpha=1.0: run("celu", x, alpha=alpha),
    "softplus": _softplus,
    "leaky_relu": lambda x, alpha=0.01: run("leaky_relu", x, alpha=alpha),
    "hardtanh": lambda x, low=-1, high=1: run("hard_tanh", x, min_val=low, max_val=high),
    "hardsigmoid": partial(run, "hard_sigmoid", alpha=1 / 6),
    "log_sigmoid_forward": lambda x: [run("log_sigmoid", x)],
    "_softmax": _softmax,
    "_safe_softmax": _softmax,  # a query that sees no key stays open: kernels give 0, NaN or a mean
    "_log_softmax": partial(_softmax, name="log_softmax"),
    "native_layer_norm": _layer_norm,
    "native_group_norm": _group_norm,
    "native_batch_norm": _batch_norm,
    "_native_batch_norm_legit_no_training": lambda *given: _batch_norm(*given[:5], False, *given[5:]),
    "convolution": _convolution,
    **{f"max_pool{rank}d_with_indices": partial(_max_pool, rank) for rank in (2, 3)},
    **{f"avg_pool{rank}d": partial(_avg_pool, rank) for rank in (2, 3)},
    **{f"_adaptive_avg_pool{rank}d": partial(_adaptive_pool, "avg") for rank in (2, 3)},
    **{f"adaptive_max_pool{rank}d": partial(_adaptive_pool, "max") for rank in (2, 3)},
    **{f"upsample_{name}": partial(_resize, "linear") for name in ("linear1d", "bilinear2d", "trilinear3d")},
    "upsample_bicubic2d": partial(_resize, "cubic"),
    **dict.fromkeys(("grid_sampler_2d", "grid_sampler_3d"), _grid_sample),
    "affine_grid_generator": lambda theta, size, align: run(
        "affine_grid", theta, size=size, align_corners=align
    ),
    "col2im": _col2im,
    "mse_loss": lambda x, target, reduction=1: _loss("mse_loss", x, target, reduction=reduction),
    "huber_loss": lambda x, target, how=1, delta=1.0: _loss(
        "huber_loss", x, target, reduction=how, delta=delta
    ),
    "smooth_l1_loss": lambda x, target, how=1, beta=1.0: _loss(
        "smooth_l1_loss", x, target, reduction=how, beta=beta
    ),
    "binary_cross_entropy": lambda x, target, weight=None, how=1: _loss(
        "binary_cross_entropy", x, target, weight, reduction=how
    ),
    "binary_cross_entropy_with_logits": lambda x, target, weight=None, positive=None, how=1: _loss(
        "binary_cross_entropy_with_logits", x, target, weight, positive, reduction=how
    ),
    **dict.fromkeys(("nll_loss_forward", "nll_loss2d_forward"), _nll_loss),
    **{name: partial(lambda name, x, dim: run(name, x, axis=dim), name) for name in ("cummax", "cummin")},
}
