"""The corpus is sound: each fault is real, and each right kernel is right."""

import inspect
import math
import subprocess
import sys
from collections import Counter
from pathlib import Path

import mpmath
import numpy as np
import pytest
from scipy import signal, special, stats

import detection
from detection import caffe2_style, faulty, views
from detection.calls import in_float64, indices, noise
from detection.faults import FAULTS
from detection.kernels.assembly import FLOATS, map_tensors, ship, tensors_in, with_out
from detection.samples import sample
from detection.styles import STYLES
from detection.witness import proves_wrong

PLAIN = STYLES["plain"]
BY_NAME = {fault.name: fault for fault in FAULTS}
FLOAT_FUNCTIONS = [name for name in PLAIN.__all__ if not name.startswith("bitwise")]
MATRIX, IMAGE, ROW = noise(3, 4), noise(1, 2, 4, 5), noise(4)
FILTERS, HEADS = noise(1, 2, 2, 3), noise(1, 1, 3, 4)


def assert_all_close(got, expected, tolerance):
    for y, truth in zip(tensors_in(in_float64(got)), tensors_in(expected), strict=True):
        np.testing.assert_allclose(y, truth, tolerance, tolerance, strict=True)


def test_the_corpus_is_large_and_covers_every_kind():
    kinds = Counter(fault.kind for fault in FAULTS)
    assert len(BY_NAME) == len(FAULTS) >= 220
    assert len(kinds) == 16
    assert min(kinds.values()) >= 5
    assert all(name.replace("-", "_").isidentifier() for name in BY_NAME)


@pytest.mark.parametrize("fault", FAULTS, ids=BY_NAME)
def test_a_witness_convicts_its_fault_and_not_the_right_kernel(fault):
    kernel = fault.build()[fault.target]
    assert proves_wrong(kernel, fault.target, fault.dtype, fault.witness)
    assert not proves_wrong(with_out(ship(fault.target)), fault.target, fault.dtype, fault.witness[:2])

    parameters = dict(inspect.signature(kernel).parameters)
    assert bool(parameters.pop("out", None)) == any(call.out is not None for call in fault.witness)
    assert list(parameters) == list(inspect.signature(ship(fault.target)).parameters)


def test_each_build_starts_with_no_memory():
    fault = BY_NAME["fc-packed-weights-keyed-on-shape"]
    for call in fault.witness:
        assert not proves_wrong(fault.build()["fc"], "fc", fault.dtype, [call])


def test_configure_gives_one_fault_and_refuses_unknown_names():
    assert faulty.configure(fault="abs_grad-nan-at-zero").__all__ == ["abs", "abs_grad"]
    with pytest.raises(ValueError, match="no fault is named 'typo'"):
        faulty.configure(fault="typo")


@pytest.mark.parametrize(("file", "name"), [("faulty.py", "configure"), ("right/online.py", "softmax")])
def test_backend_files_load_by_path(file, name, tmp_path):
    path = Path(detection.__file__).parent / file
    script = f"import runpy; assert callable(runpy.run_path({str(path)!r})[{name!r}])"
    assert subprocess.run([sys.executable, "-I", "-c", script], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("op", "definition"),
    [
        ("sigmoid", mpmath.sigmoid),
        ("swish", lambda x: x * mpmath.sigmoid(x)),
        ("softplus", lambda x: mpmath.log1p(mpmath.exp(x))),
        ("log_sigmoid", lambda x: -mpmath.log1p(mpmath.exp(-x))),
        ("mish", lambda x: x * mpmath.tanh(mpmath.log1p(mpmath.exp(x)))),
        ("gelu", lambda x: x * mpmath.ncdf(x)),
        ("elu", lambda x: x if x > 0 else mpmath.expm1(x)),
        ("hard_swish", lambda x: x * min(max(x + 3, 0), 6) / 6),
    ],
)
def test_activations_keep_relative_accuracy(op, definition):
    x = np.array([-30, -2.5, -1e-9, 1e-9, 0.7, 30, 800])
    np.testing.assert_allclose(getattr(PLAIN, op)(x), [float(definition(each)) for each in x], rtol=1e-12)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (lambda: PLAIN.softmax(MATRIX, axis=0), special.softmax(MATRIX, 0)),
        (lambda: PLAIN.log_softmax(MATRIX), special.log_softmax(MATRIX, -1)),
        (
            lambda: PLAIN.logsumexp(IMAGE, axis=(3, 1), keepdims=True),
            special.logsumexp(IMAGE, (3, 1), keepdims=True),
        ),
        (lambda: PLAIN.std(IMAGE, axis=2, correction=1), IMAGE.std(2, ddof=1)),
        (lambda: PLAIN.vector_norm(MATRIX, axis=0, ord=-3), np.linalg.vector_norm(MATRIX, axis=0, ord=-3)),
        (lambda: PLAIN.layer_norm(MATRIX, ROW, ROW, eps=0), stats.zscore(MATRIX, 1) * ROW + ROW),
        (
            lambda: PLAIN.group_norm(IMAGE, np.ones(2), np.zeros(2), groups=2, eps=0),
            stats.zscore(IMAGE, (2, 3)),
        ),
        (
            lambda: PLAIN.fc(IMAGE, noise(4, 20), ROW, axis=2),
            np.einsum("abk,nk->abn", IMAGE.reshape(1, 2, 20), noise(4, 20)) + ROW,
        ),
        (
            lambda: PLAIN.conv2d(IMAGE, FILTERS, None, stride=(2, 1)),
            signal.correlate(IMAGE, FILTERS, "valid")[:, :, ::2],
        ),
        (
            lambda: PLAIN.max_pool2d(
                np.arange(5.0).reshape(1, 1, 1, 5), kernel=(1, 2), stride=(1, 2), ceil_mode=True
            ),
            np.array([[[[1.0, 3, 4]]]]),
        ),
        (
            lambda: PLAIN.avg_pool2d(np.array([[[[2.0, 4]]]]), kernel=(1, 2), padding=(0, 1)),
            np.array([[[[2.0, 3, 4]]]]),
        ),
        (
            lambda: PLAIN.attention(0 * HEADS, HEADS, HEADS, None, causal=True),
            HEADS.cumsum(2) / [[1], [2], [3]],
        ),
        (
            lambda: PLAIN.attention(HEADS, HEADS, HEADS, None),
            special.softmax(HEADS @ HEADS.mT / 2, -1) @ HEADS,
        ),
        (lambda: PLAIN.cross_entropy(0 * MATRIX, indices(1, -100, 3)), np.log(4)),
        (lambda: PLAIN.argsort(np.array([1, 2, 1]), descending=True), indices(1, 0, 2)),
        (lambda: PLAIN.scatter_add(np.zeros(2), indices(1, 1), np.ones(2)), np.array([0.0, 2])),
        (lambda: PLAIN.pow(np.array([-math.inf]), np.array(0.5)), np.array([math.inf])),
        (lambda: PLAIN.floor_divide(np.array([math.inf]), np.ones(1)), np.array([math.inf])),
        (lambda: PLAIN.mean(np.ones(70000, np.float16)), np.float64(1)),
        (lambda: PLAIN.matmul(np.ones((2, 0)), np.ones((0, 3))), np.zeros((2, 3))),
    ],
)
def test_right_kernels_give_known_values(got, expected):
    assert_all_close(got(), expected, 1e-12)


