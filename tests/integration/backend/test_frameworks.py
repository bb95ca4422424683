"""With FRAMEWORK, a file of torch or JAX functions needs no conversion code."""

import numpy as np
import pytest

import opconform
from opconform.backend.backend import Backend
from opconform.spec.loader import load_spec
from sdk_support import first_fault

SPEC = """
dtypes: [float]
inputs:
  x: {shape: [m, n], range: [-9, 9]}
reference: x * x
gradient: [x]
in_place: [x]
"""
INTO = SPEC + "outputs: {y: {into: x}}"
TORCH = "import torch\nFRAMEWORK = 'torch'\n"
JAX = "import jax\nFRAMEWORK = 'jax'\n"
SQUARE = "def op(x, out=None): return torch.mul(x, x, out=out)"


def fault(lab, source, spec=SPEC, **settings):
    return first_fault(lab.kernels(source), lab.spec("op", spec), **settings)


@pytest.mark.parametrize("dtype", ["bfloat16", "float64"])
@pytest.mark.parametrize("check", ["reference", "gradient", "in_place"])
def test_a_torch_function(lab, check, dtype):
    assert fault(lab, TORCH + SQUARE, check=check, dtype=dtype) is None


@pytest.mark.parametrize("spec", [SPEC, INTO], ids=["returned", "into"])
@pytest.mark.parametrize(("check", "dtype"), [("reference", "float64"), ("gradient", "bfloat16")])
def test_a_jax_function(lab, spec, check, dtype):
    spec = spec.replace("[m, n], range: [-9, 9]", "[2, 3], range: [1, 9]")  # JAX compiles for each shape
    assert fault(lab, JAX + "def op(x): return x * x", spec, check=check, dtype=dtype, cases=8) is None


@pytest.mark.parametrize("check", ["reference", "gradient"])
def test_a_torch_function_that_overwrites_its_input(lab, check):
    assert fault(lab, TORCH + "def op(x): x.mul_(x.clone())", INTO, check=check) is None


@pytest.mark.parametrize(
    ("body", "check", "phrase"),
    [
        ("return x.as_strided(x.shape, (x.shape[1], 1)) ** 2", "reference", "expected"),
        ("return x * x.detach()", "gradient", "dx["),
        ("return x.mul_(x.clone())", "reference", "changed its input"),
        (
            "x.numel() and x.as_strided((1,), (1,), x.storage_offset() - 1).zero_(); return x * x",
            "reference",
            "outside x",
        ),
    ],
    ids=["layout", "gradient", "input", "guard"],
)
def test_a_faulty_torch_function(lab, body, check, phrase):
    source = f"def op(x):\n if 0 in x.stride(): raise NotImplementedError\n {body}"
    assert phrase in fault(lab, TORCH + source, check=check)


def test_a_kernel_that_must_be_given_out_has_no_automatic_gradient(lab):
    backend = Backend(str(lab.kernels(TORCH + "def op(x, out): torch.mul(x, x, out=out)")))
    assert not backend.has_gradient(load_spec(lab.spec("op", SPEC)))


def test_dtypes_are_the_frameworks_own(lab):
    source = TORCH + "DTYPES = [torch.bfloat16, torch.float32]\ndef astype(x, dtype): return x.to(dtype)"
    assert Backend(str(lab.kernels(source))).namespace.dtypes == ("bfloat16", "float32")
    assert opconform.functional("kernels.py").astype(np.float32([1]), dtype="int8").dtype == np.int8
