"""JAX. Each file beside this one adapts a family of operators."""

import os
from functools import partial
from types import SimpleNamespace

from opconform.dtypes import DTYPES
from opconform.errors import BackendError, describe
from opconform_backends._adapters import (
    FILLINGS_PER_COMPILATION,
    Adapters,
    Function,
    import_extra,
    import_families,
)

operator = Adapters()
_EAGER: set[Function] = set()


def eager(adapter: Function) -> Function:
    """Marks an adapter that cannot be traced, since the shape of its result depends on values."""
    _EAGER.add(adapter)
    return adapter


def hooks(device: str = "cpu") -> SimpleNamespace:
    """`device` is a platform, such as cpu, gpu or tpu."""
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or each worker asks for 75% of a GPU
    jax = import_extra("jax")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    from opconform_backends.jax import _calls

    try:
        place = jax.devices(device)[0]
    except RuntimeError as error:
        raise BackendError(f"the jax backend cannot use device={device}: {describe(error)}") from None
    return SimpleNamespace(
        DTYPES=tuple(DTYPES),
        DEVICE=place.platform,
        IMMUTABLE=True,
        CASES_PER_SHAPE=FILLINGS_PER_COMPILATION,
        to_device=partial(_calls.to_device, place),
        to_host=_calls.to_host,
        vjp=_calls.vjp,
    )


def configure(device: str = "cpu") -> SimpleNamespace:
    namespace = hooks(device)
    from opconform_backends.jax import _calls

    import_families(__name__)
    for name, adapter in operator.items():
        if adapter in _EAGER:
            setattr(namespace, name, adapter)
        else:
            vars(namespace).update({name + suffix: way(adapter) for suffix, way in _calls.WAYS.items()})
    del namespace.eigvals_grad  # so that `vjp` finds it, and can say in which order it took the eigenvalues
    return namespace
