"""The hooks, and the ways to call an adapter: compiled, differentiated, and for its shapes alone."""

import inspect
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from opconform.dtypes import Array
from opconform_backends._adapters import Function

Tensor = Any
_ONE_THREAD = {"xla_cpu_parallel_codegen_split_count": 1}  # to compile with; the workers fill the cores
_PROGRAMS_KEPT = 16  # each holds what was compiled for every shape that it has met


def to_device(device: Any, array: Array) -> Tensor:
    """A copy, since JAX may keep using the memory that it is given."""
    return jax.device_put(array.copy(), device)


def to_host(tensor: Tensor) -> Array:
    return np.asarray(tensor)


def _is_inexact(tensor: Tensor) -> bool:
    return jnp.issubdtype(tensor.dtype, jnp.inexact)


def _conjugate(tensor: Tensor) -> Tensor:
    return jnp.conj(tensor) if jnp.iscomplexobj(tensor) else tensor


def vjp(function: Callable[..., Any], dy: Any, *tensors: Any) -> Any:
    """JAX's complex gradients are the conjugates of dL/dRe + i·dL/dIm."""
    outputs, pull_back = jax.vjp(lambda *inputs: jax.tree.leaves(function(*inputs)), *tensors)
    pairs = zip(outputs, dy if isinstance(dy, tuple) else [dy], strict=True)
    found = pull_back(
        [np.zeros(y.shape, jax.dtypes.float0) if g is None else _conjugate(g) for y, g in pairs]
    )
    return jax.tree.map(lambda g: _conjugate(g) if _is_inexact(g) else None, found)


@lru_cache(maxsize=_PROGRAMS_KEPT)
def _program(function: Function, attributes: tuple[tuple[str, Any], ...], spelling: str) -> Function:
    """`spelling` tells apart attributes that are equal, such as 0, 0.0 and -0.0."""
    return jax.jit(partial(function, **dict(attributes)), compiler_options=_ONE_THREAD)


def kernel(adapter: Function) -> Function:
    @wraps(adapter)
    def call(*tensors: Any, **attributes: Any) -> Any:
        if any(isinstance(tensor, jax.core.Tracer) for tensor in tensors):
            return adapter(*tensors, **attributes)  # only an outermost program takes a compiler's options
        return _program(adapter, tuple(attributes.items()), repr(attributes))(*tensors)

    return call


def gradient(adapter: Function) -> Function:
    """Compiled as one program, as `jit(grad(f))` is."""

    def pulled_back(dy: Any, *tensors: Any, **attributes: Any) -> Any:
        return vjp(partial(adapter, **attributes), dy, *tensors)

    parameters = inspect.signature(adapter).parameters.values()
    vars(pulled_back)["__signature__"] = inspect.Signature(
        [inspect.Parameter("dy_", inspect.Parameter.POSITIONAL_ONLY), *parameters]
    )
    return kernel(pulled_back)


def inference(adapter: Function) -> Function:
    @wraps(adapter)
    def infer(*arrays: Any, **attributes: Any) -> Any:
        return jax.eval_shape(_program(adapter, tuple(attributes.items()), repr(attributes)), *arrays)

    return infer


WAYS = {"": kernel, "_grad": gradient, "_infer": inference}
