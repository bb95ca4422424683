"""Gathers, scatters and slices."""

import builtins
from typing import Any

import jax.numpy as jnp
from jax import lax, nn
from numpy.lib.array_utils import normalize_axis_index

from opconform_backends._adapters import decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor

_METHODS = {"none": "set", "add": "add", "mul": "multiply", "max": "max", "min": "min"}

operator.update(
    embedding=lambda table, indices: jnp.take(table, indices, 0),
    take=lambda x, indices, axis: jnp.take(x, indices, axis),
    take_along_axis=lambda x, indices, axis: jnp.take_along_axis(x, indices, axis),
)


def _scatter(x: Tensor, places: Any, updates: Tensor, reduction: str) -> Tensor:
    return getattr(x.at[tuple(places)], _METHODS[reduction])(updates)


@operator
def scatter_elements(x: Tensor, indices: Tensor, updates: Tensor, axis: int, reduction: str) -> Tensor:
    places = list(jnp.indices(indices.shape, sparse=True))
    places[axis] = indices
    return _scatter(x, places, updates, reduction)


@operator
def scatter_add(x: Tensor, indices: Tensor, updates: Tensor, axis: int) -> Tensor:
    return scatter_elements(x, indices, updates, axis, "add")


@operator
def scatter_nd(x: Tensor, indices: Tensor, updates: Tensor, reduction: str) -> Tensor:
    return _scatter(x, jnp.unstack(indices, axis=-1), updates, reduction)


@operator
def gather_nd(x: Tensor, indices: Tensor, batch_dims: int) -> Tensor:
    return x[(*jnp.indices(indices.shape[:-1], sparse=True)[:batch_dims], *jnp.unstack(indices, axis=-1))]


@operator
def one_hot(indices: Tensor, values: Tensor, depth: int, axis: int) -> Tensor:
    places = jnp.where(indices < 0, indices + depth, indices)
    return jnp.where(nn.one_hot(places, depth, dtype=bool, axis=axis), values[1], values[0])


@operator
def slice(x: Tensor, starts: Any, ends: Any, axes: Any, steps: Any) -> Tensor:
    key = [builtins.slice(None)] * x.ndim
    for axis, start, end, step in zip(
        axes or range(x.ndim), starts, ends, steps or [1] * x.ndim, strict=False
    ):
        decline_if(step < 0 and start < -x.shape[axis], "a start that is clamped to the first element")
        key[axis] = builtins.slice(start, end, step)
    return x[tuple(key)]


@operator
def flatten(x: Tensor, axis: int) -> Tensor:
    """An axis of 1 at each end gives each half something to collapse."""
    axis = normalize_axis_index(axis - (axis < 0), x.ndim + 1)
    return lax.collapse(lax.collapse(x[None, ..., None], axis + 1), 0, axis + 1)
