"""At a kink or a tie, any valid subgradient passes and nothing else does."""

import pytest

from support import assert_failed, assert_passed

KINK = """
dtypes: [float]
inputs:
  x: {range: [-100, 100]}
reference: np.maximum(x, 0.375)
gradient: [x]
"""
SLOPES_AT_THE_KINK = {"left": "0", "right": "1", "mixed": "0.25", "too_steep": "1.5", "undefined": "np.nan"}
KINK_KERNEL = """
def {name}(x): return np.maximum(x, 0.375)
def {name}_grad(dy, x): return (dy * np.where(x == 0.375, {slope}, x > 0.375).astype(x.dtype),)
"""
TIE = """
dtypes: [float]
inputs:
  x: {shape: [n], range: [-100, 100]}
require: [n >= 1]
reference: np.max(x)
gradient: [x]
"""
SHARES_AMONG_TIES = {
    "first": "is_max & (np.cumsum(is_max) == 1)",
    "last": "is_max & (np.cumsum(is_max) == is_max.sum())",
    "even": "is_max / is_max.sum()",
    "all_to_each": "is_max",
    "none_if_tied": "is_max * (is_max.sum() == 1)",
}
TIE_KERNEL = """
def {name}(x): return x.max()
def {name}_grad(dy, x):
    is_max = x == x.max()
    return (dy * ({shares}).astype(x.dtype),)
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    kernels = [KINK_KERNEL.format(name=name, slope=slope) for name, slope in SLOPES_AT_THE_KINK.items()]
    kernels += [TIE_KERNEL.format(name=name, shares=shares) for name, shares in SHARES_AMONG_TIES.items()]
    specs = dict.fromkeys(SLOPES_AT_THE_KINK, KINK) | dict.fromkeys(SHARES_AMONG_TIES, TIE)
    return module_lab.run(module_lab.kernels("".join(kernels)), specs, checks=["gradient"], budget="standard")


@pytest.mark.parametrize("op", ["left", "right", "mixed", "first", "last", "even"])
def test_a_valid_subgradient_passes(verdicts, op):
    assert_passed(verdicts.of(op))


@pytest.mark.parametrize("op", ["too_steep", "undefined"])
def test_a_slope_outside_the_one_sided_derivatives_fails(verdicts, op):
    assert_failed(verdicts.of(op), "0.375")


@pytest.mark.parametrize("op", ["all_to_each", "none_if_tied"])
def test_ties_must_share_the_whole_gradient(verdicts, op):
    assert_failed(verdicts.of(op), "add up to")
