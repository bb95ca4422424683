"""Maps a mask over a call's inputs onto the elements of one output."""

from functools import reduce
from itertools import combinations

import numpy as np

from opconform.dtypes import Array, Shape


def project_mask(mask: Array, shape: Shape, may_drop_any_axis: bool = False) -> Array:
    """Return `mask`, of booleans or bit flags, in `shape`. Axes that `shape` lacks are reduced with OR.

    Axes align as in broadcasting. With `may_drop_any_axis`, they may align as in a reduction. A mask that
    fits in neither way applies to every element if any of it is set.
    """
    extra = max(mask.ndim - len(shape), 0)
    if may_drop_any_axis and extra:
        reduced = (np.bitwise_or.reduce(mask, axes) for axes in combinations(range(mask.ndim), extra))
        if fitting := [each for each in reduced if each.shape == shape]:
            return np.asarray(reduce(np.bitwise_or, fitting))
    mask = np.asarray(np.bitwise_or.reduce(mask, tuple(range(extra))))
    pairs = list(zip(mask.shape, shape[len(shape) - mask.ndim :], strict=True))
    fits = all(own in (1, size) or size == 1 for own, size in pairs)
    axes = tuple(axis for axis, (own, size) in enumerate(pairs) if own != size or not fits)
    return np.broadcast_to(np.bitwise_or.reduce(mask, axes, keepdims=True), shape)
