"""Whole runs in complex64 and float8: the cases find each kind of fault, and what they save replays."""

import numpy as np
import pytest

import opconform
from opconform.backend.call import Call, Tensor
from opconform.cases.case import Case, Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import planned_cases
from opconform.cases.saved import SavedCase, decode, encode
from opconform.dtypes import DTYPES
from opconform.spec.catalogue import Catalogue
from support import Lab, Verdicts, assert_failed, assert_passed

KERNELS = """
DTYPES = ["complex64"]
def abs(x): return np.where(np.isnan(x), np.float32("nan"), np.abs(x))
def cos(x): return (np.exp(1j * x) + np.exp(-1j * x)) / 2
def sqrt(x): return np.sqrt(x + np.complex64(0))
def sinh(x): return np.where(np.abs(x) < 1, (np.exp(x) - np.exp(-x)) / 2, np.sinh(x))
def subtract(x1, x2): return x1 + np.complex64(-1) * x2
def log(x): return np.log(np.abs(x)) + 1j * np.angle(x)
def tanh(x): return np.tanh(x)
def tanh_grad(dy, x): return (dy * (1 - np.tanh(x) ** 2),)
def exp(x): return np.exp(x)
def exp_grad(dy, x): return (dy * np.conj(np.exp(x)),)
"""
FAULTY = ["abs", "cos", "sqrt", "sinh", "subtract", "log"]


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    backend = Lab(tmp_path_factory.mktemp("complex")).kernels(KERNELS)
    options = {"checks": ["reference", "gradient"], "budget": "quick", "workers": 1}
    return Verdicts(opconform.run(backend=backend, ops=[*FAULTY, "tanh", "exp"], **options))


@pytest.mark.parametrize("op", FAULTY)
def test_a_fault_is_found(verdicts, op):
    assert_failed(verdicts.of(op, "reference", "complex64"), "expected")


def test_a_gradient_must_be_conjugated(verdicts):
    assert_passed(verdicts.of("exp", "reference", "complex64"))
    assert_passed(verdicts.of("exp", "gradient", "complex64"))
    assert_failed(verdicts.of("tanh", "gradient", "complex64"), "dx")


def test_a_complex_gradient_with_no_reference_is_found_by_differences(lab):
    spec = "dtypes: [complex]\ninputs: x\ngradient: [x]\ntolerance: {ulp: 4}"
    source = """
        DTYPES = ["complex128"]
        def right(x): return x * x
        def right_grad(dy, x): return (2 * dy * np.conj(x),)
        def wrong(x): return x * x
        def wrong_grad(dy, x): return (2 * dy * x,)
    """
    specs = dict.fromkeys(["right", "wrong"], spec)
    verdicts = lab.run(lab.kernels(source), specs, dtypes=["complex128"], checks=["gradient"])
    assert_passed(verdicts.of("right"))
    assert_failed(verdicts.of("wrong"))


@pytest.mark.parametrize("dtype", ["complex64", "complex128", "float8_e4m3fn", "float8_e5m2"])
def test_every_case_is_saved_with_its_values(dtype):
    operator = Catalogue()["add"]
    for case in planned_cases(Subject(operator, DTYPES[dtype], Limits(max_elements=64)), 0, laps=1):
        (loaded,) = decode(encode(SavedCase(dtype, "reference", [case])), lambda _: operator).calls
        values, again = case.inputs["x2"].values, loaded.inputs["x2"].values
        assert values.dtype == again.dtype == DTYPES[dtype]
        assert np.array_equal(values.astype(complex), again.astype(complex), equal_nan=True)


def test_assert_conforms_names_both_parts():
    x = np.complex64([complex(-4, -0.0)])
    opconform.assert_conforms("sqrt", np.sqrt(x), x)
    with pytest.raises(AssertionError, match=r"y\[0\] = 2j, expected \(0.0 ± .*\) \+ \(-2.0 ± .*\)j"):
        opconform.assert_conforms("sqrt", np.complex64([2j]), x)


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_one_lap_visits_each_narrow_place(dtype):
    cases = planned_cases(Subject(Catalogue()["cos"], DTYPES[dtype], Limits(max_elements=2**11)), 0, laps=1)
    x = np.concatenate([case.inputs["x"].values.ravel() for case in cases])
    a, b, limits = x.real, x.imag, np.finfo(x.dtype)
    edge = np.log(limits.max)
    places = {
        "exp overflows and cosh does not": (a == 0) & (edge < b) & (b < edge + np.log(2)),
        "a square underflows beside -1": (a == -1) & (limits.tiny < b) & (b < limits.tiny**0.5),
        "under a cut": (a < -1) & (b == 0) & np.signbit(b),
        "only the modulus overflows": np.isfinite(x) & (np.hypot(a / 2, b / 2) > limits.max / 2),
        "an infinity beside NaN": np.isinf(a) & np.isnan(b),
    }
    assert [name for name, is_there in places.items() if not is_there.any()] == []


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_eigenvalues_at_the_end_of_the_range_are_paired_with_the_nearest(order):
    values = np.complex64([3.40282e38, -3.40282e38])
    opconform.assert_conforms("eigvals", values[order], np.diag(values))
    with pytest.raises(AssertionError):
        opconform.assert_conforms("eigvals", values[order] / 2, np.diag(values))


def test_the_gradient_of_a_product_may_overflow_in_its_own_order(lab):
    kernels = """
def matmul(x1, x2): return x1 @ x2
def matmul_grad(dy, x1, x2): return dy @ x2.conj().mT, np.cumsum(x1.conj() * dy, 0)[-1:]
"""
    x1, x2 = np.complex64([[-1.6e38 + 2.23e38j], [7.2e37]]), np.complex64([[0]])
    dy = np.complex64([[1.28 + 0.36j], [1.58 + 1.07j]])
    call = Call.of(Catalogue()["matmul"], {"x1": x1, "x2": x2}, {})
    case = Case(call.operator, call.inputs, {}, {}, dy=Tensor(dy))
    (lab.folder / "case.npz").write_bytes(encode(SavedCase("complex64", "gradient", [case])))
    assert lab.command("replay", "case.npz", "--backend", lab.kernels(kernels)).status == 0
