"""A precision flag changes the tolerance of only the results that it names."""

from dataclasses import replace

import numpy as np
import pytest

from opconform.backend.call import Call
from opconform.cases.samples import ordinary_cases
from opconform.cases.upstream import draw_dy
from opconform.oracle.gradients import find_gradients
from opconform.oracle.precision import Accuracy
from opconform.oracle.properties import broken_property
from opconform.oracle.screening.screen import Screen
from opconform.oracle.truth import find_truth
from opconform.spec.catalogue import Catalogue
from opconform.spec.loader import load_spec
from oracle_support import array, bf16, conforms, expect, f16, f32, is_open, normal, spec_file

CATALOGUE = Catalogue()
FLOAT32 = np.dtype(f32)
FINITE_ONLY = Accuracy(shortcuts=frozenset({"finite_only"}))


def get_tolerances(case, accuracy):
    """Return the float32 tolerances of the outputs and gradients of `case`, at their finite elements."""
    result = find_truth(case, FLOAT32, accuracy)
    tensors, dy = list(result.outputs), draw_dy(case, [(y.value.shape, y.dtype) for y in result.outputs])
    if case.operator.gradient.inputs and not case.operator.matched_reference and any(dy):
        accuracy = replace(accuracy, may_regroup=not result.is_elementwise and not result.is_one_operation)
        dy = tuple(dy) if result.is_tuple else dy[0]
        tensors += find_gradients(case, dy, FLOAT32, result.narrowest, accuracy).gradients.values()
    return [y.allowance[np.isfinite(y.value)] for y in tensors]


def test_only_tf32_changes_a_float32_tolerance_on_finite_inputs():
    flags = frozenset({"finite_only", "flush_subnormals", "narrow_accumulator", "narrow_range"})
    for operator in CATALOGUE.values():
        if operator.reference and "float32" in operator.dtypes:
            case = next(ordinary_cases(operator, FLOAT32))
            actual, expected = (get_tolerances(case, Accuracy(shortcuts=s)) for s in (flags, frozenset()))
            np.testing.assert_equal(actual, expected, operator.op)


@pytest.mark.parametrize(
    ("flag", "formula", "x"),
    [
        ("finite_only", "special.softmax(x + np.where(np.tri(3, dtype=bool), 0, -inf), -1)", normal((3, 3))),
        ("finite_only", "np.pad(x, 1, constant_values=-inf).max()", normal(3)),
        ("finite_only", "np.exp(np.log(x))", array([0, 1])),
        ("tf32", "x.sum()", np.ones(5000, f32)),
        ("tf32", "x @ x", np.ones(5000, f32)),
        ("tf32", "np.linalg.inv(x)", normal((3, 3))),
        ("flush_subnormals", "x.sum()", array([0.1, -0.1] * 50, f16)),
        ("flush_subnormals", "x @ x", array([0.1] * 100, f16)),
        ("narrow_range", "x * 1.001 * 0.5", array([3.39e38], bf16)),
        ("narrow_range", "x.sum(dtype=np.float32)", array([4e4, 4e4, -4e4], f16)),
        ("narrow_accumulator", "x.sum(dtype=np.float32)", array([0.1] * 100, f16)),
    ],
)
def test_flag_does_not_change_an_unrelated_tolerance(flag, formula, x):
    actual, expected = expect(formula, shortcuts=[flag], x=x), expect(formula, x=x)
    np.testing.assert_equal(actual.allowance, expected.allowance)


@pytest.mark.parametrize("special", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("formula", ["special.logsumexp(x, -1)", "x.max(-1)", "np.tanh(x)[:, 1]"])
def test_finite_only_relaxes_only_the_row_with_a_nonfinite_input(formula, special):
    x = array([[1, special], [1, 2]])
    assert is_open(expect(formula, shortcuts=["finite_only"], x=x)) == [True, False]


def test_finite_only_relaxes_a_float16_overflow():
    assert is_open(expect("np.exp(x)", shortcuts=["finite_only"], x=array([12, 1], f16))) == [True, False]


def test_finite_only_checks_the_properties_of_nan_outputs_from_finite_inputs():
    call = Call.of(CATALOGUE["qr"], {"x": normal((2, 2))}, {})
    assert broken_property(call, [np.full((2, 2), np.nan, f32)] * 2, FLOAT32, FINITE_ONLY)


def test_tf32_may_round_a_large_integer_factor():
    assert conforms(expect("x @ w", shortcuts=["tf32"], x=array([4097, 1]), w=array([1, 1])), 4097)


def test_flush_subnormals_may_flush_float16_products():
    x = array([0.005] * 100, f16)
    assert conforms(expect("x @ x", shortcuts=["flush_subnormals"], x=x), 0)


def test_prefilter_ignores_narrow_accumulator_for_a_float32_output():
    accuracy = Accuracy(shortcuts=frozenset({"narrow_accumulator"}))
    inputs = {"x": array([0.1] * 100, f16)}
    operator = load_spec(spec_file("x.sum()", inputs, outputs={"y": {"dtype": "np.float32"}}))
    call, dtype = Call.of(operator, inputs, {}), np.dtype(f16)
    prefilter = Screen.of(call, find_truth(call, dtype, accuracy), dtype, accuracy)
    assert prefilter.look(call, [array(10.3)])[0].doubtful
