"""What the oracle cannot follow is refused with a reason, never guessed."""

import numpy as np
import pytest

from oracle_support import array, assert_conforms, expect_gradients, normal, spec_file


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("np.linalg.tensorinv(x, 1)", "no rule for linalg.tensorinv"),
        ("special.struve(0, x)", "no rule for struve"),
        ("np.unwrap(x)", "at `np.unwrap.x.`: the oracle has no rule for unwrap"),
        ("np.quantile(x, 0.5, method='hazen')", "index into np.sort"),
        ("np.pad(x, 1, 'reflect', reflect_type='odd')", "use np.concatenate"),
        ("np.interp(x, x[0], x[1], period=2)", "interp does not take 'period'"),
        ("(x * 3).view(np.int32)", "use np.frexp"),
        ("x if x[0, 0] > 0 else -x", "use np.where"),
        ("sorted(x[0])", "use np.where"),
        ("from scipy import stats; stats.rankdata(x)", "at `.*rankdata.x.`: .*lose its allowance"),
        ("import statistics; statistics.fmean(x[0])", "lose its allowance"),
        ("y = np.indices([2, 2])[0] * 1.0; y[0] = x[0]; y", "lose its allowance"),
        ("y = np.indices([2, 2])[0] * 1.0; y += x; y", "a = a [+] b"),
        ("np.add(x, x, where=x > 0)", "leaves elements unset"),
        ("np.maximum(x * 1j, 0)", "no rule for maximum of complex numbers"),
        ("(x * 1j).astype(np.float32)", "use np.real"),
        ("y = x.copy(); y[0] = 1j; y", "cannot hold complex"),
        ("x @ x[0, :1]", "the reference raised ValueError"),
    ],
)
def test_a_reference_that_would_lose_its_allowance_is_refused(formula, reason):
    x = normal((2, 2))
    with pytest.raises(ValueError, match=reason):
        assert_conforms(spec_file(formula, ["x"]), x, x)


@pytest.mark.parametrize("formula", ["x[np.exp(x) > 1]", "np.unique(np.exp(x))", "np.nonzero(np.exp(x) - 1)"])
def test_a_shape_that_is_too_close_to_call_cannot_be_judged(formula):
    x = array([1e-9, 2e-9])
    with pytest.raises(ValueError, match="too close to call"):
        assert_conforms(spec_file(formula, ["x"]), x, x)


@pytest.mark.parametrize("formula", ["np.unique(x)", "np.unique_values(x)"])
def test_a_function_with_no_gradient_rule_is_refused(formula):
    with pytest.raises(Exception, match="has no gradient"):
        expect_gradients(formula, np.ones(2, np.float32), x=array([1, 2]))
