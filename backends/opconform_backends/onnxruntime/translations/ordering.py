"""Searching, sorting and sets."""

from functools import partial
from operator import itemgetter

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node, integers, need

offer = Family()


def _arg_extreme(op_type: str, x: Array, axis: int | None, keepdims: bool) -> Node:
    need(axis is not None or x.ndim == 1, f"{op_type} takes one axis")
    return Node(op_type, x, axis=axis, keepdims=keepdims)


@offer
def topk(x: Array, k: int, axis: int | None = None, largest: bool | None = None) -> Node:
    need(k != 0, "TopK's k is positive")
    return Node("TopK", x, integers(k), axis=axis, largest=largest).giving(2)


def _sorting(output: int, x: Array, axis: int, descending: bool, stable: bool = True) -> Node:
    """TopK of every element. ONNX has it put the lower index first among equals, so it is stable."""
    return topk(x, x.shape[axis], axis, descending).giving(2, itemgetter(output))


_VALUES, _INDICES, _INVERSE, _COUNTS = range(4)


def _unique(outputs: tuple[int, ...], x: Array) -> Node:
    need(_INVERSE not in outputs or x.ndim == 1, "Unique's inverse indices are flat")
    return Node("Unique", x).giving(max(outputs) + 1, itemgetter(*outputs))


offer.update(
    argmax=partial(_arg_extreme, "ArgMax"),
    argmin=partial(_arg_extreme, "ArgMin"),
    sort=partial(_sorting, _VALUES),
    argsort=partial(_sorting, _INDICES),
    unique_values=partial(_unique, (_VALUES,)),
    unique_counts=partial(_unique, (_VALUES, _COUNTS)),
    unique_inverse=partial(_unique, (_VALUES, _INVERSE)),
    unique_all=partial(_unique, (_VALUES, _INDICES, _INVERSE, _COUNTS)),
)


@offer
def nonzero(x: Array) -> Node:
    need(x.ndim, "NonZero takes a scalar too")
    return Node("NonZero", x).giving(1, lambda outputs: tuple(outputs[0]))
