"""Inverses, solutions and pseudo-inverses, whose allowances follow the condition number."""

from typing import Any

import numpy as np

from opconform.cases.matrices import adjoint, as_double, scale_of
from opconform.dtypes import Array, float_limits
from opconform.oracle.linalg.parts import estimate, on_tape, radius_of, rule, value_of
from opconform.oracle.linalg.stack import Stack, length
from opconform.oracle.operands import as_float, result_of
from opconform.oracle.trace import Unjudgeable, current

_NUMPY_CUTOFF = 1e-15  # np.linalg.pinv's, when it is given none


def may_be_singular(a: Stack) -> Array:
    return a.least <= 2 * a.reach


def _refuse_singular(a: Stack) -> None:
    if not current().is_for_gradient and (may_be_singular(a) & ~a.is_open).any():
        raise Unjudgeable("a matrix is singular to working precision, so a kernel may refuse it")


def _regular(a: Stack) -> Array:
    return np.where(may_be_singular(a), np.eye(a.order), a.unit)


def _solution(a: Stack, b: Any) -> Any:
    """With A + E for A, the solution moves by A⁻¹·E·x: each row of the inverse against each column of x."""
    value, blur, underflow = value_of(b), radius_of(b), 4 * a.order * a.precision.underflow
    is_wild = ~(np.isfinite(value) & np.isfinite(blur)).all(-2, keepdims=True)
    value, blur = np.where(is_wild, 0, value), np.where(is_wild, 0, blur)
    scale = scale_of(value.mT[..., None])[..., 0].mT  # of each column
    unit, regular, ratio = as_double(value / scale), _regular(a), scale / a.scale
    x, rows = np.linalg.solve(regular, unit), length(np.linalg.inv(regular), -1)

    residual = a.reach * length(x, -2) + length(blur / scale, -2)
    lost = underflow * (1 / a.scale + a.norm) * (length(unit, -2) > 0)  # in b, and in x as it is built
    error = rows * (residual * ratio + lost) / (1 - a.reach / a.least)
    sizes = a.norm * a.scale, 1 / (a.least * a.scale), length(x, -2) * np.maximum(ratio, a.norm * scale)
    is_open = a.is_open | is_wild | may_be_singular(a)
    for size in sizes:
        is_open = is_open | a.overflows(size)
    return estimate([a.x, b], x * ratio, error, is_open)


def inverse(item: Any) -> Any:
    """Off the tape, and open where there may be none."""
    a = item if isinstance(item, Stack) else Stack(item, is_square=True)
    return _solution(a, as_float(np.eye(a.order)))


@rule("linalg.inv")
def _inv(item: Any) -> Any:
    a = Stack(item, is_square=True)
    _refuse_singular(a)
    y = inverse(a)
    return on_tape(y, (a.x, lambda g: -(adjoint(y) @ g @ adjoint(y))))


@rule("linalg.solve")
def _solve(left: Any, right: Any) -> Any:
    a, b = Stack(left, is_square=True), as_float(right)
    if b.ndim == 1:
        return _solve(left, b[:, None])[..., 0]
    _refuse_singular(a)
    current().spend(np.broadcast(a.scale, np.empty(b.shape, bool)).size)
    y, held = _solution(a, b), a.x.detached()

    def to_b(g: Any) -> Any:
        return _solution(Stack(adjoint(held)), g)

    return on_tape(y, (a.x, lambda g: -(to_b(g) @ adjoint(y))), (b, to_b))


def _kept(a: Stack, rtol: Any) -> tuple[Array, Array]:
    """Which singular values are above the cutoff, and which are too close to call.

    The default cutoff is itself a bound on rounding. So that a matrix of low rank can be judged by it, a
    singular value gets less room here than elsewhere.
    """
    eps, side = float_limits(a.x.dtype).eps, max(a.rows, a.columns)
    cutoff = (side * eps if rtol is None else as_double(value_of(rtol))[..., None, None]) * a.norm
    noise = (3 + side / 2) * float_limits(a.precision.compute).eps * a.norm + a.blur
    room = np.where(a.singular < cutoff / 8, noise, a.reach)
    return a.singular > cutoff, (np.abs(a.singular - cutoff) <= room) & (a.norm + a.blur > 0)


@rule("linalg.matrix_rank")
def _matrix_rank(item: Any, *, rtol: Any = None) -> Any:
    a = Stack(item)
    is_kept, is_unsure = _kept(a, rtol)
    least, most = (is_kept & ~is_unsure).sum(-1)[..., 0], (is_kept | is_unsure).sum(-1)[..., 0]
    rank = is_kept.sum(-1)[..., 0]
    deviation = np.maximum(most - rank, rank - least)
    is_unspecified = np.any(a.is_open, (-2, -1))
    slack = np.where(is_unspecified, np.inf, deviation)
    return result_of([np.real(a.x)], rank, slack=slack)


def _through_pinv(x: Any, y: Any, g: Any) -> Any:
    """Grouped so that a tall matrix makes no large square one."""
    yh, gh = adjoint(y), adjoint(g)
    off_range, inner = gh @ (y @ yh), y @ gh
    return off_range - x @ (y @ off_range) + yh @ (inner - inner @ (y @ x) - g @ yh)


@rule("linalg.pinv")
def _pinv(item: Any, rcond: Any = None, *, rtol: Any = ...) -> Any:
    a = Stack(item)
    is_kept, is_unsure = _kept(a, rtol if rtol is not ... else _NUMPY_CUTOFF if rcond is None else rcond)
    u, s, vh = np.linalg.svd(a.unit, full_matrices=False)
    value = (adjoint(vh) * np.where(is_kept, 1 / s[..., None, :], 0)) @ adjoint(u)
    least = np.where(is_kept, a.singular, np.inf).min(-1, keepdims=True, initial=np.inf)
    dropped = np.where(is_kept, 0, a.singular).max(-1, keepdims=True, initial=0)
    gap = least - dropped
    error = 2 * a.reach / (least * (gap - 2 * a.reach)) / a.scale + a.order * a.precision.underflow
    is_open = is_unsure.any(-1, keepdims=True) | (gap <= 4 * a.reach) | a.overflows(1 / (least * a.scale))
    y, x = a.result(value / a.scale, error, is_open), a.x.detached()

    def backward(g: Any) -> Any:
        """At constant rank. Where more than rounding was cut off, no library's formula is the derivative."""
        is_tall = a.rows >= a.columns
        whole = _through_pinv(x, y, g) if is_tall else adjoint(_through_pinv(*map(adjoint, (x, y, g))))
        return whole + a.result(np.zeros_like(a.scale), 0, dropped > a.reach)

    return on_tape(y, (a.x, backward))
