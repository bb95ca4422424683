"""The gradient check, against the reference's own derivative or a hand-written one."""

import pytest

from support import DOUBLING, assert_failed, assert_passed, operators_in

PRODUCT = """
dtypes: [float]
inputs:
  a: {range: [-100, 100]}
  b: {range: [-100, 100]}
reference: a * b
gradient: [a, b]
"""
PRODUCT_KERNELS = """
def _sum_to(g, like):
    shape = (1,) * (g.ndim - like.ndim) + like.shape
    axes = tuple(axis for axis, size in enumerate(shape) if size == 1)
    return np.sum(g, axes).reshape(like.shape).astype(like.dtype)

def right(a, b): return a * b
def right_grad(dy, a, b): return _sum_to(dy * b, a), _sum_to(dy * a, b)

def second_wrong(a, b): return a * b
def second_wrong_grad(dy, a, b): return _sum_to(dy * b, a), _sum_to(dy * b, b)

def ignores_dy(a, b): return a * b
def ignores_dy_grad(dy, a, b): return right_grad(np.ones_like(dy), a, b)

def forgets_broadcasting(a, b): return a * b
def forgets_broadcasting_grad(dy, a, b): return dy * b, dy * a

def omits_one(a, b): return a * b
def omits_one_grad(dy, a, b): return _sum_to(dy * b, a), None

def has_none(a, b): return a * b
"""
STRAIGHT_THROUGH = """
dtypes: [float]
inputs:
  x: {range: [-100, 100]}
reference: np.floor(x)
gradient: {inputs: [x], reference: dy}
"""
FLOOR_KERNELS = """
def passes_through(x): return np.floor(x)
def passes_through_grad(dy, x): return (dy.copy(),)

def true_derivative(x): return np.floor(x)
def true_derivative_grad(dy, x): return (np.zeros_like(dy),)
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    specs = dict.fromkeys(operators_in(PRODUCT_KERNELS), PRODUCT)
    specs |= dict.fromkeys(operators_in(FLOOR_KERNELS), STRAIGHT_THROUGH)
    return module_lab.run(module_lab.kernels(PRODUCT_KERNELS + FLOOR_KERNELS), specs, checks=["gradient"])


def test_the_right_gradient_passes(verdicts):
    assert_passed(verdicts.of("right"))


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("second_wrong", "db"),
        ("ignores_dy", "dy"),
        ("forgets_broadcasting", "has shape"),
        ("omits_one", "no gradient for b"),
    ],
)
def test_a_wrong_gradient_fails(verdicts, op, phrase):
    assert_failed(verdicts.of(op), phrase)


def test_a_backend_without_a_gradient_is_unsupported(verdicts):
    assert verdicts.of("has_none").status == "unsupported"


def test_a_hand_written_reference_replaces_the_derived_one(verdicts):
    assert_passed(verdicts.of("passes_through"))
    assert_failed(verdicts.of("true_derivative"), "dx")


def test_a_vjp_hook_gives_the_gradient_of_every_operator(lab):
    kernels = """
    def right(x): return x + x
    def wrong(x): return 3 * x

    def vjp(function, dy, x):
        return (dy * function(np.ones_like(x)),)  # of a linear function
    """
    verdicts = lab.run_variants(DOUBLING + "gradient: [x]", kernels, checks=["gradient"])
    assert_passed(verdicts.of("right"))
    assert_failed(verdicts.of("wrong"), "dx")
