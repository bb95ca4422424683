"""A kernel may group a sum's terms, or a product's factors, otherwise than the reference does."""

from functools import reduce
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.operands import opened, peak_of
from opconform.oracle.trace import current
from opconform.oracle.tracked import Factor, Origin, Tracked

_MARGIN = 16  # room for the constants that a kernel folds into a product
_MOST_FACTORS = 8


def error_of_joining(a: Tracked, b: Tracked) -> Array | None:
    """A kernel may add one sum's terms straight onto the other operand, as it does with a bias."""
    if not a.terms and not b.terms:
        return None
    onto = np.abs(a.value) * b.terms + np.abs(b.value) * a.terms
    onto = onto if a.is_tame and b.is_tame else np.nan_to_num(onto, posinf=0)
    return onto * (current().precision.accumulator_eps / 2)


def product_facts(a: Tracked, b: Tracked, power: int) -> dict[str, Any]:
    """Of a·b, or with a power of -1, of a/b. A sum times a constant is still a sum."""
    factors = [(f, own * sign) for x, sign in ((a, 1), (b, power)) for f, own in x.factors or [(x.value, 1)]]
    constants = [x.origin is Origin.CONSTANT for x in (a, b)]
    terms = a.terms + b.terms if any(constants) and power == 1 else 0
    return {"factors": () if all(constants) else tuple(factors[:_MOST_FACTORS]), "terms": terms}


def slack_of_multiplying_out(a: Tracked, b: Tracked) -> Array | None:
    """Kernels fold a normalisation into one scale and shift, where an infinite scale makes NaN."""
    is_folded = (
        not current().is_elementwise and not (a.is_tame and b.is_tame) and (a.roundings or b.roundings)
    )
    return opened(None, np.isinf(a.value) | np.isinf(b.value)) if is_folded else None


def slack_of_extremes(inputs: list[Array]) -> Array | None:
    """A formula of several tensors has many honest forms, a·(b + c) and a·b + a·c among them.

    They part ways where an input is infinite, or so large that one more operation overflows.
    """
    high = current().precision.largest / _MARGIN
    try:
        return opened(None, reduce(np.logical_or, [np.abs(values).astype(float) > high for values in inputs]))
    except ValueError:  # they do not broadcast, so the formula leaves some of them out
        return None


def slack_of_any_order(factors: tuple[Factor, ...], magnitude: Array) -> Array | None:
    """Where some order of the factors leaves the range, the order decides the result.

    In a gradient there is always one more factor to come, dy.
    """
    trace = current()
    if len(factors) + trace.is_for_gradient < 3 or not magnitude.size:
        return None
    high, low = trace.precision.largest / _MARGIN, trace.precision.smallest_normal * _MARGIN
    sizes, bound = [np.abs(factor) for factor, _ in factors], low ** (1 / len(factors))
    if all(peak_of(size) < 1 / bound and not np.count_nonzero(size <= bound) for size in sizes):
        return None
    sizes = [
        np.where((size > 0) & (size < np.inf), size if power > 0 else 1 / size, 1)
        for size, (_, power) in zip(sizes, factors, strict=True)
    ]
    most = reduce(np.multiply, [np.maximum(size, 1) for size in sizes])
    least = reduce(np.multiply, [np.minimum(size, 1) for size in sizes])
    may_vanish = (least < low) & (magnitude > 0)
    must_overflow = magnitude / _MARGIN > trace.precision.largest
    slack = np.where(may_vanish, 2 * magnitude, 0) if may_vanish.any() else None
    return opened(slack, (most > high) & ~must_overflow)
