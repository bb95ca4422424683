"""NumPy on the CPU."""

from functools import partial
from types import ModuleType, SimpleNamespace

import numpy as np

from opconform.dtypes import DTYPES, Array
from opconform_backends._array_kernels import namespace, standard
from opconform_backends._array_kernels.family import Kernel


def _ordering(name: str) -> Kernel:
    """NumPy has `descending`, which the shared kernels do without for CuPy's sake."""

    def call(
        xp: ModuleType, x: Array, *, axis: int = -1, descending: bool = False, stable: bool = True
    ) -> Array:
        if x.dtype.type.__module__ == "ml_dtypes":  # NumPy sorts the types of ml_dtypes only upward
            return getattr(standard, name)(xp, x, axis=axis, descending=descending, stable=stable)
        return getattr(xp, name)(x, axis, descending=descending, stable=stable)

    return call


def configure() -> SimpleNamespace:
    # Infinities and NaN are results here, not accidents to warn of.
    scope = partial(np.errstate, all="ignore")
    kernels = namespace(np, scope, sort=_ordering("sort"), argsort=_ordering("argsort"))
    return SimpleNamespace(**vars(kernels), DTYPES=tuple(DTYPES))
