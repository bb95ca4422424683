"""The onnxruntime backend: what it runs, and what it declines."""

import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import opconform
from opconform.errors import BackendError
from opconform.spec.catalogue import Catalogue

onnxruntime = pytest.importorskip("onnxruntime")

from opconform_backends.onnxruntime import configure, runtime  # noqa: E402
from opconform_backends.onnxruntime.translations import TRANSLATIONS  # noqa: E402


@pytest.fixture
def opened(monkeypatch):
    """The models that sessions have been asked for."""
    models, session = [], onnxruntime.InferenceSession

    def counting(model, *arguments, **options):
        models.append(model)
        return session(model, *arguments, **options)

    monkeypatch.setattr(onnxruntime, "InferenceSession", counting)
    return models


def test_every_translation_is_of_an_operator():
    assert TRANSLATIONS.keys() <= Catalogue().keys()


def test_one_session_serves_every_shape_and_axis_of_a_rank(opened):
    ops = configure()
    for shape, axis in ((2, 3), 0), ((7, 1), 1), ((0, 4), -2):
        x = np.ones(shape, np.float32)
        assert np.array_equal(ops.sum(x, axis=axis, dtype=None, keepdims=False), x.sum(axis))
    assert len(opened) == 1


def test_the_oldest_session_is_dropped(opened, monkeypatch):
    monkeypatch.setattr(runtime, "SESSIONS", 2)
    ops = configure()
    for alpha in (1, 2, 2, 3, 1):
        assert ops.leaky_relu(np.float32([-1]), alpha=alpha) == -alpha
    assert len(opened) == 4


@pytest.mark.parametrize("dtype", ["float64", "int32", "complex64"])
def test_a_dtype_with_no_kernel_is_declined_and_remembered(opened, dtype):
    ops = configure()
    for function in (ops.acos, ops.acos, ops.acos_infer):
        with pytest.raises(NotImplementedError):
            function(np.zeros(2, dtype))
    assert len(opened) == 1


def test_a_refusal_is_not_taken_for_a_lack():
    with pytest.raises(Exception, match="broadcast") as raised:
        configure().add(np.ones(2, np.float32), np.ones(3, np.float32))
    assert not isinstance(raised.value, NotImplementedError)


def test_an_attribute_is_not_rounded_for_a_double():
    ops, x = configure(), np.float64([-1])
    assert ops.leaky_relu(x, alpha=0.25) == -0.25
    with pytest.raises(NotImplementedError, match="float32"):
        ops.leaky_relu(x, alpha=0.1)


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2])
def test_types_that_numpy_lacks_go_in_and_come_out(dtype):
    ops, x = configure(), np.float32([[1.5, -3], [0.25, 8]])
    narrow = ops.astype(x, dtype=np.dtype(dtype))
    assert narrow.dtype == dtype
    assert np.array_equal(ops.astype(narrow.T, dtype=x.dtype), x.T)


def test_inference_reads_constants_and_declines_what_depends_on_values():
    ops, x = configure(), np.zeros((2, 6), np.float32)
    assert ops.reshape_infer(x, shape=(4, -1)) == ((4, 3), np.float32)
    assert ops.rfft_infer(x, n=None, axis=1) == ((2, 4), np.complex64)
    with pytest.raises(NotImplementedError):
        ops.nonzero_infer(x)


def test_a_provider_is_named_in_short_or_in_full():
    assert configure("cpu").DEVICE == configure("CPUExecutionProvider").DEVICE == "cpu"
    with pytest.raises(BackendError, match=r"no provider 'abacus'; it has .*CPUExecutionProvider"):
        opconform.functional("onnxruntime:provider=abacus")


@pytest.mark.skipif(
    "AzureExecutionProvider" not in onnxruntime.get_available_providers(), reason="not built in"
)
def test_the_cpu_does_not_stand_in_for_a_provider_with_no_kernel():
    with pytest.raises(NotImplementedError):
        configure("azure").abs(np.ones(1, np.float32))


def test_a_missing_extra_is_named():
    code = "import sys, opconform; sys.modules['onnx'] = None; opconform.functional('onnxruntime')"
    failure = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "pip install 'opconform[onnxruntime]'" in failure.splitlines()[-1]