@pytest.mark.parametrize("name", [name for name in FLOAT_FUNCTIONS if name.endswith("_grad")])
def test_gradients_match_a_directional_difference(name):
    for seed in range(3):
        call = sample(name, "float64", seed)
        dy, *inputs = call.inputs("float64")

        def loss(step, dy=dy, inputs=inputs, call=call):
            moved = map_tensors(lambda x: x + step * noise(*x.shape) if x.dtype.kind == "f" else x, inputs)
            outputs = tensors_in(getattr(PLAIN, name.removesuffix("_grad"))(*moved, **call.attributes))
            return sum((y * weight).sum() for y, weight in zip(outputs, tensors_in(dy), strict=False))

        gradients = tensors_in(getattr(PLAIN, name)(dy, *inputs, **call.attributes))
        slope = sum((gradient * noise(*gradient.shape)).sum() for gradient in gradients)
        assert slope == pytest.approx((loss(1e-6) - loss(-1e-6)) / 2e-6, rel=1e-5, abs=1e-6, nan_ok=True)


def test_single_precision_is_never_computed_in_double():
    computed = set()

    def store(y, dtype):
        computed.add((name, y.dtype.name))
        return y

    for name in FLOAT_FUNCTIONS:
        for seed in range(5):
            call = sample(name, "float32", seed)
            ship(name, store=store)(*call.inputs("float32"), **call.attributes)
    assert [name for name, dtype in computed if dtype != "float32"] == []
    assert len(computed) > 150


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_styles_agree_with_double_precision_on_strided_inputs(style, dtype):
    module = STYLES[style]
    dtype = dtype if dtype in module.DTYPES else "bfloat16"
    tolerance = {"bfloat16": 0.1, "float16": 0.02, "float32": 1e-4}[dtype]
    for name in sorted(set(module.__all__) & set(FLOAT_FUNCTIONS) - {"unique_values"}):
        call = sample(name, dtype, seed=1)
        inputs = map_tensors(lambda x: views.stepped(x) if x.ndim else x, call.inputs(dtype))
        got = getattr(module, name)(*inputs, **call.attributes)
        assert {y.dtype.name for y in tensors_in(got)} & set(FLOATS) <= {dtype}
        assert_all_close(got, getattr(PLAIN, name)(*in_float64(inputs), **call.attributes), tolerance)


@pytest.mark.parametrize(
    ("name", "caught"),
    [
        ("max_pool2d-pads-with-zeros", True),
        ("cross_entropy_grad-ignored-rows-get-a-gradient", True),
        ("subtract-copies-x1-over-x2", True),
        ("expm1-exp-minus-one", False),
        ("sum-tail-dropped-from-4096", False),
    ],
)
def test_the_baseline_sees_only_what_small_examples_show(name, caught):
    assert caffe2_style.catches(BY_NAME[name]) is caught


def test_the_baseline_does_not_blame_kinks():
    assert not caffe2_style.blames(STYLES["other_choices"], "relu", "float32")
