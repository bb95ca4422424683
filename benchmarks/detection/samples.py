"""Small random calls of every operator: rank 1 to 4, sides 1 to 5, values in [−1, 1] or its domain."""

import inspect
import math
import zlib

import numpy as np

from detection.calls import Call, call
from detection.kernels.assembly import FLOATS, FUNCTIONS, map_tensors, ship

INTEGER_SCALE = 10
POSITIVE = (0.1, 2)
DOMAINS = {
    **dict.fromkeys(["sqrt", "rsqrt", "reciprocal", "log", "log2", "log10", "pow"], POSITIVE),
    **dict.fromkeys(["log1p", "atanh"], (-0.9, 0.9)),
    "acosh": (1, 3),
    "bitwise_right_shift": (0, 0.7),
}


class Draw:
    """With `round_values`, some values are an end or the middle of their range, as Hypothesis likes them."""

    def __init__(self, op, dtype, seed, round_values):
        self.op, self.dtype, self.round_values = op, dtype, round_values
        self.rng = np.random.default_rng([seed, zlib.crc32(op.encode())])

    def integer(self, low=1, high=5):
        return int(self.rng.integers(low, high + 1))

    def pair(self, low, high):
        return self.integer(low, high), self.integer(low, high)

    def real(self, low, high):
        return float(self.rng.uniform(low, high))

    def choice(self, *options):
        return options[self.integer(0, len(options) - 1)]

    def shape(self, least_rank=1, most_rank=4):
        return tuple(self.integer() for _ in range(self.integer(least_rank, most_rank)))

    def broadcastable(self, shape):
        tail = shape[self.integer(0, len(shape) - 1) :]
        return self.choice(shape, shape, tail, tuple(self.choice(1, side) for side in shape))

    def axis(self, shape):
        return self.integer(-len(shape), len(shape) - 1)

    def axes(self, shape):
        several = self.rng.permutation(len(shape))[: self.integer(1, len(shape))]
        return self.choice(None, self.axis(shape), self.axis(shape), tuple(several.tolist()))

    def indices(self, shape, limit):
        return self.rng.integers(0, limit, shape)

    def mask(self, shape):
        return self.rng.random(shape) < 0.7

    def values(self, shape, domain=None):
        low, high = domain or DOMAINS.get(self.op, (-1, 1))
        values = self.rng.uniform(low, high, shape)
        if self.round_values:
            landmarks = self.rng.choice([low, (low + high) / 2, high], shape)
            values = np.where(self.rng.random(shape) < 0.15, landmarks, values)
        if self.dtype in FLOATS:
            return values
        whole = np.rint(values * INTEGER_SCALE)
        return {"b": whole > 0, "u": np.abs(whole)}.get(np.dtype(self.dtype).kind, whole)

    def attributes(self, **drawn):
        """The operator's attributes that do not depend on shapes, each at times left to its default."""
        free = {
            "alpha": self.real(-2 if self.op == "hard_sigmoid" else 0.1, 2),
            "beta": self.real(-1, 1), "scale": self.real(0.5, 2),
            "eps": self.choice(1e-5, 1e-3, 0.1), "approximate": self.choice("none", "tanh"),
            "correction": self.choice(0, 1, 2), "ord": self.choice(0, 1, 2, 3, math.inf, -math.inf),
            "side": self.choice("left", "right"), "reduction": self.choice("mean", "sum", "none"),
        }  # fmt: skip
        flags = ["keepdims", "descending", "largest", "include_initial", "invert", "causal", "ceil_mode"]
        free |= {flag: self.choice(False, True) for flag in [*flags, "count_include_pad"]}
        taken = inspect.signature(FUNCTIONS[self.op]).parameters
        return {name: value for name, value in free.items() if name in taken and self.integer() > 1} | drawn

    def call(self, *tensors, **drawn):
        return call(*tensors, **self.attributes(**drawn))


def _elementwise(d):
    shape = d.shape()
    parameters = inspect.signature(FUNCTIONS[d.op]).parameters.values()
    others = [d.broadcastable(shape) for p in parameters if p.default is p.empty][1:]
    return d.call(*(d.values(each) for each in (shape, *others)))


