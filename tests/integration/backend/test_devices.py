"""Backends with tensors of their own: hooks, a borrowed framework, and Array API namespaces."""

import sys

import numpy as np
import pytest

import opconform
from sdk_support import first_fault, mock_cupy
from support import DOUBLING, assert_failed, assert_passed

DEVICE = """
class Tensor:
    def __init__(self, values):
        self.values = np.array(values, order="C")

def to_device(array): return Tensor(array)
def to_host(tensor): return tensor.values
def vjp(function, dy, x): return (function(dy),)  # of a linear, elementwise function
"""
KERNELS = """
def right(x, out=None):
    out = out or type(x)(x.values)
    out.values[...] = 2 * x.values
    return out

def changes_its_input(x):
    x.values *= 2
    return type(x)(x.values)
"""
SPEC = DOUBLING + "gradient: [x]\nin_place: [x]"
VECTOR = DOUBLING.replace("{range", "{shape: [n], range")


@pytest.fixture(scope="module", params=["own hooks", "framework"])
def verdicts(request, module_lab):
    device = module_lab.kernels(DEVICE, "device")
    hooks = DEVICE if request.param == "own hooks" else f"FRAMEWORK = {str(device)!r}"
    backend = module_lab.kernels(hooks + KERNELS)
    return module_lab.run(backend, {"right": SPEC, "changes_its_input": DOUBLING})


@pytest.mark.parametrize("check", ["reference", "gradient", "in_place"])
def test_kernels_get_the_tensors_of_their_device(verdicts, check):
    assert_passed(verdicts.of("right", check))


def test_conduct_is_judged_on_the_device(verdicts):
    assert_failed(verdicts.of("changes_its_input", "reference"), "changed its input")


def test_layouts_that_the_device_does_not_keep_are_reported_as_not_tested(verdicts):
    (note,) = verdicts.of("right", "reference").notes
    assert "not tested" in note
    assert "stepped" in note


@pytest.mark.parametrize("hook", ["to_host(tensor)", "copy_back(tensor, array)"])
def test_hook_that_cannot_copy_a_tensor_fails_the_case(lab, hook):
    backend = lab.kernels(f"""
        def to_device(array): return array
        def twice(x): return x + x
        def {hook}: raise NotImplementedError("no data")
    """)
    assert "NotImplementedError: no data" in first_fault(backend, lab.spec("twice"), "reference")


def test_assert_conforms_rejects_an_output_that_cannot_be_copied():
    class MetaTensor:
        def __array__(self, dtype=None, copy=None):
            raise NotImplementedError("no data")

    with pytest.raises(AssertionError, match="cannot copy `actual` to the host"):
        opconform.assert_conforms("relu", MetaTensor(), np.ones(2, np.float32))


def test_an_unknown_framework_is_refused(lab):
    with pytest.raises(opconform.UsageError, match="'numpy'"):
        opconform.functional(lab.kernels("FRAMEWORK = 'nunpy'"))


def test_an_array_api_namespace_works_as_it_is():
    ops = ["add", "sum", "concat", "vecdot", "astype", "where", "unique_counts", "expand_dims"]
    report = opconform.run(
        "array_api_strict",
        ops=[*ops, "relu"],
        dtypes=["f16", "f64"],
        checks=["reference"],
        budget="quick",
        workers=1,
    )
    judged = [result for result in report.results if result.status != "unsupported"]
    assert [result.failure for result in judged if result.status != "passed"] == []
    assert {(result.op, result.dtype) for result in judged} == {(op, "float64") for op in ops}


ON_CUPY = """
from numpy.lib.stride_tricks import as_strided
FRAMEWORK = "cupy"

def op(x, out=None):
    if x.ndim != 1 or x.strides[0] < 0:
        raise NotImplementedError
    {}
    return np.add(x, x, out=out)
"""


@pytest.mark.parametrize(
    ("statement", "phrase"),
    [
        ("as_strided(x, (x.size + 1,))[-1] = 0", "outside x: past the end of it"),
        ("if out is not None: as_strided(out, (2,), (-4,))[1] = 0", "outside out: before the start of it"),
        ("if x.size > 1 and x.strides[0] > 4: as_strided(x, (2,), (4,))[1] = 0", "between the elements"),
        ("assert type(x).__name__ == 'DeviceArray'", None),
    ],
)
def test_stray_writes_are_seen_on_a_device_that_copies(lab, monkeypatch, statement, phrase):
    monkeypatch.setitem(sys.modules, "cupy", mock_cupy())
    fault = first_fault(lab.kernels(ON_CUPY.format(statement)), lab.spec("op", VECTOR))
    assert phrase in fault if phrase else fault is None


def test_a_framework_lends_its_hooks_without_building_its_operators(lab):
    source = """
    from types import SimpleNamespace
    def configure(): raise RuntimeError("slow")
    def hooks(prefix=""): return SimpleNamespace(to_dtype=lambda dtype: prefix + dtype.name)
    """
    framework = f"{lab.kernels(source, 'device')}:prefix=u"
    kernels = lab.kernels(f"FRAMEWORK = {framework!r}\ndef astype(x, dtype): return x.astype(dtype)")
    assert opconform.functional(kernels).astype(np.float32([1]), dtype="int8").dtype == np.uint8
