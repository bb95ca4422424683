"""A pointwise truth is the same found alone, in a pool, or from one period."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from opconform.cases.generator import planned_cases
from opconform.cases.periods import PERIOD
from opconform.checks.pooling import pooled_trials
from opconform.oracle.gradients import find_gradients
from opconform.oracle.truth import find_truth
from opconform.runner.options import Options
from opconform.runner.workshop import Workshop
from opconform.spec.catalogue import Catalogue
from support import assert_failed


def bench_and_subject(op, dtype):
    workshop = Workshop(Options())
    bench = workshop.bench(Catalogue()[op], dtype)
    return bench, workshop.subject(bench)


def assert_alike(found, alone):
    np.testing.assert_array_equal(found.value, alone.value)
    np.testing.assert_allclose(
        found.allowance.real.astype(float), alone.allowance.real.astype(float), rtol=1e-6
    )


@pytest.mark.parametrize(
    ("op", "dtype"),
    [("exp", "float32"), ("pow", "float16"), ("gelu", "bfloat16"), ("add", "int8"), ("sqrt", "complex64")],
)
def test_a_pooled_truth_is_that_of_the_case_alone(op, dtype):
    bench, subject = bench_and_subject(op, dtype)
    small = replace(subject, limits=replace(subject.limits, max_elements=64))
    trials = list(pooled_trials(bench, islice(planned_cases(small, 0), 60), bench.has_gradient))
    assert sum(trial.foreseen_truth is not None for trial in trials) > 40
    for trial in trials:
        alone = find_truth(trial.case, bench.dtype, bench.side.accuracy)
        assert_alike(trial.truth(bench.side).outputs[0], alone.outputs[0])
        if trial.foreseen_gradients:
            alone = find_gradients(trial.case, trial.dy, bench.dtype, alone.narrowest, bench.side.accuracy)
            for name, gradient in alone.gradients.items():
                assert_alike(trial.foreseen_gradients.gradients[name], gradient)


@pytest.mark.parametrize(("op", "is_pointwise"), [("selu", True), ("softmax", False), ("flip", False)])
def test_only_elementwise_references_are_pooled(op, is_pointwise):
    assert bench_and_subject(op, "float32")[0].is_pointwise == is_pointwise


@pytest.fixture(scope="module")
def long_faults(module_lab):
    spec = "dtypes: [float]\ninputs: {x: {range: [-1000, 1000]}}\nreference: x + x\n"
    source = f"""
        def one_far_element(x):
            y = (x + x).reshape(-1)
            y[{5 * PERIOD + 7}:{5 * PERIOD + 8}] += 64
            return y.reshape(x.shape)

        def index_wraps(x):
            flat = x.reshape(-1)
            return (flat[np.arange(flat.size) % 65536] * 2).reshape(x.shape)

        def one_bit_pattern(x):
            return np.where(x == np.float16(0.2015), x, x + x)
    """
    return module_lab.run_variants(spec, source, dtypes=["float16"], budget="standard", checks=["reference"])


@pytest.mark.parametrize("op", ["one_far_element", "index_wraps", "one_bit_pattern"])
def test_long_tensors_and_the_sweep_of_16_bits_show_what_is_rare(long_faults, op):
    assert_failed(long_faults.of(op, "reference"))
