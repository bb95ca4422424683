"""`opconform.strategy`: a spec's cases, for Hypothesis."""

import numpy as np
import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st

import opconform

repeatable = settings(
    max_examples=30, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@repeatable
@given(data=st.data())
def test_cases_meet_the_conditions_of_the_spec(data):
    (x, w, bias), attributes = data.draw(opconform.strategy("conv2d", dtype="float16"))
    assert x.dtype == w.dtype == np.float16
    assert x.ndim == w.ndim == 4
    assert x.shape[1] == w.shape[1] * attributes.get("groups", 1)
    assert bias is None or bias.shape == w.shape[:1]


@repeatable
@given(data=st.data())
def test_cases_can_be_passed_to_a_kernel_and_judged(data):
    (arrays,), attributes = data.draw(opconform.strategy("concat", dtype="int8"))
    assert isinstance(arrays, list)
    opconform.assert_conforms("concat", np.concat(arrays, **attributes), arrays, **attributes)


def test_cases_shrink():
    strategy = opconform.strategy("relu")
    (x,), _ = find(strategy, lambda case: case.tensors[0].size > 2, settings=repeatable)
    assert x.size <= 8


@pytest.mark.parametrize(
    ("op", "dtype", "phrase"), [("conv2", "f32", "'conv2d'"), ("exp", "bool", "float32")]
)
def test_what_the_catalogue_lacks_is_refused(op, dtype, phrase):
    with pytest.raises(opconform.UsageError, match=phrase):
        opconform.strategy(op, dtype=dtype)
