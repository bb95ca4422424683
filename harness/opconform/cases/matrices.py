"""Stacks of matrices for an input's `matrix` key. Values drawn one by one never have these structures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.case import Rejected
from opconform.cases.choices import Choices
from opconform.dtypes import Array, Shape, compute_type, float_limits, is_complex, is_inexact

HERMITIAN = ("hermitian", "positive_definite")
_EXPONENTS = (-1000, 1000)  # of scales whose reciprocals a double holds


def adjoint(x: Any) -> Any:
    return np.conj(x).mT


def scale_of(x: Array) -> Array:
    """For each matrix, a power of two near its largest element, so that dividing by it is exact."""
    peak = np.maximum(abs(x.real), abs(x.imag)).max((-2, -1), keepdims=True, initial=0)
    return np.ldexp(np.ones_like(peak), np.clip(np.frexp(peak)[1] - 1, *_EXPONENTS))


def as_double(x: Array) -> Array:
    return x.astype(np.complex128 if is_complex(x.dtype) else np.float64)


def mirrored(x: Any) -> Any:
    """The Hermitian matrix that has this lower triangle."""
    return np.tril(x, -1) + adjoint(np.tril(x, -1)) + x.real * np.eye(x.shape[-1])


def _worst_condition(shape: Shape, dtype: np.dtype) -> float:
    """Past this, rounding could make a matrix singular, and a kernel may refuse it."""
    return 1 / (64 * (max(shape[-2:]) + 4) * float_limits(compute_type(dtype)).eps)


@dataclass(frozen=True)
class _Maker:
    random: np.random.Generator
    shape: Shape
    dtype: np.dtype
    kind: str

    @property
    def order(self) -> int:
        return min(self.shape[-2:])

    @property
    def eye(self) -> Array:
        return np.eye(self.shape[-2], self.shape[-1])

    def normal(self, *sides: int) -> Array:
        real, imag = self.random.standard_normal((2, *self.shape[:-2], *sides))
        return real + 1j * imag if is_complex(self.dtype) else real

    def with_spectrum(self, sizes: Array) -> Array:
        """With these singular values, and singular vectors at random."""
        left, right = (np.linalg.qr(self.normal(side, self.order))[0] for side in self.shape[-2:])
        if self.kind != "positive_definite":
            sizes = sizes * self.random.choice([-1, 1], (*self.shape[:-2], 1, self.order))
        return (left * sizes) @ adjoint(left if self.kind in HERMITIAN else right)


def well_conditioned(make: _Maker) -> Array:
    """The determinant stays in range at any size."""
    return make.with_spectrum(2 ** make.random.uniform(-0.5, 0.5, make.order))


def ill_conditioned(make: _Maker) -> Array:
    """The singular values fall evenly, or all at the last, or all after the first."""
    condition = _worst_condition(make.shape, make.dtype) ** make.random.choice([0.4, 0.7, 0.95, 0.95, 1.5])
    fall = np.linspace(0, 1, make.order)
    return make.with_spectrum(condition ** -make.random.choice([fall, fall, np.floor(fall), np.ceil(fall)]))


def repeated(make: _Maker) -> Array:
    """Eigenvalues or singular values that are equal, or nearly."""
    apart = make.random.choice([0, float_limits(make.dtype).eps ** 0.5]) * make.random.random(make.order)
    return make.with_spectrum(make.random.choice([0.5, 2], make.order) + apart)


def rank_deficient(make: _Maker) -> Array:
    """Small integers, so that it is exactly singular."""
    rank = int(make.random.choice([make.order - 1, make.order - 1, make.order // 2, min(make.order - 1, 1)]))
    left, right = (np.round(make.normal(side, rank) * 1.5) for side in make.shape[-2:])
    return left @ adjoint(left if make.kind in HERMITIAN else right)


def needs_pivot(make: _Maker) -> Array:
    small = make.random.choice([0, float_limits(make.dtype).eps ** 0.75])
    return well_conditioned(make) * np.where(make.eye, small, 1)


def permutation(make: _Maker) -> Array:
    return make.random.permuted(np.broadcast_to(np.arange(make.shape[-2]), make.shape[:-1]), axis=-1)[
        ..., None
    ] == np.arange(make.shape[-1])


def banded(make: _Maker) -> Array:
    """Diagonal, tridiagonal or triangular: columns with nothing to eliminate, and blocks that split off."""
    below, above = make.random.choice([(0, 0), (0, 0), (1, 1), (0, max(make.shape)), (max(make.shape), 0)])
    x = make.normal(*make.shape[-2:]) / make.order**0.5 + make.eye
    return np.triu(np.tril(x, above), -below)


def graded(make: _Maker) -> Array:
    """Rows and columns of very different sizes."""
    rows, columns = (np.geomspace(1, 0.05, side)[:: make.random.choice([1, -1])] for side in make.shape[-2:])
    return well_conditioned(make) * rows[:, None] * (rows if make.kind in HERMITIAN else columns)


_STRUCTURES: tuple[Callable[[_Maker], Array] | None, ...] = (
    *[None] * 5,  # as the case's pattern filled it
    *(well_conditioned, ill_conditioned, rank_deficient) * 2,
    *(ill_conditioned, repeated, needs_pivot, permutation, banded, graded),
)
_SCALES = (*["one"] * 7, "each its own", "huge", "tiny", "largest", "smallest")


def structured(drawn: Array, kind: str, choices: Choices) -> Array:
    """The values as they were drawn, or in their place matrices of some structure and scale."""
    structure, scale = choices.pick("matrix", _STRUCTURES), choices.pick("matrix scale", _SCALES)
    if structure is None or drawn.ndim < 2 or not drawn.size or not is_inexact(drawn.dtype):
        return drawn
    random = np.random.Generator(np.random.PCG64([choices.integer("seed", 0, 2**32), 2]))
    x, limits = structure(_Maker(random, drawn.shape, drawn.dtype, kind)) * 1.0, float_limits(drawn.dtype)
    if scale in ("largest", "smallest"):
        x = x / np.maximum(np.linalg.matrix_norm(x, ord=2, keepdims=True), 1e-3)
    exponents = {
        "each its own": np.log2(limits.eps) * random.integers(-1, 2, (*x.shape[:-2], 1, 1)),
        "huge": np.log2(limits.largest) * 0.6,  # squares overflow
        "tiny": np.log2(limits.smallest_normal) * 0.6,
        "smallest": np.log2(limits.smallest_normal / limits.eps),
    }
    factor = 0.9 * limits.largest if scale == "largest" else 2 ** np.round(exponents.get(scale, 0))
    return (x * factor).astype(drawn.dtype)


def of_kind(values: Array, kind: str) -> Array:
    """Mends each matrix that is not of the kind. The others stay as they are, so that a case can shrink."""
    if values.ndim < 2 or not is_inexact(values.dtype):
        raise Rejected("a `matrix` has two axes or more, and is real or complex")
    if kind in HERMITIAN and values.shape[-2] != values.shape[-1]:
        raise Rejected("a Hermitian `matrix` is square")
    if not values.size:
        return values
    limits, x = float_limits(values.dtype), as_double(np.where(np.isfinite(values), values, 1))
    x = mirrored(x) if kind in HERMITIAN else x
    scale = scale_of(x)
    unit, eye = x / scale, np.eye(*x.shape[-2:])
    norm = np.linalg.matrix_norm(unit, ord=2, keepdims=True)
    if kind in ("full_rank", "positive_definite"):
        if kind == "full_rank":
            least = np.linalg.matrix_norm(unit[..., : x.shape[-2]], ord=-2, keepdims=True)
        else:
            least = np.linalg.eigvalsh(unit)[..., :1, None]
        floor = 64 * max(x.shape[-2:]) * limits.smallest_normal / scale
        is_sound = least > np.maximum(norm / _worst_condition(x.shape, values.dtype), floor)
        lift = 2 * norm if kind == "full_rank" else norm / 8 - least
        shift = np.where(is_sound, 0, np.where(norm > 0, lift + 2 * floor, 1 / scale))
        unit, norm = unit + shift * eye, norm + shift
    # Every singular value is in range. Elimination and reflections need some room above that.
    room = limits.largest * (1 / 16 if kind == "full_rank" else 0.95) / scale
    excess = np.maximum(norm / room, 1)
    exponent = np.ceil(np.log2(excess))
    return (unit / 2**exponent * scale).astype(values.dtype)
