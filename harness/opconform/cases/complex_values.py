"""Complex tensors from the real patterns, which say how large the parts are. This says how they pair up."""

from dataclasses import replace
from math import log, pi

import numpy as np

from opconform.cases.patterns import PATTERNS, Fill, neighbours, special_values
from opconform.dtypes import Array, from_parts, part_type

# Their point is one value, or a few rare ones, so the other part must not hide them.
_RARE = ("nan", "infinity", "masked", "extremes")
# Their point is a property of the whole tensor, so every element is paired in the same way.
_REGULAR = ("whole", "normal", "positive", "negative", "constant", "sparse", "peak", "ramp", "offset")


def complex_values(pattern: str, whole: Fill) -> Array:
    fill = replace(whole, dtype=part_type(whole.dtype))
    if pattern == "specials":
        return _special_pairs(fill)
    if pattern == "near_one" and fill.variant % 2:  # long products that stay in range
        return _turned(fill, _drawn(pattern, fill)).astype(whole.dtype)
    first, again = _drawn(pattern, fill), _drawn(pattern, fill)
    if pattern in _REGULAR:
        second = _zeros(fill) if fill.random.random() < 0.15 else again
        is_swapped: Array | bool = fill.random.random() < 0.5
    elif pattern in (*_RARE, "one_special"):
        another = _drawn("one_special", replace(fill, variant=int(fill.random.integers(9))))
        second = [again, _zeros(fill), _drawn("normal", fill), again if pattern in _RARE else another][
            fill.random.integers(4)
        ]
        is_swapped = fill.random.random() < 0.5
    else:
        first = _with_branch_points(fill, first) if pattern == "landmarks" else first
        second, is_swapped = _any_partner(fill, again), fill.random.random(fill.count) < 0.5
    values = from_parts(np.where(is_swapped, second, first), np.where(is_swapped, first, second))
    if pattern == "landmarks":  # where the real part of log, or of log1p, cancels
        circle = _turned(fill, np.ones(fill.count)) - fill.among(np.array([0, 1]))
        values = np.where(fill.random.random(fill.count) < 0.1, circle.astype(whole.dtype), values)
    return values


def _drawn(pattern: str, fill: Fill) -> Array:
    return fill.cast(PATTERNS[pattern](fill))


def _zeros(fill: Fill) -> Array:
    """Of both signs, which pick the side of a cut."""
    return fill.cast(fill.signed(np.zeros(fill.count)))


def _turned(fill: Fill, moduli: Array) -> Array:
    return moduli * np.exp(1j * fill.uniform(-pi, pi))


def _any_partner(fill: Fill, alike: Array) -> Array:
    """For each element: of the same size, zero, just beside the axis, ordinary, or of any size."""
    beside = fill.cast(fill.log_uniform(fill.limits.smallest_normal, fill.limits.eps))
    partners = [alike, alike, _zeros(fill), beside, _drawn("normal", fill), _drawn("wide", fill)]
    return np.choose(fill.random.integers(len(partners), size=fill.count), partners)


def _with_branch_points(fill: Fill, landmarks: Array) -> Array:
    """Cuts end at ±1 and ±i. Just past where exp overflows, cosh and the parts of exp do not yet."""
    edge = log(fill.limits.largest)
    points = fill.cast(fill.signed(fill.among(np.array([1, 1, 1, edge + 0.2, edge + 0.6]))))
    points = neighbours(points, fill.among(np.array([0, 0, 0, 1, -1])))
    return np.where(fill.random.random(fill.count) < 0.4, points, landmarks)


def _special_pairs(fill: Fill) -> Array:
    """Every pair of special parts, where the tensor holds them. Other inputs have them in another order."""
    parts = special_values(fill.dtype)
    pairs = from_parts(parts[:, None], parts).ravel()
    return np.resize(fill.random.permutation(pairs), fill.count)
