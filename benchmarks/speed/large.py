"""`assert_conforms` on large tensors."""

import tracemalloc
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from opconform import assert_conforms
from speed import kernels
from speed.measure import Figure, python, seconds

_BLOCK = 2**15
_OWN_SPEC = "op: own\ndtypes: [float]\ninputs: [x]\nreference: x * np.tanh(np.log1p(np.exp(x)))\n"


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(0).standard_normal(shape, np.float32).astype(dtype, copy=False)


def _gelu(x):
    from scipy.special import ndtr

    return x * ndtr(x)


def _own(x):
    return x * np.tanh(np.log1p(np.exp(x)))


def _reference(kernel, inputs):
    return kernel(*(x.astype(np.float64) for x in inputs))


@dataclass
class _Work:
    op: str
    kernel: object
    inputs: list
    attributes: dict | None = None

    def __post_init__(self):
        self.y = self.kernel(*(x.astype(np.float32) for x in self.inputs)).astype(self.inputs[0].dtype)

    def ours(self):
        assert_conforms(self.op, self.y, *self.inputs, **self.attributes or {})

    def allclose(self):
        y = self.y if self.y.dtype.name != "bfloat16" else self.y.astype(np.float32)
        np.testing.assert_allclose(y, _reference(self.kernel, self.inputs), rtol=1e-2, atol=1e-2)

    def ceiling(self):
        """The float64 reference and the barest comparison, on as many rows as fit the cache."""
        step = max(_BLOCK // self.inputs[0].shape[1], 1)
        for start in range(0, len(self.y), step):
            rows = slice(start, start + step)
            expected = _reference(self.kernel, [x[rows] if x.ndim == 2 else x for x in self.inputs])
            assert (np.abs(self.y[rows] - expected) <= 1e-2 * (1 + np.abs(expected))).all()

    def figure(self, name, target=None):
        ours, theirs, best = (seconds(each, tries=2) for each in (self.ours, self.allclose, self.ceiling))
        each = 1e9 / self.inputs[0].size
        measured = f"{ours * each:.1f} ns each against {theirs * each:.1f}; the ceiling is {best * each:.1f}"
        return Figure(name, measured, theirs / ours, at_least=target)


def _extra_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _refused(function):
    with suppress(AssertionError):
        function()
        raise RuntimeError("a wrong element was let through")


def assertions(scale):
    import ml_dtypes
    import torch

    side = scale.pick(256, 4096)
    x, row = normal(side, side), normal(side)
    exp, softmax = _Work("exp", np.exp, [x]), _Work("softmax", kernels.softmax, [x])
    yield exp.figure(f"exp, {side}² float32", target=2)
    for dtype in (np.float16, ml_dtypes.bfloat16):
        yield _Work("exp", np.exp, [x.astype(dtype)]).figure(f"exp, {np.dtype(dtype)}")
    yield _Work("add", np.add, [x, row]).figure("add, broadcast")
    yield _Work("tanh", np.tanh, [x]).figure("tanh")
    yield _Work("gelu", _gelu, [x]).figure("gelu")
    yield softmax.figure("softmax")
    yield _Work("layer_norm", kernels.layer_norm, [x, row, row[::-1]]).figure("layer_norm")
    yield _Work("sum", partial(np.sum, axis=-1), [x], {"axis": -1}).figure("sum of each row")
    with TemporaryDirectory() as folder:
        (spec := Path(folder, "own.yaml")).write_text(_OWN_SPEC)
        own = _Work(str(spec), _own, [x])
        yield own.figure("a spec of one's own, x·tanh(log1p(exp(x)))")
        for name, work in {"exp": exp, "that spec": own}.items():
            extra = _extra_bytes(work.ours)
            measured = f"{extra / 2**20:.1f} MiB for a tensor of {x.nbytes / 2**20:.0f}"
            yield Figure(f"{name}, extra memory", measured, extra / x.nbytes, at_most=0.25)

    tx, ty = torch.from_numpy(x), torch.from_numpy(exp.y)
    ours = seconds(assert_conforms, "exp", ty, tx, tries=2)
    theirs = seconds(lambda: torch.testing.assert_close(ty, tx.double().exp().float()), tries=2)
    yield Figure(
        "exp, torch tensors", f"{ours:.2f} s against {theirs:.2f} s for `assert_close`", theirs / ours
    )
    for work in (exp, softmax):
        work.y[side // 2, 7] = 77
        ours, theirs = (seconds(_refused, function) for function in (work.ours, work.allclose))
        yield Figure(f"{work.op}, one wrong element", f"{ours:.2f} s against {theirs:.2f} s", theirs / ours)


def matmul(scale):
    side = scale.pick(64, 2048)
    a, b = normal(2, side, side)
    ours = seconds(assert_conforms, "matmul", a @ b, a, b, tries=2)
    theirs = seconds(_reference, np.matmul, [a, b], tries=2)
    yield Figure(f"{side}³", f"{ours:.2f} s against {theirs:.2f} s in float64", ours / theirs, at_most=4)


def judge_attention(heads, keys, causal, is_wrong):
    q, k, v = normal(3, 1, heads, keys, 64)
    y = np.empty_like(q)
    for head in range(heads):
        scores = q[0, head] @ k[0, head].T / 8
        scores = np.where(np.tri(keys, dtype=bool), scores, -np.inf) if causal else scores
        y[0, head] = kernels.softmax(scores) @ v[0, head]
    del scores
    y[0, -1, -1, 0] += is_wrong
    judge = partial(assert_conforms, "attention", y, q, k, v, causal=causal)
    _refused(judge) if is_wrong else judge()


def attention(scale):
    heads, keys = scale.pick((2, 16), (2, 4096), (8, 4096))
    for causal, is_wrong in ((False, False), (True, False), (True, True)):
        call = f"judge_attention({heads}, {keys}, {causal}, {is_wrong})"
        cost = python("-c", f"from speed.large import judge_attention; {call}")
        work = f"{heads} heads, {keys:,} queries and keys" + ", causal" * causal + ", one wrong" * is_wrong
        yield Figure(work, f"the whole process, {cost.seconds:.1f} s", cost.gibibytes, " GiB", at_most=2)
