"""The factorisations with a triangular factor: Cholesky's, and QR."""

from collections import namedtuple
from typing import Any

import numpy as np

from opconform.cases.matrices import adjoint, mirrored
from opconform.oracle.linalg.inverses import inverse
from opconform.oracle.linalg.parts import on_tape, rule
from opconform.oracle.linalg.stack import ANY_DIRECTION, Stack, length
from opconform.oracle.trace import Unjudgeable, Untrackable, current

_QR = namedtuple("_QR", "Q R")


@rule("linalg.cholesky")
def _cholesky(item: Any, *, upper: bool = False) -> Any:
    """With A + E for A, the factor L moves by L times the lower triangle of L⁻¹·E·L⁻ᴴ."""
    if upper:
        return adjoint(_cholesky(adjoint(item)))
    a = Stack(item, is_hermitian=True)
    least = np.linalg.eigvalsh(a.unit).min(-1, initial=np.inf)[..., None, None]
    may_fail = least <= 2 * a.reach
    if not current().is_for_gradient and (may_fail & ~a.is_open).any():
        raise Unjudgeable("a matrix is not positive definite to working precision, so a kernel may refuse it")
    factor, root = np.linalg.cholesky(np.where(may_fail, np.eye(a.order), a.unit)), np.sqrt(a.scale)
    rows = length(np.linalg.inv(factor), -1)
    error = np.abs(factor) @ np.tril(rows * rows.mT) * a.reach / (1 - a.reach / least)
    y = a.result(factor * root, error * root, may_fail)

    def backward(g: Any) -> Any:
        undo = inverse(y)
        return adjoint(undo) @ (mirrored(adjoint(y) @ np.tril(g)) / 2) @ undo

    return on_tape(y, (a.x, backward))


@rule("linalg.qr")
def _qr(item: Any, mode: str = "reduced") -> Any:
    """One of the right answers: each column of Q may change sign with its row of R."""
    if mode not in ("reduced", "complete"):
        raise Untrackable(f"the oracle's qr has no mode {mode!r}")
    a = Stack(item)
    k, is_extended = a.order, mode == "complete" and a.rows > a.columns
    current().spend(a.scale.size * a.rows * (a.rows if is_extended else k))
    q_value, r_value = np.linalg.qr(a.unit, mode)  # type: ignore[call-overload]
    turn = a.turn(np.linalg.svdvals(r_value[..., :k, :k]).min(-1, initial=np.inf)[..., None, None])
    is_open = a.overflows(a.norm * a.scale / 2)
    q = a.result(q_value, np.where(np.arange(q_value.shape[-1]) < k, turn, ANY_DIRECTION), is_open)
    error = np.triu(np.ones(r_value.shape[-2:])) * (turn * length(a.unit, -2) + a.reach)
    r, x = a.result(r_value * a.scale, error * a.scale, is_open), a.x.detached()

    def backward(to_q: Any, to_r: Any) -> Any:
        """The first k columns decide Q. The rest of R is Qᴴ times the rest of x."""
        if is_extended:
            raise Unjudgeable("a complete QR of a tall matrix has no derivative")
        to_q = to_q + x[..., k:] @ adjoint(to_r[..., k:])
        square = r[..., :k]
        middle = mirrored(square @ adjoint(np.triu(to_r[..., :k])) - adjoint(to_q) @ q)
        first = (to_q + q @ middle) @ adjoint(inverse(square))
        return np.concatenate([first, q @ to_r[..., k:]], -1)

    return _QR(
        on_tape(q, (a.x, lambda g: backward(g, np.zeros_like(r)))),
        on_tape(r, (a.x, lambda g: backward(np.zeros_like(q), g))),
    )
