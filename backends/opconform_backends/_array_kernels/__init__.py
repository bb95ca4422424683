"""One set of kernels for NumPy and CuPy, over an array namespace `xp`.

An operator that the library has is the library's own, in the dtype under test, with its faults left in.
The rest, and all gradients, compute 16-bit floats in float32 and round once.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial, wraps
from types import ModuleType, SimpleNamespace
from typing import Any

from opconform_backends._array_kernels import (
    activation,
    arithmetic,
    joining,
    linalg,
    linear,
    random,
    reduction,
    standard,
)
from opconform_backends._array_kernels.family import Kernel

_FAMILIES = [
    module.family for module in (activation, arithmetic, joining, linalg, linear, random, reduction, standard)
]

Scope = Callable[[], AbstractContextManager[Any]]


def namespace(xp: ModuleType, scope: Scope, **hooks: Kernel) -> SimpleNamespace:
    """A backend on the library `xp`. Hooks take `xp` first, as kernels do, and both run inside `scope()`."""
    kernels = {name: kernel for family in _FAMILIES for name, kernel in family.kernels_for(xp).items()}
    return SimpleNamespace(
        COMPOSITE=True,
        **{name: _scoped(partial(kernel, xp), scope) for name, kernel in (kernels | hooks).items()},
        **{name: rule for family in _FAMILIES for name, rule in family.inference_rules.items()},
    )


def _scoped(function: Kernel, scope: Scope) -> Kernel:
    @wraps(function)
    def call(*tensors: Any, **attributes: Any) -> Any:
        with scope():
            return function(*tensors, **attributes)

    return call
