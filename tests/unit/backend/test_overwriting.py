"""An output that goes `into` an input is what the call leaves there."""

import numpy as np
import pytest

import opconform
from sdk_support import first_fault

ONE = """
dtypes: [float]
inputs:
  x: {range: [-9, 9]}
  w: {range: [-9, 9]}
outputs: {y: {into: x}}
reference: x + w
gradient: [x, w]
"""
THREE = """
dtypes: [float]
inputs:
  x: {shape: [m, n], range: [-9, 9]}
  w: {shape: [m, n], range: [-9, 9]}
outputs: {total: {into: w}, product: {}, twice: {into: x}}
reference: x + w, x * w, x + x
gradient: [x, w]
"""
STEPS = "def op(x, w{}):\n p = x * w\n w += x\n x *= 2\n "


def fault(lab, spec, source, check="reference"):
    return first_fault(lab.kernels(source), lab.spec("op", spec), check)


@pytest.mark.parametrize(
    ("spec", "source"),
    [
        (ONE, "def op(x, w): x += w"),
        (ONE, "def op(x, w): return np.add(x, w, out=x)"),
        (ONE, "def op(x, w):\n x += w\n return x.copy()"),
        (ONE, "def op(x, w, out): np.add(x, w, out=out)"),
        (ONE, "IMMUTABLE = True\ndef op(x, w): return x + w"),
        (THREE, STEPS.format("") + "return p"),
        (THREE, STEPS.format("") + "return w, p, x"),
        (THREE, STEPS.format("") + "return None, p, None"),
        (THREE, STEPS.format(", out") + "out[...] = p"),
    ],
)
def test_each_way_of_returning_passes_in_every_layout(lab, spec, source):
    assert fault(lab, spec, source) is None


@pytest.mark.parametrize(
    ("spec", "source", "phrase"),
    [
        (ONE, "def op(x, w): x -= w", "expected"),
        (ONE, "def op(x, w): return x + w", "it must write y into x, but only returned it"),
        (ONE, "def op(x, w):\n x += w\n w[...] = 0", "changed its input w"),
        (THREE, STEPS.format("") + "return None", "it returned 0 outputs"),
    ],
)
def test_faults(lab, spec, source, phrase):
    assert phrase in fault(lab, spec, source)


def test_the_gradient_gets_the_inputs_as_they_were(lab):
    gradient = "return p\ndef op_grad(dy, x, w): return dy[0] + dy[1] * w + 2 * dy[2], dy[0] + dy[1] * x"
    assert fault(lab, THREE, STEPS.format("") + gradient, "gradient") is None


def test_functional_returns_the_outputs_and_leaves_its_arguments_alone(lab):
    x, w = np.float32([[2]]), np.float32([[3]])
    ops = opconform.functional(lab.kernels(STEPS.format("") + "return p"), specs=lab.spec("op", THREE))
    result = ops.op(x, w)
    assert (result.total, result.product, result.twice, x, w) == (5, 6, 4, 2, 3)
