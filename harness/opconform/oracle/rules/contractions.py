"""Every product that sums over axes, written with matmul."""

from functools import reduce
from math import prod
from string import ascii_letters
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from opconform.dtypes import is_inexact
from opconform.oracle.linalg.parts import estimate, value_of
from opconform.oracle.opening import open_where
from opconform.oracle.operands import track
from opconform.oracle.rules.sums import _own_error as error_of_sum
from opconform.oracle.trace import Untrackable, current
from opconform.oracle.tracked import rule

Term = tuple[str, Any]  # an operand, with a label for each axis


@rule("vecdot", "linalg.vecdot")
def _vecdot(a: Any, b: Any, axis: int = -1) -> Any:
    return (np.moveaxis(a, axis, -1)[..., None, :] @ np.moveaxis(b, axis, -1)[..., None])[..., 0, 0]


rule("vdot", takes_complex=True)(lambda a, b: np.conj(np.ravel(a)) @ np.ravel(b))
rule("matvec")(lambda a, b: (a @ b[..., None])[..., 0])
rule("vecmat")(lambda a, b: (a[..., None, :] @ b)[..., 0, :])
rule("linalg.multi_dot", takes_complex=True)(lambda arrays: reduce(np.dot, arrays))


@rule("kron", takes_complex=True)
def _kron(left: Any, right: Any) -> Any:
    rank = max(np.ndim(left), np.ndim(right))
    a, b = ((1,) * (rank - np.ndim(x)) + np.shape(x) for x in (left, right))
    y = np.reshape(left, [n for size in a for n in (size, 1)]) * np.reshape(
        right, [n for size in b for n in (1, size)]
    )
    return y.reshape([m * n for m, n in zip(a, b, strict=True)])


@rule("dot")
def _dot(a: Any, b: Any) -> Any:
    return a * b if 0 in (np.ndim(a), np.ndim(b)) else np.tensordot(a, b, (-1, -min(np.ndim(b), 2)))


@rule("tensordot", "linalg.tensordot")
def _tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    pairs = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    left, right = list(ascii_letters[: np.ndim(a)]), list(ascii_letters[26 : 26 + np.ndim(b)])
    for i, j in zip(
        normalize_axis_tuple(pairs[0], len(left)), normalize_axis_tuple(pairs[1], len(right)), strict=True
    ):
        right[j] = left[i]
    kept = [label for label in left + right if (label in left) != (label in right)]
    return _einsum(f"{''.join(left)},{''.join(right)}->{''.join(kept)}", a, b)


@rule("einsum")
def _einsum(subscripts: str, *items: Any, optimize: Any = None) -> Any:
    """Contracts from left to right, each pair as one matmul."""
    if not isinstance(subscripts, str):
        raise Untrackable("einsum has lists of axes", "write its subscripts as text")
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    spare = "".join(letter for letter in ascii_letters if letter not in subscripts)
    terms = [(labels, track(item)) for labels, item in zip(inputs.split(","), items, strict=True)]
    dots = [x.ndim - len(labels) + 3 if "..." in labels else 0 for labels, x in terms]
    batch = spare[: max(dots)]
    terms = [
        _without_repeats(s.replace("...", batch[len(batch) - n :]), x)
        for (s, x), n in zip(terms, dots, strict=True)
    ]
    implicit = "..." + "".join(
        sorted(label for label in inputs if label.isalpha() and inputs.count(label) == 1)
    )
    output = (output if arrow else implicit).replace("...", batch)
    operands, (labels, x) = list(terms), terms.pop(0)
    while terms:
        labels, x = _contract((labels, x), terms.pop(0), output + "".join(later for later, _ in terms))
    is_diagonal = len(labels) == len(output) < np.ndim(items[0]) and len(items) == 1
    labels, x = _summed_out(labels, x, output)
    if is_diagonal and is_inexact(x.dtype):
        x = x[..., None].sum(-1)  # a diagonal may be taken as a masked sum, which is no copy
    return _in_any_order(x.transpose([labels.index(label) for label in output]), operands, output)


def _in_any_order(y: Any, operands: list[Term], output: str) -> Any:
    """Where there are several sums, a kernel may take them in another order, or all as one."""
    labels = "".join(own for own, _ in operands)
    extent = {s: max(x.shape[own.index(s)] for own, x in operands if s in own) for s in labels}
    summed = [label for label in extent if label not in output]
    is_one_sum = len(operands) == 1 or (len(operands) == 2 and all(labels.count(s) == 2 for s in summed))
    if is_one_sum or not is_inexact(y.dtype):
        return y
    if not all(x.size for _, x in operands):  # a sum of no terms, which some order multiplies by the rest
        return open_where(not all(np.isfinite(value_of(x)).all() for _, x in operands), y)
    current().steps += 1  # so that its gradient may be regrouped too
    precision, count = current().precision, prod(extent[label] for label in summed)
    sizes = [np.abs(value_of(x)) for _, x in operands]
    mass = np.einsum(f"{','.join(own for own, _ in operands)}->{output}", *sizes, optimize=True)
    are_integers = all(getattr(x, "is_whole", False) for _, x in operands)
    if are_integers and np.max(mass) <= precision.max_exact_factor:  # a partial sum may become a factor
        return y
    most = count * prod(np.max(size, initial=1) for size in sizes)
    least = prod(np.min(size, where=size > 0, initial=1) for size in sizes)
    error = error_of_sum(count, mass, np.abs(value_of(y)))
    error = error + mass * (len(sizes) - 1) * (precision.product_eps + precision.storage_eps)
    lost = most * precision.underflow if least < precision.smallest_normal else 0
    zero = np.zeros_like(value_of(y))
    return y + estimate([y], zero, error + lost, not most <= precision.largest)


def _without_repeats(labels: str, x: Any) -> Term:
    for label in labels:
        while labels.count(label) > 1:
            first = labels.index(label)
            x, labels = (
                np.diagonal(x, 0, first, labels.index(label, first + 1)),
                labels.replace(label, "", 2) + label,
            )
    return labels, x


def _summed_out(labels: str, x: Any, needed: str) -> Term:
    axes = tuple(axis for axis, label in enumerate(labels) if label not in needed)
    dtype = x.dtype if x.dtype.kind in "iu" else None  # unlike np.sum, it does not widen integers
    return "".join(label for label in labels if label in needed), x.sum(axes, dtype) if axes else x


def _contract(first: Term, second: Term, needed: str) -> Term:
    (left, a), (right, b) = _summed_out(*first, needed + second[0]), _summed_out(*second, needed + first[0])
    extent = {
        label: size
        for labels, x in ((left, a), (right, b))
        for label, size in zip(labels, x.shape, strict=True)
        if size != 1
    }
    a, b = (
        np.broadcast_to(x, [extent.get(label, 1) for label in labels])
        for labels, x in ((left, a), (right, b))
    )
    batch = [label for label in left if label in right and label in needed]
    inner = [label for label in left if label in right and label not in needed]
    rows, columns = [s for s in left if s not in right], [s for s in right if s not in left]

    def as_matrices(labels: str, x: Any, down: list[str], across: list[str]) -> Any:
        size = dict(zip(labels, x.shape, strict=True))
        shape = [*(size[s] for s in batch), prod(size[s] for s in down), prod(size[s] for s in across)]
        return x.transpose([labels.index(s) for s in batch + down + across]).reshape(shape)

    y = as_matrices(left, a, rows, inner) @ as_matrices(right, b, inner, columns)
    free = [a.shape[left.index(s)] for s in rows] + [b.shape[right.index(s)] for s in columns]
    return "".join(batch + rows + columns), y.reshape([*y.shape[:-2], *free])
