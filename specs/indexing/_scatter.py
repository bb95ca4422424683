"""The references of the scatters, which differ only in where an update goes."""

from typing import Any

import numpy as np

_UFUNCS = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}


def _scattered(x: Any, places: tuple[Any, ...], updates: Any, reduction: str) -> Any:
    y = x.copy()
    if reduction == "none":
        y[places] = updates
    else:
        _UFUNCS[reduction].at(y, places, updates)
    return y


def scatter_nd(x: Any, indices: Any, updates: Any, reduction: str) -> Any:
    return _scattered(x, tuple(np.moveaxis(indices, -1, 0)), updates, reduction)


def scatter_elements(x: Any, indices: Any, updates: Any, axis: int, reduction: str = "add") -> Any:
    places = list(np.indices(indices.shape, sparse=True))
    places[axis] = indices
    return _scattered(x, tuple(places), updates, reduction)
