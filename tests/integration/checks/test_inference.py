"""The inference check: `op_infer` and `op_grad_infer`."""

import pytest

from support import assert_failed, assert_passed

SPEC = """
dtypes: [float]
inputs:
  x: {shape: [m, n]}
reference: x.T
gradient: [x]
invalid:
  - {shapes: {x: [2, 3, 4]}, reason: x is no matrix}
"""
KERNELS = """
def right(x): return x.T.copy()
def right_infer(x):
    m, n = x.shape
    return (n, m), x.dtype
def right_grad_infer(dy, x): return ((x.shape, x.dtype),)

def wrong_shape(x): return right(x)
def wrong_shape_infer(x): return right_infer(x.T)

def wrong_dtype(x): return right(x)
def wrong_dtype_infer(x): return right_infer(x)[0], np.float64

def wrong_gradient_shape(x): return right(x)
def wrong_gradient_shape_grad_infer(dy, x): return ((dy.shape, dy.dtype),)

def answers_anything(x): return right(x)
def answers_anything_infer(x): return x.shape[::-1], x.dtype

def infers_nothing(x): return right(x)

def declines(x): return right(x)
def declines_infer(x):
    m, n = x.shape
    raise NotImplementedError

def gradient_only(x): return right(x)
gradient_only_grad_infer = right_grad_infer
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(SPEC, KERNELS, checks=["inference"])


@pytest.mark.parametrize("op", ["right", "gradient_only"])
def test_right_inference_passes(verdicts, op):
    assert_passed(verdicts.of(op))
    assert verdicts.of(op).declined == 0


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("wrong_shape", "inferred y has shape"),
        ("wrong_dtype", "inferred y has dtype float64"),
        ("wrong_gradient_shape", "inferred dx has shape"),
        ("answers_anything", "x is no matrix"),
    ],
)
def test_wrong_inference_fails(verdicts, op, phrase):
    assert_failed(verdicts.of(op), phrase)


@pytest.mark.parametrize("op", ["infers_nothing", "declines"])
def test_inference_is_optional(verdicts, op):
    assert verdicts.of(op).status == "unsupported"
