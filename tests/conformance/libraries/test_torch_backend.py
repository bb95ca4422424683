"""The torch backend's ways of calling: eager, in place, on meta tensors, compiled, and on another device."""

import numpy as np
import pytest

import opconform
from opconform.backend.memory import Guarded

torch = pytest.importorskip("torch")


def statuses(backend, **options):
    report = opconform.run(backend, dtypes="float32", workers=1, **options)
    return {(result.op, result.check): result.status for result in report.results}


def test_every_check_is_judged():
    found = statuses("torch", ops=["multiply", "softmax", "conv2d"], budget="quick")
    assert set(found.values()) <= {"passed", "known", "unsupported"}
    assert {check for (op, check), status in found.items() if op == "multiply" and status == "passed"} == {
        "reference",
        "gradient",
        "in_place",
        "inference",
        "invalid",
    }


def test_compiled_kernels_and_their_gradients_are_judged():
    found = statuses("torch:compile=true", ops="tanh", checks=["reference", "gradient"], cases=1)
    assert set(found.values()) == {"passed"}


def test_what_does_not_compile_is_declined_and_not_run_eagerly():
    ops = opconform.functional("torch:compile=aot_eager")
    assert ops.split(np.float32([1, 2]), sizes=(1, 1), axis=0)[1] == 2
    with pytest.raises(NotImplementedError, match="does not compile"):
        ops.one_hot(np.int64([1]), np.float32([0, 1]), depth=2)


@pytest.mark.parametrize(
    ("option", "phrase"), [("compile=inducter", "inductor"), ("device=cuda:99", "cuda:99")]
)
def test_a_bad_option_is_named(option, phrase):
    with pytest.raises(opconform.UsageError, match=phrase):
        opconform.functional(f"torch:{option}")


@pytest.mark.parametrize("strides", [None, (1, 2), (8, 2)], ids=["contiguous", "permuted", "stepped"])
def test_a_device_keeps_the_layout_and_shows_a_stray_write(monkeypatch, strides):
    from opconform_backends.torch import _tensors

    monkeypatch.setattr(torch.Tensor, "to", lambda tensor, device: tensor.clone())  # memory of its own
    values = np.float32([[1, 2, 3], [4, 5, 6]])
    guarded = Guarded.holding(values, strides, offset=1)
    tensor = _tensors.to_device("cpu", guarded.array)
    assert (tensor.tolist(), tensor.stride()) == (values.tolist(), strides or (3, 1))
    assert tensor.data_ptr() % 64 == 4

    _tensors.copy_back(tensor, guarded.array)
    assert guarded.overrun() is None
    tensor.as_strided((1,), (1,), tensor.storage_offset() - 1).zero_()
    assert guarded.overrun() is None
    _tensors.copy_back(tensor, guarded.array)
    assert guarded.overrun() == "before the start of"


@pytest.mark.parametrize("op", ["conv1d", "conv3d", "conv_transpose2d"])
@pytest.mark.parametrize(
    ("backend", "has_avx512_fp16", "has_onednn_fp16", "dtype", "is_declined"),
    [
        ("torch", True, True, "float16", True),
        ("torch", True, True, "float32", False),
        ("torch", True, False, "float16", False),
        ("torch", False, True, "float16", False),
        ("torch:avx512_fp16_conv=true", True, True, "float16", False),
    ],
)
def test_float16_convolution_is_declined_only_with_avx512_fp16(
    monkeypatch, op, backend, has_avx512_fp16, has_onednn_fp16, dtype, is_declined
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_fp16": has_avx512_fp16})
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_fp16_supported", lambda: has_onednn_fp16)
    convolve = getattr(opconform.functional(backend), op)
    x = np.full((1,) * (2 + int(op[-2])), 3, dtype)
    if is_declined:
        with pytest.raises(NotImplementedError, match="avx512_fp16_conv=true"):
            convolve(x, x)
    else:
        with torch.backends.mkldnn.flags(
            enabled=False, allow_tf32=None
        ):  # this processor may have AVX512-FP16
            assert convolve(x, x).item() == 9
