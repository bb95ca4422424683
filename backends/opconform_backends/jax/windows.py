"""Convolutions and pools of every rank, called as Flax's layers call them. The former take no bias."""

from math import prod

import jax.numpy as jnp
from jax import lax

from opconform_backends._adapters import Function, decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor

Sizes = tuple[int, ...]


def _both_ends(padding: Sizes) -> list[tuple[int, int]]:
    return [(width, width) for width in padding]


def _conv(x: Tensor, w: Tensor, stride: Sizes, padding: Sizes, dilation: Sizes, groups: int) -> Tensor:
    return lax.conv_general_dilated(x, w, stride, _both_ends(padding), None, dilation, None, groups)


def _conv_transpose(
    x: Tensor, w: Tensor, stride: Sizes, padding: Sizes, dilation: Sizes, output_padding: Sizes | None
) -> Tensor:
    """JAX counts the zeros around the spread-out input, and not what is cut from the output."""
    zeros = [gap * (k - 1) - p for gap, k, p in zip(dilation, w.shape[2:], padding, strict=True)]
    ends = [(z, z + extra) for z, extra in zip(zeros, output_padding or [0] * len(zeros), strict=True)]
    layout = lax.ConvDimensionNumbers(*[tuple(range(x.ndim))] * 3)
    return lax.conv_transpose(x, w, stride, ends, dilation, layout, transpose_kernel=True)


def _pool(x: Tensor, start: float, join: Function, kernel: Sizes, stride: Sizes, padding: Sizes) -> Tensor:
    return lax.reduce_window(x, start, join, (1, 1, *kernel), (1, 1, *stride), _both_ends((0, 0, *padding)))


def _max_pool(x: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes) -> Tensor:
    return _pool(x, -jnp.inf, lax.max, kernel, stride, padding)


def _avg_pool(x: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes, count_include_pad: bool) -> Tensor:
    def sums(image: Tensor) -> Tensor:
        return _pool(image, 0.0, lax.add, kernel, stride, padding)

    counts = prod(kernel) if count_include_pad else sums(jnp.ones((1, 1, *x.shape[2:]), jnp.float32))
    return (sums(x) / counts).astype(x.dtype)


for _adapter in (_conv, _conv_transpose, _max_pool, _avg_pool):
    operator.update({f"{_adapter.__name__[1:]}{rank}d": _adapter for rank in (1, 2, 3)})


def _spatial(x: Tensor) -> Sizes:
    decline_if(x.ndim < 3, "a pool with no spatial axis")
    return tuple(range(2, x.ndim))


@operator
def global_average_pool(x: Tensor) -> Tensor:
    return jnp.mean(x, _spatial(x), keepdims=True)


@operator
def global_max_pool(x: Tensor) -> Tensor:
    return jnp.max(x, _spatial(x), keepdims=True)


@operator
def global_lp_pool(x: Tensor, p: int) -> Tensor:
    return jnp.linalg.vector_norm(x, axis=_spatial(x), keepdims=True, ord=p)


@operator
def im2col(x: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes) -> Tensor:
    patches = lax.conv_general_dilated_patches(x, kernel, stride, _both_ends(padding), None, dilation)
    return lax.collapse(patches, 2)
