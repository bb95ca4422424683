"""Sums and matrix products of Lean arrays. Their floors leave out the errors of the terms."""

from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from opconform.dtypes import Array
from opconform.oracle.precision import Precision
from opconform.oracle.rules.sums import _own_error as error_of_sum
from opconform.oracle.screening.lean import RULES, Lean, lean_float, refuse
from opconform.oracle.trace import current

_FAR_FROM_UNDERFLOW = np.asarray(2.0**100)


def _may_be_whole(x: Lean) -> bool:
    """The oracle may hold a sum of whole numbers to be exact."""
    return not x.is_float or bool(x.value.flat[0] % 1 == 0 and (x.value == np.rint(x.value)).all())


@lru_cache(maxsize=256)
def _rates(count: int, precision: Precision) -> list[float]:
    """What a sum's error is at least: as a share of its value, and of its terms' magnitudes added up."""
    mass = _FAR_FROM_UNDERFLOW
    return [float(error_of_sum(count, mass, total) / mass) for total in (mass, 0 * mass)]


def _some(count: int) -> slice:
    """A long sum is allowed so much more than kernels need, that a few of its terms give floor enough."""
    return slice(max(count // 16, 64))


def _sum(x: Lean, axis: Any = None, dtype: None = None, keepdims: bool = False) -> Lean:
    if dtype is not None or _may_be_whole(x):
        refuse()
    terms: Any = x.value
    axes = tuple(range(terms.ndim)) if axis is None else normalize_axis_tuple(axis, terms.ndim)
    share, rate = _rates(prod(terms.shape[a] for a in axes), current().precision)

    def floor() -> Array:
        some = terms[tuple(_some(size) if a in axes else slice(None) for a, size in enumerate(terms.shape))]
        return np.abs(some).sum(axes, keepdims=keepdims) * rate

    return Lean(np.asarray(terms.sum(axes, keepdims=keepdims)), share, floor, 2)


def _mean(x: Lean, axis: Any = None, dtype: None = None, keepdims: bool = False) -> Any:
    total = _sum(x, axis, dtype, keepdims)
    return total / (x.size // total.size)


def _var(x: Lean, axis: Any = None, *, ddof: Any = 0, keepdims: bool = False, correction: Any = None) -> Any:
    deviation = x - _mean(x, axis, keepdims=True)
    total = _sum(deviation * deviation, axis, keepdims=keepdims)
    freedom = x.size // total.size - (ddof if correction is None else correction)
    return total / freedom if freedom > 0 else refuse()


def _matmul(*items: Any) -> Lean:
    operands = list(map(lean_float, items))
    a, b = (x.value for x in operands)
    if min(a.ndim, b.ndim) < 2 or all(map(_may_be_whole, operands)):
        refuse()
    current().spend(prod(np.broadcast_shapes(a.shape[:-2], b.shape[:-2])) * a.shape[-2] * b.shape[-1])
    precision = current().precision
    share, rate = (own + precision.product_eps for own in _rates(a.shape[-1], precision))
    some = _some(a.shape[-1])

    def floor() -> Array:
        if precision.storage_eps:  # the products may be rounded to 16 bits, which is far more
            return np.sqrt(np.square(a) @ np.square(b)) * precision.storage_eps
        return np.abs(a[..., some]) * rate @ np.abs(b[..., some, :])

    return Lean(a @ b, share, floor, 2)


RULES.update(sum=_sum, mean=_mean, var=_var, matmul=_matmul)
RULES["std"] = lambda *arguments, **options: np.sqrt(_var(*arguments, **options))
