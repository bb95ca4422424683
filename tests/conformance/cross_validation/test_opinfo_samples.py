"""What PyTorch makes of its own OpInfo samples passes our oracle, for the operators that we share."""

from collections import defaultdict
from functools import cache
from random import Random

import pytest

from cross_validation import opinfo_network_readings  # noqa: F401  (it adds to READINGS)
from cross_validation.judging import complaint, spoilt
from cross_validation.opinfo_readings import READINGS
from opconform.api.arguments import to_numpy
from opconform.backend.call import each, members
from opconform.spec.catalogue import Catalogue

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.filterwarnings("ignore")

FEWEST_OPERATORS = 230
FEWEST_SAMPLES = 4000
DTYPES = ("float32", "complex64", "int64", "bool")
MOST_SAMPLES, MOST_ELEMENTS = 64, 2**13  # of an entry in one dtype; of a tensor
CATALOGUE = Catalogue()
CANCELS = "nn.functional.binary_cross_entropy_with_logits"  # for negative x, as PyTorch's profile says


@cache
def entries():
    from torch.testing._internal.common_methods_invocations import op_db

    by_name = defaultdict(list)
    for info in op_db:
        by_name[info.name].append(info)
    return by_name


def is_ours(call, dtype):
    """We do not promote types, and a Python number is not an operand."""
    operator = CATALOGUE[call.op]
    given = dict(zip(operator.inputs, call.tensors, strict=False))
    tensors = [(operator.inputs[name], t) for name in given for _, t in members(name, given[name])]
    return dtype in operator.dtypes and all(
        torch.is_tensor(t)
        and t.numel() <= MOST_ELEMENTS
        and (entry.dtype or t.dtype == getattr(torch, dtype))
        for entry, t in tensors
    )


def answered(info, dtype):
    op, reading = READINGS[info.name]
    torch.manual_seed(0)
    # `sample_inputs` would walk the stack and seed every device, for each sample.
    drawn = info.sample_inputs_func(info, "cpu", getattr(torch, dtype), requires_grad=False)
    shared = [
        (call, sample)
        for sample in drawn
        if (call := reading(op, sample.input, *sample.args, **sample.kwargs)) and is_ours(call, dtype)
    ]
    for call, sample in Random(0).sample(shared, min(len(shared), MOST_SAMPLES)):
        yield call, each(to_numpy, info(sample.input, *sample.args, **sample.kwargs))


@cache
def samples(name):
    """Each call, with PyTorch's outputs."""
    op = READINGS[name][0]
    return [
        sample
        for info in entries()[name]
        for dtype in DTYPES
        if info.supports_dtype(getattr(torch, dtype), "cpu")
        and (op not in CATALOGUE or dtype in CATALOGUE[op].dtypes)
        for sample in answered(info, dtype)
    ]


@pytest.mark.parametrize("name", sorted(READINGS.keys() - {CANCELS}))
def test_pytorchs_outputs_conform(name):
    assert samples(name)
    assert [text for call, y in samples(name) if (text := complaint(call, y))] == []


def test_the_loss_that_cancels_conforms_when_pytorch_computes_it_in_float64():
    assert samples(CANCELS)
    for call, _ in samples(CANCELS):
        options = {name: t.double() if torch.is_tensor(t) else t for name, t in call.attributes.items()}
        tensors = [t.double() for t in call.tensors]
        y = torch.nn.functional.binary_cross_entropy_with_logits(*tensors, **options)
        assert complaint(call, y.float()) is None


def test_enough_samples_are_shared_and_every_operator_could_have_failed():
    by_operator = defaultdict(list)
    for name in READINGS:
        for call, outputs in samples(name):
            by_operator[call.op].append((call, outputs))
    assert len(by_operator) >= FEWEST_OPERATORS
    assert sum(map(len, by_operator.values())) >= FEWEST_SAMPLES
    for op, shared in by_operator.items():
        assert any(complaint(call, each(spoilt, outputs)) for call, outputs in shared), op
