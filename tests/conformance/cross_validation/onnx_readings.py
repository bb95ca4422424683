"""How an ONNX node reads as calls of our operators. Written apart from the backend, so as to check it too.

A reading takes the node's expected output (a list, if it has several), then its inputs and attributes under
ONNX's defaults. It yields each call that should give that output, and none if we have no such call.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

READINGS = defaultdict(list)


@dataclass
class Call:
    op: str
    expected: object
    tensors: tuple
    attributes: dict


def call(op, expected, /, *tensors, **attributes):
    return Call(op, expected, tensors, attributes)


def reads(op_type=None, **ops):
    """Files a reading under one ONNX operator, or under several, each with our name as a first argument."""

    def file(reading):
        if op_type:
            READINGS[op_type].append(reading)
        for name, op in ops.items():
            READINGS[name].append(
                lambda *arguments, op=op, **attributes: reading(op, *arguments, **attributes)
            )
        return reading

    return file


def ints(values):
    return tuple(map(int, values))


SAME_NAME = """
Abs Acos Acosh Add Asin Asinh Atan Atanh Ceil Cos Cosh Elu Equal Erf Exp Expm1 Floor Gelu Greater Less Log
Log1p MatMul Mish PRelu Reciprocal Relu Round Sigmoid Sign Sin Sinh Softmax Softplus Softsign Sqrt Tan Tanh
Where IsNaN Celu Compress Det Flatten Hardmax LRN Shrink SwiGLU
"""


@reads(
    **{name: name.lower() for name in SAME_NAME.split()},
    **{name: f"logical_{name.lower()}" for name in ("And", "Or", "Xor", "Not")},
    **{f"Bitwise{name}": f"bitwise_{name.lower()}" for name in ("And", "Or", "Xor")},
    BitwiseNot="bitwise_invert",
    GreaterOrEqual="greater_equal",
    LessOrEqual="less_equal",
    HardSigmoid="hard_sigmoid",
    HardSwish="hard_swish",
    LeakyRelu="leaky_relu",
    LogSoftmax="log_softmax",
    ThresholdedRelu="thresholded_relu",
    DepthToSpace="depth_to_space",
    SpaceToDepth="space_to_depth",
    GatherND="gather_nd",
    ReverseSequence="reverse_sequence",
    GlobalLpPool="global_lp_pool",
    GridSample="grid_sample",
    LpNormalization="lp_normalization",
    RotaryEmbedding="rotary_embedding",
    Identity="positive",
    Mul="multiply",
    Neg="negative",
    Sub="subtract",
)
def alike(op, y, *tensors, **attributes):
    yield call(op, y, *tensors, **attributes)


@reads(Max="maximum", Min="minimum", Sum="add", Pow="pow")
def of_two(op, y, *tensors):
    if len(tensors) == 2 and tensors[0].dtype == tensors[1].dtype:
        yield call(op, y, *tensors)


@reads("Div")
def divide(y, a, b):
    if a.dtype.kind not in "iu":
        yield call("divide", y, a, b)
    elif np.all((a >= 0) == (b >= 0)):  # else ONNX truncates
        yield call("floor_divide", y, a, b)


@reads("Mod")
def remainder(y, a, b, fmod=0):
    yield call("fmod" if fmod else "remainder", y, a, b)


@reads("BitShift")
def shift(y, x, by, direction):
    if np.all((by >= 0) & (by < 8 * x.itemsize)):
        yield call(f"bitwise_{direction.lower()}_shift", y, x, by)


@reads("IsInf")
def isinf(y, x, detect_negative=1, detect_positive=1):
    if detect_negative and detect_positive:
        yield call("isinf", y, x)


@reads("Clip")
def clip(y, x, low=None, high=None):
    yield call("clip", y, x, low, high)


@reads("Cast")
@reads("CastLike")
def cast(y, x, like=None, to=None, saturate=1, round_mode=None):
    if not (saturate and "float8" in y.dtype.name):
        yield call("astype", y, x, dtype=y.dtype)


@reads("Selu")
def selu(y, x, **attributes):
    yield call("selu", y, x, **{name.replace("gamma", "scale"): value for name, value in attributes.items()})


@reads("Swish")
def swish(y, x, alpha=1):
    if alpha == 1:
        yield call("swish", y, x)


def reduced(axes, noop_with_empty_axes):
    return ints(axes) if axes is not None and len(axes) else () if noop_with_empty_axes else None


@reads(
    ReduceSum="sum",
    ReduceProd="prod",
    ReduceMean="mean",
    ReduceLogSumExp="logsumexp",
    ReduceMax="max",
    ReduceMin="min",
    ReduceL1="reduce_l1",
    ReduceLogSum="reduce_log_sum",
    ReduceSumSquare="reduce_sum_square",
)
def reduction(op, y, x, axes=None, keepdims=1, noop_with_empty_axes=0):
    op = {"max": "any", "min": "all"}[op] if x.dtype == bool else op
    if x.size or op not in ("max", "min", "mean", "logsumexp"):
        yield call(op, y, x, axis=reduced(axes, noop_with_empty_axes), keepdims=bool(keepdims))


@reads(ReduceL1=1, ReduceL2=2)
def norm(order, y, x, axes=None, keepdims=1, noop_with_empty_axes=0):
    if x.size:
        axis = reduced(axes, noop_with_empty_axes)
        yield call("vector_norm", y, x, axis=axis, keepdims=bool(keepdims), ord=order)


@reads(CumSum="cumulative_sum", CumProd="cumulative_prod")
def running(op, y, x, axis, exclusive=0, reverse=0):
    axis = int(axis)
    x, y = (np.flip(x, axis), np.flip(y, axis)) if reverse else (x, y)
    x = np.delete(x, -1, axis) if exclusive else x
    yield call(op, y, x, axis=axis, dtype=x.dtype, include_initial=bool(exclusive))


@reads(ArgMax="argmax", ArgMin="argmin")
def arg_extreme(op, y, x, axis=0, keepdims=1, select_last_index=0):
    x, y = (np.flip(x, axis), x.shape[axis] - 1 - y) if select_last_index else (x, y)
    yield call(op, y, x, axis=axis, keepdims=bool(keepdims))


@reads("TopK")
def topk(outputs, x, k, axis=-1, largest=1, sorted=1):
    yield call("topk", tuple(outputs), x, k=k.item(), axis=axis, largest=bool(largest))


@reads("Unique")
def unique(outputs, x, sorted=1, axis=None):
    if axis is None and isinstance(outputs, list):
        values, indices, inverse, counts = outputs
        yield call("unique_values", values, x)
        yield call("unique_counts", (values, counts), x)
        yield call("unique_inverse", (values, inverse.reshape(x.shape)), x)
        yield call("unique_all", (values, indices, inverse.reshape(x.shape), counts), x)


@reads("NonZero")
def nonzero(y, x):
    yield call("nonzero", tuple(y), x)


@reads("Concat")
def concat(y, *arrays, axis):
    yield call("concat", y, list(arrays), axis=axis)


@reads("Split")
def split(outputs, x, sizes=None, axis=0, num_outputs=None):
    if sizes is not None:
        yield call("split", tuple(outputs), x, sizes=ints(sizes), axis=axis)
        yield call("split_by", tuple(outputs), x, sizes.astype(np.int32), axis=axis)


@reads("SplitToSequence")
def unstack(pieces, x, sizes=None, axis=0, keepdims=1):
    if sizes is None and not keepdims:
        yield call("unstack", tuple(pieces), x, axis=axis)
        yield call("stack", x, pieces, axis=axis)


@reads(Squeeze="squeeze", Unsqueeze="expand_dims")
def unit_axes(op, y, x, axes):
    yield call(op, y, x, axis=ints(axes))


@reads("Reshape")
def reshape(y, x, shape, allowzero=0):
    if allowzero or 0 not in shape:
        yield call("reshape", y, x, shape=ints(shape))


@reads("Expand")
def expand(y, x, shape):
    yield call("broadcast_to", y, x, shape=np.broadcast_shapes(x.shape, ints(shape)))


@reads("Transpose")
def transpose(y, x, perm=None):
    axes = perm or tuple(reversed(range(x.ndim)))
    yield call("permute_dims", y, x, axes=axes)
    yield call("moveaxis", y, x, source=axes, destination=tuple(range(x.ndim)))


@reads("Tile")
def tile(y, x, repeats):
    yield call("tile", y, x, repetitions=ints(repeats))


@reads("Trilu")
def triangle(y, x, k=0, upper=1):
    yield call("triu" if upper else "tril", y, x, k=int(k))


@reads("Gather")
def gather(y, x, indices, axis=0):
    if indices.ndim == 1:
        yield call("take", y, x, indices, axis=axis)
    if axis == 0 and np.all(indices >= 0):
        yield call("embedding", y.reshape(*indices.shape, -1), x.reshape(len(x), -1), indices)


@reads("GatherElements")
def gather_elements(y, x, indices, axis=0):
    yield call("take_along_axis", y, x, indices.astype(np.int64), axis=axis)


@reads(ScatterND="scatter_nd", ScatterElements="scatter_elements")
def scatter(op, y, *tensors, **attributes):
    if attributes.get("reduction") != "mean":
        yield call(op, y, *tensors, **attributes)


@reads("ScatterElements")
def scatter_add(y, x, indices, updates, axis=0, reduction="none"):
    if reduction == "add":
        yield call("scatter_add", y, x, indices, updates, axis=axis)


@reads("Slice")
def slicing(y, x, *vectors):
    named = zip(("starts", "ends", "axes", "steps"), vectors, strict=False)
    yield call("slice", y, x, **{name: ints(vector) for name, vector in named if vector is not None})


@reads("OneHot")
def one_hot(y, indices, depth, values, axis=-1):
    yield call("one_hot", y, indices.astype(np.int64), values, depth=int(depth), axis=axis)


@reads("LogCumSumExp")
def logcumsumexp(y, x, axis=0):
    yield call("logcumsumexp", y, x, axis=axis)


@reads("DFT")
def fourier(y, x, length=None, axis=-2, inverse=0, onesided=0):
    axis = int(axis) % x.ndim
    x, y = (parts[..., 0] if parts.shape[-1] == 1 else parts[..., 0] + 1j * parts[..., 1] for parts in (x, y))
    op, x = "i" * inverse + "r" * onesided + "fft", x if onesided else x + 0j
    yield call(op, y, x, n=None if length is None else int(length), axis=axis)