def _division(d):
    shape = d.shape()
    return call(d.values(shape), d.values(d.broadcastable(shape), POSITIVE) * d.choice(-1, 1))


def _divide_backward(d):
    c, b = _division(d).tensors
    return call(b, c, d.values(c.shape))


def _swish_backward(d):
    x = d.values(d.shape())
    return call(x, FUNCTIONS["swish"](x), d.values(x.shape))


def _clip(d):
    low, high = np.sort(d.values((2,)))
    return call(d.values(d.shape()), d.choice(None, low), d.choice(None, high))


def _where(d):
    shape = d.shape()
    return call(d.mask(shape), d.values(shape), d.values(d.broadcastable(shape)))


def _over_axes(d):
    shape = d.shape()
    return d.call(d.values(shape), axis=d.axes(shape))


def _along_axis(d):
    shape = d.shape()
    return d.call(d.values(shape), axis=d.axis(shape))


def _diff(d):
    shape = d.shape()
    return call(d.values(shape), axis=d.axis(shape), n=d.integer(1, 2))


def _roll(d):
    shape = d.shape()
    return call(d.values(shape), shift=d.integer(-6, 6), axis=d.choice(None, d.axis(shape)))


def _triangle(d):
    return call(d.values(d.shape(2)), k=d.integer(-3, 3))


def _topk(d):
    d.round_values = False  # The order of ties is open.
    shape = d.shape()
    axis = d.axis(shape)
    return d.call(d.values(shape), k=d.integer(1, shape[axis]), axis=axis)


def _searchsorted(d):
    return d.call(np.sort(d.values(d.shape(1, 1))), d.values(d.shape()))


def _resized(shape, axis, side):
    return tuple(side if i == axis % len(shape) else each for i, each in enumerate(shape))


def _take(d):
    shape = d.shape()
    axis = d.axis(shape)
    return call(d.values(shape), d.indices(d.integer(), shape[axis]), axis=axis)


def _take_along_axis(d):
    shape = d.shape()
    axis = d.axis(shape)
    return call(d.values(shape), d.indices(_resized(shape, axis, d.integer()), shape[axis]), axis=axis)


def _scatter_add(d):
    gather = _take_along_axis(d)
    return call(*gather.tensors, d.values(gather.tensors[1].shape), **gather.attributes)


def _embedding(d):
    table = d.values(d.shape(2, 2))
    return call(table, d.indices(d.shape(1, 2), len(table)))


def _joining(d):
    shape = d.shape()
    axis = d.axis(shape)
    attributes = {"add_axis": d.choice(False, True)} if d.op == "concat_with_sizes" else {}
    alike = d.op == "stack" or attributes.get("add_axis")
    shapes = [shape if alike else _resized(shape, axis, d.integer()) for _ in range(d.integer(1, 4))]
    return call(tuple(map(d.values, shapes)), axis=axis, **attributes)


def _splitting(d):
    shape = d.shape()
    axis = d.axis(shape)
    sizes = tuple(d.integer(1, 2) for _ in range(d.integer(1, 3)))
    x = d.values(_resized(shape, axis, sum(sizes)))
    return (
        call(x, sizes=sizes, axis=axis) if d.op == "split" else call(x, np.array(sizes, np.int32), axis=axis)
    )


def _matmul(d):
    shape = d.shape()
    right = (*d.choice((), shape[:-2]), shape[-1], d.integer())
    return call(d.values(shape), d.values(d.choice(right, right, right, shape[-1:])))


def _vecdot(d):
    shape = d.shape()
    return call(d.values(shape), d.values(shape), axis=d.integer(-len(shape), -1))


def _fully_connected(d):
    batch, features, units = d.shape(1, 2), d.shape(1, 2), d.shape(1, 2)
    last = (*batch, math.prod(units)) if d.op == "fc_backward" else (math.prod(units),)
    tensors = map(d.values, (batch + features, units + features, last))
    return call(*tensors, axis=len(batch), axis_w=len(units))


