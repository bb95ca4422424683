"""Arithmetic, comparisons and bits."""

from functools import partial

import numpy as np
from onnx import helper

from opconform.dtypes import Array, is_float
from opconform_backends.onnxruntime.node import Family, Node, need, scalar

offer = Family()
offer.rename(
    **{op: op.title() for op in ("sin", "cos", "tan", "asin", "acos", "atan")},
    **{op: op.title() for op in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    **{op: op.title() for op in ("exp", "log", "sqrt", "pow", "reciprocal", "erf")},
    **{op: op.title() for op in ("abs", "ceil", "floor", "round", "add", "equal", "greater", "less")},
    subtract="Sub",
    multiply="Mul",
    divide="Div",
    remainder="Mod",
    negative="Neg",
    positive="Identity",
    maximum="Max",
    minimum="Min",
    greater_equal="GreaterOrEqual",
    less_equal="LessOrEqual",
    isinf="IsInf",
    isnan="IsNaN",
    logical_and="And",
    logical_or="Or",
    logical_xor="Xor",
    logical_not="Not",
    where="Where",
)


def _bitwise(of_integers: str, of_booleans: str, *tensors: Array) -> Node:
    return Node(of_booleans if tensors[0].dtype == bool else of_integers, *tensors)


offer.update({f"bitwise_{op.lower()}": partial(_bitwise, f"Bitwise{op}", op) for op in ("And", "Or", "Xor")})
offer["bitwise_invert"] = partial(_bitwise, "BitwiseNot", "Not")


@offer
def bitwise_left_shift(x1: Array, x2: Array) -> Node:
    return Node("BitShift", x1, x2, direction="LEFT")


@offer
def bitwise_right_shift(x1: Array, x2: Array) -> Node:
    return Node("BitShift", x1, x2, direction="RIGHT")


@offer
def floor_divide(x1: Array, x2: Array) -> Node:
    need(x1.dtype.kind == "u", "Div rounds down only for unsigned integers")
    return Node("Div", x1, x2)


@offer
def fmod(x1: Array, x2: Array) -> Node:
    return Node("Mod", x1, x2, fmod=True)


@offer
def sign(x: Array) -> Node:
    need(x.itemsize != 2 or not np.isnan(x).any(), "ONNX does not define Sign of NaN")
    return Node("Sign", x)


@offer
def square(x: Array) -> Node:
    return Node("Mul", x, x)


@offer
def cube(x: Array) -> Node:
    return Node("Pow", x, scalar(3, x.dtype))


@offer
def clip(x: Array, min: Array | None, max: Array | None) -> Node:
    need(all(bound is None or not bound.ndim for bound in (min, max)), "Clip's bounds are scalars")
    if is_float(x.dtype):  # ONNX defines an absent bound as the largest finite value
        min = np.array(-np.inf, x.dtype) if min is None else min
        max = np.array(np.inf, x.dtype) if max is None else max
    return Node("Clip", x, min, max)


@offer
def astype(x: Array, dtype: np.dtype, copy: bool = True) -> Node:
    # Without `saturate=0`, a float8 result would stop at the largest value.
    return Node(
        "Cast", x, to=helper.np_dtype_to_tensor_dtype(dtype), saturate=0 if "float8" in dtype.name else None
    )
