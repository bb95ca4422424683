"""A backend's floating-point settings apply to it, and never to the judge."""

import platform

import numpy as np
import pytest

import opconform
from support import assert_failed, assert_passed

pytestmark = pytest.mark.worker_process

SUBNORMAL = """
dtypes: [float64]
inputs:
  x: {range: [1e-320, 1e-310]}
reference: x + x
"""
# What loading a library built with -ffast-math does: it sets bits of MXCSR or FPCR.
FLUSHING = """
import ctypes, platform

_word, _bits = {"x86_64": (7, 0x8040), "aarch64": (0, 1 << 24)}[platform.machine()]
_environment = (ctypes.c_uint32 * 64)()
ctypes.CDLL(None).fegetenv(_environment)
_environment[_word] |= _bits
ctypes.CDLL(None).fesetenv(_environment)

def flushes(x):
    return x + x

def doubles_the_bits(x):
    return np.asarray(x.view(np.int64) * 2).view(np.float64)
"""
needs_known_registers = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "aarch64"), reason="the control register is not known"
)


@needs_known_registers
def test_flush_to_zero_does_not_reach_the_oracle(lab):
    verdicts = lab.run_variants(
        SUBNORMAL, FLUSHING, checks=["reference"], dtypes=["float64"], accuracy="strict"
    )
    assert_failed(verdicts.of("flushes"), "= 0.0, expected")
    assert_passed(verdicts.of("doubles_the_bits"))


@needs_known_registers
def test_flush_to_zero_does_not_reach_the_caller_of_functional(lab):
    ops, x = opconform.functional(lab.kernels(FLUSHING), lab.spec("flushes", SUBNORMAL)), np.array([1e-320])
    assert ops.flushes(x).tobytes() == bytes(8)
    assert (x + x).tobytes() != bytes(8)


def test_numpy_error_settings_do_not_reach_the_oracle(lab):
    kernels = """
    np.seterr(all="raise")

    def logarithm(x):
        assert np.geterr()["invalid"] == "raise"
        with np.errstate(all="ignore"):
            return np.log(x)
    """
    spec = "dtypes: [float]\ninputs: {x: {}}\nreference: np.log(x)"
    assert_passed(lab.run_variants(spec, kernels, checks=["reference"]).of("logarithm"))
