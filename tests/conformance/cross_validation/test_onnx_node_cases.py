"""The outputs that ONNX's own node tests expect pass our oracle, for the operators that we share."""

import warnings
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from cross_validation import onnx_network_readings  # noqa: F401  (it adds to READINGS)
from cross_validation.judging import complaint, spoilt
from cross_validation.onnx_readings import READINGS
from opconform.backend.call import each, members
from opconform.dtypes import DTYPES
from opconform.spec.catalogue import Catalogue

onnx = pytest.importorskip("onnx")

FEWEST_CASES = 950
FEWEST_OPERATORS = 175
# Cases whose expected output is not ours, and why.
DIFFERENCES = {
    "test_gridsample_bicubic": "its expected output is written to four decimals: -0.1406 for -0.140625",
}


def as_array(value):
    if isinstance(value, list):
        return list(map(as_array, value))
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def as_attribute(attribute):
    value = onnx.helper.get_attribute_value(attribute)
    return value.decode() if isinstance(value, bytes) else tuple(value) if isinstance(value, list) else value


def is_in_our_types(call):
    operator = Catalogue()[call.op]
    tensors = [tensor for _, tensor in members("", [call.expected, *call.tensors])]
    inputs = zip(operator.inputs.values(), call.tensors, strict=False)
    tested = [tensor for entry, given in inputs if not entry.dtype for _, tensor in members("", given)]
    return all(t.dtype.name in DTYPES for t in tensors) and all(
        t.dtype.name in operator.dtypes for t in tested
    )


def calls_in(case):
    [node], [(inputs, outputs)] = case.model.graph.node, case.data_sets
    if node.op_type not in READINGS:
        return
    given, expected = iter(as_array(list(inputs))), as_array(list(outputs))
    tensors = [next(given) if name else None for name in node.input]
    attributes = {attribute.name: as_attribute(attribute) for attribute in node.attribute}
    for reading in READINGS[node.op_type]:
        calls = reading(expected[0] if len(expected) == 1 else expected, *tensors, **attributes)
        yield from filter(is_in_our_types, calls)


@cache
def shared_cases():
    """By ONNX operator and then by name, the calls that each case reads as."""
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings(action="ignore"):
        cases = collect_testcases()
    shared = defaultdict(dict)
    for case in cases:
        graph = case.model.graph
        is_of_tensors = all(port.type.HasField("tensor_type") for port in graph.input)
        is_one_node = len(graph.node) == 1 and "_expanded" not in case.name
        if is_one_node and is_of_tensors and (calls := list(calls_in(case))):
            shared[graph.node[0].op_type][case.name] = calls
    return shared


@pytest.mark.parametrize("op_type", sorted(READINGS))
@pytest.mark.filterwarnings("ignore:.*any result would conform")
def test_the_expected_outputs_conform_but_for_the_stated_differences(op_type):
    cases = shared_cases()[op_type]
    assert cases
    complaints = {
        name: text
        for name, calls in cases.items()
        for call in calls
        if (text := complaint(call, call.expected))
    }
    assert {name: text for name, text in complaints.items() if name not in DIFFERENCES} == {}
    assert cases.keys() & DIFFERENCES.keys() == complaints.keys()


@pytest.mark.filterwarnings("ignore")
def test_enough_cases_are_shared_and_every_operator_could_have_failed():
    cases = {name: calls for by_name in shared_cases().values() for name, calls in by_name.items()}
    assert DIFFERENCES.keys() <= cases.keys()
    assert len(cases) - len(DIFFERENCES) >= FEWEST_CASES
    by_operator = defaultdict(list)
    for name in sorted(cases.keys() - DIFFERENCES.keys()):
        for call in cases[name]:
            by_operator[call.op].append(call)
    assert len(by_operator) >= FEWEST_OPERATORS
    for op, calls in by_operator.items():
        assert any(complaint(call, each(spoilt, call.expected)) for call in calls), op
