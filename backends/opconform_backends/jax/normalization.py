"""Normalisations, each `jax.nn.standardize` over its axes."""

from functools import partial

import jax
import jax.numpy as jnp
from jax import lax

from opconform_backends._adapters import decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor

# The default algorithm takes the variance as mean(x²) - mean(x)², and is documented to cancel.
_standardize = partial(jax.nn.standardize, algorithm="stable")


def _by_channel(vector: Tensor, x: Tensor) -> Tensor:
    return lax.expand_dims(vector, range(1, x.ndim - 1))


def _affine(normal: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return normal * _by_channel(weight, normal) + _by_channel(bias, normal)


@operator
def layer_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    return _standardize(x, epsilon=eps) * weight + bias


@operator
def rms_norm(x: Tensor, weight: Tensor, eps: float) -> Tensor:
    return _standardize(x, mean=jnp.zeros((), x.dtype), epsilon=eps) * weight


@operator
def group_norm(x: Tensor, weight: Tensor, bias: Tensor, groups: int, eps: float) -> Tensor:
    grouped = x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:])
    normal = _standardize(grouped, tuple(range(2, grouped.ndim)), epsilon=eps)
    return _affine(normal.reshape(x.shape), weight, bias)


@operator
def instance_norm(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    return _affine(_standardize(x, tuple(range(2, x.ndim)), epsilon=eps), weight, bias)


@operator
def batch_norm(x: Tensor, mean: Tensor, var: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    normal = _standardize(x, 0, _by_channel(mean, x), _by_channel(var, x), eps)
    return _affine(normal, weight, bias)


@operator
def batch_norm_training(
    x: Tensor,
    mean: Tensor,
    var: Tensor,
    weight: Tensor,
    bias: Tensor,
    eps: float,
    momentum: float,
    unbiased: bool,
) -> tuple[Tensor, ...]:
    axes, batch = (0, *range(2, x.ndim)), lax.stop_gradient(x)
    pairs = ((mean, batch.mean(axes)), (var, batch.var(axes, ddof=int(unbiased))))
    running = [momentum * old + (1 - momentum) * new for old, new in pairs]
    return _affine(_standardize(x, axes, epsilon=eps), weight, bias), *running


@operator
def mean_variance_normalization(x: Tensor, axes: tuple[int, ...], eps: float) -> Tensor:
    decline_if(eps, "an eps outside the root")
    return _standardize(x, axes, epsilon=0.0)
