"""Products of matrices and vectors."""

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node, need

offer = Family()
offer.rename(matmul="MatMul", det="Det")


@offer
def fc(x: Array, w: Array, b: Array, axis: int, axis_w: int) -> Node:
    need(x.ndim == w.ndim == 2 and axis % 2 == axis_w % 2 == 1, "Gemm takes matrices")
    return Node("Gemm", x, w, b, transB=True)


@offer
def gemm(a: Array, b: Array, c: Array | None, trans_a: bool, trans_b: bool, **factors: float) -> Node:
    return Node("Gemm", a, b, c, transA=trans_a, transB=trans_b, **factors)


@offer
def einsum(operands: list[Array], equation: str) -> Node:
    return Node("Einsum", *operands, equation=equation)
