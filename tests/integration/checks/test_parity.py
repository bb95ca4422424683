"""The parity check: two backends' outputs and gradients."""

import pytest

from support import DOUBLING, assert_failed, assert_passed, operators_in

SPEC = DOUBLING + "gradient: [x]"
OURS = """
def both_right(x): return x + x
def both_right_grad(dy, x): return (dy + dy,)

def both_wrong_alike(x): return 3 * x

def ours_wrong(x): return 3 * x

def theirs_wrong(x): return x + x

def their_gradient_wrong(x): return x + x
def their_gradient_wrong_grad(dy, x): return (dy + dy,)

def only_ours(x): return x + x
"""
THEIRS = """
def both_right(x): return 2 * x
def both_right_grad(dy, x): return (2 * dy,)

def both_wrong_alike(x): return 3 * x

def ours_wrong(x): return x + x

def theirs_wrong(x): return 3 * x

def their_gradient_wrong(x): return x + x
def their_gradient_wrong_grad(dy, x): return (dy.copy(),)
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    ours, theirs = module_lab.kernels(OURS, "left"), module_lab.kernels(THEIRS, "right")
    return module_lab.run(ours, dict.fromkeys(operators_in(OURS), SPEC), against=theirs)


def test_right_backends_agree(verdicts):
    assert_passed(verdicts.of("both_right", "parity"))


@pytest.mark.parametrize(("op", "culprit"), [("ours_wrong", "left.py"), ("theirs_wrong", "right.py")])
def test_a_gap_fails_and_names_the_side_further_from_the_truth(verdicts, op, culprit):
    assert_failed(verdicts.of(op, "parity"), f"{culprit} is further from the truth")


def test_gradients_are_compared(verdicts):
    assert_failed(verdicts.of("their_gradient_wrong", "parity"), "dx", "right.py is further from the truth")


def test_the_other_checks_judge_only_the_backend_under_test(verdicts):
    assert_passed(verdicts.of("theirs_wrong", "reference"))
    assert_passed(verdicts.of("their_gradient_wrong", "gradient"))


def test_agreement_does_not_excuse_a_wrong_result(verdicts):
    assert_passed(verdicts.of("both_wrong_alike", "parity"))
    assert_failed(verdicts.of("both_wrong_alike", "reference"))


def test_an_operator_that_the_other_side_lacks_is_unsupported(verdicts):
    assert verdicts.of("only_ours", "parity").status == "unsupported"
