"""Eigenvalues and singular values, and their vectors. A vector is one of the right ones: its sign is free."""

from collections import namedtuple
from typing import Any

import numpy as np

from opconform.cases.matrices import adjoint
from opconform.dtypes import Array, float_limits
from opconform.oracle.linalg.parts import on_tape, radius_of, rule, value_of
from opconform.oracle.linalg.stack import ANY_DIRECTION, Stack, length
from opconform.oracle.trace import Unjudgeable, current

_Eigen = namedtuple("_Eigen", "eigenvalues eigenvectors")
_SVD = namedtuple("_SVD", "U S Vh")
_DEFLATION = 50  # LAPACK takes squares within 100·eps for converged, and so merges singular values this close


def _distances(row: Array) -> Array:
    """Between each two, with infinity between one and itself."""
    return np.where(np.eye(row.shape[-1], dtype=bool), np.inf, np.abs(row - row.mT))


def _gaps(row: Array) -> Array:
    return _distances(row).min(-2, keepdims=True, initial=np.inf)


def _values(a: Stack, row: Array, vectors: Any, is_singular: bool) -> Any:
    """A change of the matrix moves none by more than its norm. `vectors()` gives the left and right ones."""

    def backward(cotangent: Any) -> Any:
        """Close values mix their vectors, which matters only as far as their cotangents differ."""
        (left, right), g = vectors(), value_of(cotangent)[..., None, :]
        mixing = np.abs(g - g.mT) * np.minimum(a.turn(_distances(row)), 1)
        own = np.abs(g) * (a.turn(row) if is_singular else a.share) + radius_of(cotangent)[..., None, :]
        error = length(mixing) + own.max(-1, keepdims=True, initial=0)
        return a.result(
            (left * np.where(np.isfinite(g), g, 0).astype(float)) @ right, error, ~(error < np.inf)
        )

    is_open = (a.norm - a.reach) * a.scale > a.precision.largest
    error = a.reach + row * (_DEFLATION * float_limits(a.precision.compute).eps) if is_singular else a.reach
    return on_tape(a.row(row * a.scale, error * a.scale, is_open), (a.x, backward))


def _over_differences(x: Any, values: Any) -> Any:
    """x[i, j] / (values[j] - values[i]), and zero on the diagonal."""
    is_diagonal = np.eye(x.shape[-1], dtype=bool)
    return np.where(is_diagonal, 0, x) / np.where(is_diagonal, 1, values[..., None, :] - values[..., None])


def _hermitian(item: Any, triangle: str) -> Stack:
    return Stack(item if triangle.upper() == "L" else adjoint(item), is_hermitian=True)


@rule("linalg.eigvalsh")
def _eigvalsh(item: Any, UPLO: str = "L") -> Any:
    a = _hermitian(item, UPLO)

    def vectors() -> tuple[Array, Array]:
        return (v := np.linalg.eigh(a.unit)[1]), adjoint(v)

    return _values(a, np.linalg.eigvalsh(a.unit)[..., None, :], vectors, is_singular=False)


@rule("linalg.eigh")
def _eigh(item: Any, UPLO: str = "L") -> Any:
    a = _hermitian(item, UPLO)
    row, columns = np.linalg.eigh(a.unit)
    row = row[..., None, :]
    w = _values(a, row, lambda: (columns, adjoint(columns)), is_singular=False)
    v, held = a.result(columns, a.turn(_gaps(row))), w.detached()

    def backward(g: Any) -> Any:
        inner = adjoint(v) @ g
        return v @ _over_differences((inner - adjoint(inner)) / 2, held) @ adjoint(v)

    return _Eigen(w, on_tape(v, (a.x, backward)))


@rule("linalg.svdvals")
def _svdvals(item: Any) -> Any:
    a = Stack(item)
    return _values(a, a.singular, lambda: np.linalg.svd(a.unit, False)[::2], is_singular=True)


def _through_left(g: Any, u: Any, s: Any, v: Any) -> Any:
    """The gradient of u·diag(s)·vᴴ, given u's."""
    inner, row, k = adjoint(u) @ g, s[..., None, :], s.shape[-1]
    skew, sums = inner - adjoint(inner), row + s[..., None]
    middle = _over_differences(skew, s) / sums * row
    if u.is_complex:
        middle = middle + skew * np.eye(k) / sums / 2
    left = u @ middle
    return (left + (g - u @ inner) / row if u.shape[-2] > k else left) @ adjoint(v)


@rule("linalg.svd")
def _svd(item: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    """The vectors past the first k span a space in any way, so no gradient flows through them."""
    if not compute_uv:
        return _svdvals(item)
    a = Stack(item)
    k = a.order
    current().spend(a.scale.size * max(a.rows, a.columns) * (max(a.rows, a.columns) if full_matrices else k))
    left, row, right = np.linalg.svd(a.unit, full_matrices)
    row = row[..., None, :]
    s = _values(a, row, lambda: (left[..., :k], right[..., :k, :]), is_singular=True)
    turn = a.turn(np.minimum(_gaps(row), row))

    def vectors(columns: Array) -> Any:
        widths = [(0, 0)] * (turn.ndim - 1) + [(0, columns.shape[-1] - k)]
        return a.result(columns, np.pad(turn, widths, constant_values=ANY_DIRECTION))

    u, v, held = vectors(left), vectors(adjoint(right)), s.detached()
    return _SVD(
        on_tape(u, (a.x, lambda g: _through_left(g[..., :k], u[..., :k], held, v[..., :k]))),
        s,
        adjoint(
            on_tape(v, (a.x, lambda g: adjoint(_through_left(g[..., :k], v[..., :k], held, u[..., :k]))))
        ),
    )


@rule("linalg.eig")
def _eig(item: Any) -> Any:
    """Always complex. A value may move by its own condition number, the length of its left vector.

    The vectors have no set length, so they are open.
    """
    a = Stack(item, is_square=True)
    row, right = (part.astype(complex) for part in np.linalg.eig(a.unit))
    row, (u, s, vh) = row[..., None, :], np.linalg.svd(right)
    left = (adjoint(vh) / np.maximum(s, 1e-30)[..., None, :]) @ adjoint(u)
    condition = length(left, -1).mT
    error = np.minimum(2 * a.reach * condition, 2 * (a.norm + a.reach))

    def backward(cotangent: Any) -> Any:
        g = value_of(cotangent)[..., None, :]
        turn = np.sum((error + error.mT) / _distances(row), -2, keepdims=True)
        share = turn + a.share * condition.sum(-1, keepdims=True)
        if not (share < 0.25).all():
            raise Unjudgeable("eigenvalues that may be repeated have no derivative")
        moved = 2 * np.abs(g) * share * condition.max(-1, keepdims=True, initial=0)
        total = np.sum(moved + radius_of(cotangent)[..., None, :] * condition, -1, keepdims=True)
        value = (adjoint(left) * g.astype(complex)) @ adjoint(right)
        return a.result(value, total)

    is_open = a.norm * a.scale > a.precision.largest
    return _Eigen(
        on_tape(a.row(row * a.scale, error * a.scale, is_open), (a.x, backward)),
        on_tape(a.result(right, 0, True), (a.x, lambda g: a.result(a.unit, 0, True))),
    )


rule("linalg.eigvals")(lambda x: _eig(x).eigenvalues)