def _last_axis_norm(d):
    shape = d.shape()
    return d.call(d.values(shape), *(d.values(shape[-1:]) for _ in range(1 + (d.op == "layer_norm"))))


def _batch_norm(d):
    shape = d.shape(2)
    return d.call(d.values(shape), *(d.values(shape[1:2], domain) for domain in (None, POSITIVE, None, None)))


def _group_norm(d):
    groups = d.integer(1, 3)
    shape = _resized(d.shape(2), 1, groups * d.integer(1, 2))
    return d.call(d.values(shape), d.values(shape[1:2]), d.values(shape[1:2]), groups=groups)


def _cross_entropy(d):
    rows, classes = d.pair(1, 5)
    ignored = d.choice(-100, 0)
    target = np.where(d.mask(rows), d.indices(rows, classes), ignored)
    return d.call(d.values((rows, classes)), target, ignore_index=ignored)


def _attention(d):
    (batch, queries), (keys, depth), (key_heads, group) = d.pair(1, 5), d.pair(1, 5), d.pair(1, 2)
    q = d.values((batch, key_heads * group, queries, depth))
    k, v = (d.values((batch, key_heads, keys, depth)) for _ in range(2))
    mask = d.mask((queries, keys)) | (np.arange(keys) == 0)
    return d.call(q, k, v, d.choice(None, mask))


def _image(d, channels, span):
    return d.values((d.integer(1, 3), channels, *(d.integer(side, 5) for side in span)))


def _conv2d(d):
    groups, kernel, dilation = d.integer(1, 2), d.pair(1, 3), d.pair(1, 2)
    w = d.values((groups * d.integer(1, 2), d.integer(1, 2), *kernel))
    x = _image(
        d, groups * w.shape[1], [step * (side - 1) + 1 for step, side in zip(dilation, kernel, strict=True)]
    )
    bias = d.choice(None, d.values((len(w),)))
    return call(x, w, bias, stride=d.pair(1, 3), padding=d.pair(0, 2), dilation=dilation, groups=groups)


def _pooling(d):
    kernel = d.pair(1, 4)
    padding = tuple(d.integer(0, side // 2) for side in kernel)
    return d.call(_image(d, d.integer(), kernel), kernel=kernel, stride=d.pair(1, 3), padding=padding)


_OPERATORS_BY_RECIPE = {
    _division: "divide floor_divide remainder",
    _divide_backward: "divide_backward",
    _swish_backward: "swish_backward",
    _clip: "clip",
    _where: "where",
    _over_axes: "sum prod mean var std max min all any count_nonzero vector_norm logsumexp flip",
    _along_axis: "argmax argmin sort argsort cumulative_sum softmax log_softmax",
    _diff: "diff",
    _roll: "roll",
    _triangle: "tril triu",
    _topk: "topk",
    _searchsorted: "searchsorted",
    _take: "take",
    _take_along_axis: "take_along_axis",
    _scatter_add: "scatter_add",
    _embedding: "embedding",
    _joining: "concat stack concat_with_sizes",
    _splitting: "split split_by",
    _matmul: "matmul",
    _vecdot: "vecdot",
    _fully_connected: "fc fc_backward",
    _last_axis_norm: "layer_norm rms_norm",
    _batch_norm: "batch_norm",
    _group_norm: "group_norm",
    _cross_entropy: "cross_entropy",
    _attention: "attention",
    _conv2d: "conv2d",
    _pooling: "max_pool2d avg_pool2d",
}
RECIPES = {op: recipe for recipe, ops in _OPERATORS_BY_RECIPE.items() for op in ops.split()}


def sample(name, dtype, seed):
    """A call of an operator, or of its gradient. Gradients get no round values, which are where kinks lie."""
    op = name.removesuffix("_grad")
    draw = Draw(op, dtype, seed, round_values=name == op)
    forward = RECIPES.get(op, _elementwise)(draw)
    if name == op:
        return forward
    y = ship(op)(*forward.inputs(dtype), **forward.attributes)
    dy = map_tensors(lambda part: None if part.dtype.kind == "i" else draw.values(part.shape, (-1, 1)), y)
    return Call((dy, *forward.tensors), forward.attributes)
