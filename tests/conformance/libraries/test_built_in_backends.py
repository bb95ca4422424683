"""The built-in backends conform to the specs."""

import pytest

import opconform

CORE_OPERATORS = 37


def faults(report):
    bad = [r for r in report.results if r.status.is_bad or r.status == "inconclusive"]
    return [f"{r.op} {r.dtype} {r.check} {r.status}: {r.failure and r.failure.message}" for r in bad]


def core(backend, **options):
    return opconform.run(backend, **{"tags": "core", "budget": "quick", "workers": 1, **options})


@pytest.mark.parametrize(
    ("backend", "against", "dtypes"),
    [("cpp", "numpy", "float64,int8,bool"), ("cpp:engine=simd", "cpp", "float32,uint64,bool")],
)
def test_the_plugin_passes_every_check_of_every_core_operator(backend, against, dtypes):
    report = core(backend, against=against, dtypes=dtypes)
    assert faults(report) == []
    assert len(report.covered) == CORE_OPERATORS
    assert {r.status for r in report.results if r.check != "parity"} == {"passed"}


def test_numpy_has_the_core_gradients():
    report = core("numpy", checks="gradient", cases=3)
    assert {r.status for r in report.results} == {"passed"}


def test_cupy_agrees_with_numpy():
    pytest.importorskip("cupy")
    report = core("cupy", against="numpy", workers=None)
    assert faults(report) == []
    assert len(report.covered) == CORE_OPERATORS
