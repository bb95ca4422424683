"""Gathering and scattering."""

from opconform.dtypes import Array, Shape
from opconform_backends.onnxruntime.node import Family, Node, integers, need, scalar

offer = Family()
offer.rename(
    embedding="Gather",
    gather_nd="GatherND",
    scatter_nd="ScatterND",
    scatter_elements="ScatterElements",
    compress="Compress",
    reverse_sequence="ReverseSequence",
)


@offer
def take(x: Array, indices: Array, axis: int | None) -> Node:
    need(axis is not None or x.ndim == 1, "Gather takes one axis")
    return Node("Gather", x, indices, axis=axis)


@offer
def take_along_axis(x: Array, indices: Array, axis: int) -> Node:
    return Node("GatherElements", x, indices, axis=axis)


@offer
def scatter_add(x: Array, indices: Array, updates: Array, axis: int | None = None) -> Node:
    return Node("ScatterElements", x, indices, updates, axis=axis, reduction="add")


@offer
def one_hot(indices: Array, values: Array, depth: int, axis: int | None = None) -> Node:
    need(indices.ndim, "OneHot takes no scalar")
    return Node("OneHot", indices, scalar(depth), values, axis=axis)


@offer
def slice_(x: Array, starts: Shape, ends: Shape, axes: Shape | None, steps: Shape | None) -> Node:
    return Node("Slice", x, *map(integers, (starts, ends, axes, steps)))
