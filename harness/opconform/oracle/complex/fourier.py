"""Fourier transforms. One rule judges them all; the real and Hermitian ones cut or weigh its data."""

from functools import partial
from math import log2, prod
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.results import as_complex, gradient_of, normwise
from opconform.oracle.operands import doubt, opened, track
from opconform.oracle.tape import Cotangent
from opconform.oracle.trace import current
from opconform.oracle.tracked import rule

Axes = tuple[int, ...]
_POWERS = {"backward": 0, None: 0, "ortho": 0.5, "forward": 1}  # of 1/n, in a forward transform
_SCATTER = 3  # how far a sum of independent errors strays, against their root sum of squares


def _transform(z: Complex, axes: Axes, is_inverse: bool, power: float) -> Complex:
    """Σ z·exp(∓2πi·jk/n) / n^power.

    Each of about log n passes rounds every element. Those errors are spread over all outputs as the input's
    2-norm is, but where the input is regular they gather in a few, as the largest output does.
    """
    precision, values, n = current().precision, z.value, prod(z.shape[axis] for axis in axes)
    current().spend(z.size)
    scale = precision.wide.type(n) ** -precision.wide.type(power)
    unscaled = partial(np.fft.ifftn, norm="forward") if is_inverse else np.fft.fftn
    value = unscaled(values, axes=axes) * scale
    add_up = partial(np.sum, axis=axes, keepdims=True)
    size, modulus = np.abs(values), np.abs(value)
    mass, length = add_up(size), np.sqrt(add_up(size * size))

    passes = log2(n) + 2
    own = (
        (precision.eps + precision.storage_eps) * passes * (length * scale + modulus.max(axes, keepdims=True))
    )
    own = own + np.minimum(mass, n * passes * precision.wide.type(precision.underflow))
    error, slack = doubt(z)
    carried = None
    if error is not None:
        spread = np.sqrt(add_up(error * error))
        shared = np.nan_to_num(spread / length) * modulus  # as from a common factor
        carried = np.minimum(add_up(error) * scale, _SCATTER * spread * scale + shared)
    # Bluestein's convolution, which serves any length, has sums up to 4n times the input's.
    slack = opened(None if slack is None else add_up(slack) * scale, ~(mass * (4 * n) < precision.largest))

    def backward(arrived: dict[int, Cotangent]) -> Any:
        return list(map(Cotangent, _transform(gradient_of(arrived), axes, not is_inverse, power).parts))

    return normwise([z], value, own, carried, [slack, slack]).join_tape([z], backward)


def _resized(z: Any, axes: Axes, sizes: Any) -> Any:
    """Cut, or padded with zeros, at the far end of each axis."""
    wanted = [dict(zip(axes, sizes, strict=True)).get(axis, size) for axis, size in enumerate(z.shape)]
    widths = [(0, max(new - old, 0)) for new, old in zip(wanted, z.shape, strict=True)]
    cut = z[tuple(map(slice, wanted))] if tuple(wanted) != z.shape else z
    return np.pad(cut, widths) if np.any(widths) else cut


def _fourier(
    kind: str, is_inverse: bool, item: Any, s: Any = None, axes: Any = None, norm: Any = None
) -> Any:
    """`kind` says which side is real, and so has only half of its spectrum along the last axis."""
    z = as_complex(item)
    if axes is None:
        axes = range(z.ndim) if s is None else range(-len(s), 0)
    axes = normalize_axis_tuple(tuple(axes), z.ndim)
    sizes = [z.shape[axis] if s is None or s[place] == -1 else s[place] for place, axis in enumerate(axes)]
    if kind == "to real" and s is None:
        sizes[-1] = 2 * (sizes[-1] - 1)
    if min(sizes, default=0) < 1:
        raise ValueError(f"a transform needs at least one point along each axis, not {sizes}")
    power = 1 - _POWERS[norm] if is_inverse else _POWERS[norm]
    last, half = axes[-1:], [sizes[-1] // 2 + 1]
    if kind == "from real":
        if track(item).is_complex:
            raise ValueError("this transform takes real numbers")
        return _resized(_transform(_resized(z, axes, sizes), axes, is_inverse, power), last, half)
    if kind == "complex":
        return _transform(_resized(z, axes, sizes), axes, is_inverse, power)
    # Each frequency stands for its mirror image too, unless it is its own.
    weights = np.where(np.arange(half[0]) * 2 % sizes[-1] == 0, 1.0, 2.0).reshape(
        -1, *[1] * (z.ndim - 1 - last[0])
    )
    weighted = Complex(*(part * weights for part in _resized(z, last, half).parts))
    return _transform(_resized(weighted, axes, sizes), axes, is_inverse, power).re


def _along_one(
    kind: str, is_inverse: bool, item: Any, n: Any = None, axis: int = -1, norm: Any = None
) -> Any:
    return _fourier(kind, is_inverse, item, None if n is None else [n], [axis], norm)


for _name, _kind in (("fft", "complex"), ("ifft", "complex"), ("rfft", "from real"), ("irfft", "to real")):
    _facts = _kind, _name.startswith("i")
    rule(_name, takes_complex=True)(partial(_along_one, *_facts))
    rule(f"{_name}n", takes_complex=True)(partial(_fourier, *_facts))
    rule(f"{_name}2", takes_complex=True)(partial(_fourier, *_facts, axes=(-2, -1)))
rule("hfft", takes_complex=True)(partial(_along_one, "to real", False))
rule("ihfft", takes_complex=True)(partial(_along_one, "from real", True))
