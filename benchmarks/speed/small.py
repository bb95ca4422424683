"""Small cases, generated, run and judged on one core."""

from itertools import count, islice

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import opconform
from speed import kernels
from speed.measure import KERNELS, Figure, seconds

MOST_ELEMENTS = 625
FIRST_LAP = 500  # about; later laps refill the same shapes, and are quicker
SIDES, LENGTHS = st.integers(1, 5), st.integers(1, 25)
SHAPES = st.lists(SIDES, min_size=1, max_size=4).map(tuple)
# Each operator's target, and the shapes of its inputs.
OPERATORS = {
    "exp": (10, SHAPES.map(lambda shape: [shape])),
    "tanh": (10, SHAPES.map(lambda shape: [shape])),
    "add": (10, SHAPES.map(lambda shape: [shape, shape])),
    "softmax": (3, SHAPES.map(lambda shape: [shape])),
    "layer_norm": (3, SHAPES.map(lambda shape: [shape, shape[-1:], shape[-1:]])),
    "matmul": (3, st.builds(lambda m, k, n: [(m, k), (k, n)], LENGTHS, LENGTHS, LENGTHS)),
    "conv2d": (
        3,
        st.builds(
            lambda n, c, o, side, k: [(n, c, max(side, k), max(side, k)), (o, c, k, k)],
            *[SIDES] * 4,
            st.integers(1, 3),
        ),
    ),
}


def our_rate(backend, op, cases):
    """A result's seconds count all that its cases took, and none of the start-up."""
    options = {"dtypes": "float32", "checks": "reference", "max_elements": MOST_ELEMENTS, "workers": 1}
    (result,) = opconform.run(backend, ops=op, cases=cases, **options).results
    if result.status != "passed":
        raise RuntimeError(f"{op} did not pass: {result}")
    return result.cases / result.seconds


def hypothesis_rate(op, shapes, cases):
    """As Caffe2's tests are written."""
    kernel, tally = getattr(kernels, op), count()
    elements = st.floats(-1, 1, width=32)
    tensors = shapes.flatmap(
        lambda each: st.tuples(*(arrays(np.float32, s, elements=elements) for s in each))
    )

    @settings(
        max_examples=cases,
        deadline=None,
        database=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    @given(tensors)
    def test(inputs):
        expected = kernel(*(x.astype(np.float64) for x in inputs))
        np.testing.assert_allclose(kernel(*inputs), expected, rtol=1e-4, atol=1e-4)
        next(tally)

    elapsed = seconds(test)
    return next(tally) / elapsed


def opinfo_rate(op, cases):
    """As PyTorch's test of an operator against its NumPy reference is written."""
    import torch
    from torch.testing._internal.common_methods_invocations import op_db

    info = next(info for info in op_db if info.name == op and not info.variant_test_name)

    def test():
        samples = (sample for _ in count() for sample in info.sample_inputs("cpu", torch.float32))
        for sample in islice(samples, cases):
            plain = sample.numpy()
            expected = info.ref(plain.input, *plain.args, **plain.kwargs)
            actual = info(sample.input, *sample.args, **sample.kwargs)
            torch.testing.assert_close(actual, torch.as_tensor(expected), equal_nan=True)

    return cases / seconds(test)


def _figure(scale, backend, op, theirs, target):
    ours, first = (our_rate(backend, op, cases) for cases in scale.pick((8, 4), (5000, FIRST_LAP)))
    measured = f"{ours:,.0f} cases/s against {theirs:,.0f}; first lap {first:,.0f}, or {first / theirs:.1f}×"
    return Figure(op, measured, ours / theirs, at_least=target)


def against_hypothesis(scale):
    for op, (target, shapes) in OPERATORS.items():
        yield _figure(scale, KERNELS, op, hypothesis_rate(op, shapes, scale.pick(4, 500, 2000)), target)


def against_opinfo(scale):
    for op in scale.pick(["exp"], ["exp", "add"]):
        yield _figure(scale, "torch", op, opinfo_rate(op, scale.pick(4, 1000, 5000)), 5)
