"""The screen never passes what the oracle fails."""

from itertools import islice

import numpy as np
import pytest

from opconform.backend.call import Call
from opconform.cases.case import Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import planned_cases
from opconform.dtypes import DTYPES, GROUPS, float_limits, is_complex, is_float
from opconform.oracle.pointwise import is_pointwise
from opconform.oracle.precision import Accuracy
from opconform.oracle.screening.screen import Screen
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, find_truth
from opconform.spec.catalogue import Catalogue
from opconform.spec.fields import Tolerance
from opconform.spec.loader import load_spec

CATALOGUE = Catalogue()
F32 = DTYPES["float32"]
FOLLOWED = [
    "exp",
    "swish",
    "elu",
    "softmax",
    "layer_norm",
    "group_norm",
    "mean",
    "var",
    "matmul",
    "attention",
]
ACCURACIES = [Accuracy(), Accuracy(is_strict=True), Accuracy(tolerance=Tolerance(ulp=3))]


def near(expected, random):
    """Results that are right, just wrong, at any small distance, or special."""
    value, dtype = np.asarray(expected.value), expected.dtype
    if not is_float(dtype):
        return np.asarray(value.astype(int) + (random.random(value.shape) < 0.3)).astype(dtype)
    side, room = random.choice([-1, 1], value.shape), np.nan_to_num(expected.allowance, posinf=0)
    at_the_edge = np.asarray(value + side * room * 1.0001).astype(dtype)
    candidates = [
        value,
        at_the_edge,
        np.nextafter(at_the_edge, np.asarray(side * np.inf).astype(dtype)),
        value + side * room * random.random(value.shape) ** 4,
        value * (1 + side * 2 ** random.uniform(-1, 6, value.shape) * float_limits(dtype).eps),
        random.choice([0.0, -0.0, np.inf, -np.inf, np.nan], value.shape),
    ]
    picks = random.integers(len(candidates), size=value.shape)
    return np.asarray(np.choose(picks, [np.asarray(each, value.dtype) for each in candidates])).astype(dtype)


def special_values(dtype):
    limits = float_limits(dtype)
    sizes = [0, limits.smallest_subnormal, limits.smallest_normal, 0.5, 1, 2, 90, 800, limits.largest, np.inf]
    return np.array([*sizes, *np.negative(sizes), np.nan]).astype(dtype)


def with_special_values(case, dtype):
    """Every pair of them, with the last input also as a scalar."""
    if not is_float(dtype) or not is_pointwise(case.operator, dtype):
        return []
    values = special_values(dtype)
    names = [name for name, tensor in case.tensors.items() if tensor.values.dtype == dtype]
    if len(names) < len(case.tensors):
        return []
    grid = {name: np.tile(values, (len(values), 1)).swapaxes(0, i % 2) for i, name in enumerate(names)}
    scalars = [grid | {names[-1]: np.array(0.5, dtype)}] * (len(names) > 1)
    return [Call.of(case.operator, arrays, case.attributes) for arrays in (grid, *scalars)]


def passed_by_screen(case, dtype, accuracy, random):
    """How many inexact results it passed. Each is held against the oracle."""
    try:
        truth = find_truth(case, dtype, accuracy)
    except Unjudgeable, BrokenReference:
        return 0
    types = [*(y.dtype for y in truth.outputs), *(tensor.values.dtype for tensor in case.tensors.values())]
    if any(is_complex(t) or (is_float(t) and t.itemsize == 1) for t in types):
        return 0
    # Not Screen.of, whose own comparison with the truth would hide a fault.
    outputs, passed = [near(y, random) for y in truth.outputs], 0
    looks = Screen(dtype, accuracy, truth.narrowest).look(case, outputs) or []
    for look, expected, actual in zip(looks, truth.outputs, outputs, strict=False):
        subject = case.operator.op, case.operator.reference, dtype, accuracy, case.attributes
        passes = np.ones(actual.shape, bool) if look.doubtful is None else ~look.doubtful
        if (wrong := expected.compare(actual).wrong) is not None:
            assert not (passes & wrong).any(), subject
        assert expected.compare(look.value.astype(expected.dtype)).wrong is None, subject
        passed += np.count_nonzero(passes & (actual != look.value.astype(actual.dtype)) & (actual == actual))
    return passed


@pytest.mark.parametrize("name", ["float32", "float16", "bfloat16", "float64", "int8"])
@np.errstate(all="ignore")
def test_what_it_passes_of_the_catalogue_conforms(name):
    dtype, passed, random = DTYPES[name], {}, np.random.default_rng(0)
    for turn, operator in enumerate(CATALOGUE.values()):
        has_turn = name in ("float32", "int8") or name == ("float16", "bfloat16", "float64")[turn % 3]
        if has_turn and name in operator.dtypes and operator.reference and "linalg" not in operator.tags:
            drawn = list(islice(planned_cases(Subject(operator, dtype, Limits(max_elements=2000)), 0), 8))
            passed[operator.op] = sum(
                passed_by_screen(case, dtype, ACCURACIES[(turn + number) % 3], random)
                for number, case in enumerate([*drawn, *with_special_values(drawn[-1], dtype) * 3])
            )
    assert len(passed) > 20
    assert name != "float32" or not [op for op in FOLLOWED if not passed[op]]


# fmt: off
FORMS = [
    "(A + B)", "(A - B)", "(A * B)", "(A / B)", "(A + 0.1)", "(1 - A)", "(A * 0.5)", "(A * (1 / k))",
    "A ** 2", "A ** 3", "abs(A) ** -0.5", "np.sqrt(A)", "np.exp(A)", "np.expm1(A)", "np.log(A)",
    "np.tanh(A)", "np.sin(A)", "np.floor(A)", "(-A)", "special.erf(A)", "special.ndtr(A)", "special.expit(A)",
    "np.where(A > B, A, 1 / k)", "np.where(x > 0, A, B)", "np.maximum(A, B)", "np.clip(A, -1, 1)", "(A).T",
    "np.tril(A)", "np.pad(A, 1)[2:, :-2]", "(A / 3)", "np.log1p(A)",
    "(A)[::-1]", "(A @ B)", "(x - np.mean(A, -1, keepdims=True))", "(B / np.std(A, 0))",
    "(np.sum(A, 0) + B)", "(B - np.max(A, 1, keepdims=True))",
]
# fmt: on


def formula(random, depth):
    if not depth:
        return random.choice(["x", "w"])
    a, b = formula(random, depth - 1), formula(random, random.integers(depth))
    return random.choice(FORMS).replace("A", f"({a})").replace("B", f"({b})")


@pytest.mark.parametrize("seed", range(4))
@np.errstate(all="ignore")
def test_what_it_passes_of_any_formula_conforms(lab, seed):
    random, passed = np.random.default_rng(seed), 0
    for number in range(60):
        reference = formula(random, number % 4 + 1)
        body = (
            f"dtypes: [float]\ninputs: [x, w]\nattributes: {{k: {{default: 3.0}}}}\nreference: '{reference}'"
        )
        operator = load_spec(lab.spec(f"formula{number}", body))
        for dtype in map(DTYPES.get, GROUPS["float"]):
            scale = 10.0 ** random.choice([0, 0, 1, -3, 12, -20])
            tensors = (random.standard_normal((2, 24, 24)) * scale).astype(dtype)
            if random.random() < 0.5:
                tensors.flat[random.integers(tensors.size, size=42)] = np.tile(special_values(dtype), 2)
            case = Call.of(operator, dict(zip("xw", tensors, strict=True)), {})
            passed += passed_by_screen(case, dtype, ACCURACIES[random.integers(2)], random)
    assert passed > 5000


def test_a_result_past_the_range_is_left_to_the_oracle(lab):
    """There the errors are larger than the value, but the oracle asks for an overflow."""
    dtype = DTYPES["bfloat16"]
    operator = load_spec(lab.spec("tower", "dtypes: [float]\ninputs: [x]\nreference: np.exp(np.exp(x))"))
    call = Call.of(operator, {"x": np.array([5.9], dtype)}, {})
    (look,) = Screen(dtype, Accuracy(), dtype).look(call, [np.array([3e38], dtype)])
    assert look.doubtful is not None


def test_a_close_branch_with_an_overflowing_side_takes_either(lab):
    reference = "np.where(np.exp(x) > np.exp(x + 1), np.exp(x), 0.25)"
    operator = load_spec(lab.spec("either", f"dtypes: [float]\ninputs: [x]\nreference: {reference}"))
    (expected,) = find_truth(Call.of(operator, {"x": np.float32([800])}, {}), F32, Accuracy()).outputs
    assert expected.compare(np.float32([0.25])).wrong is None


@pytest.mark.parametrize("start", [1.0, 1.5, 2 - 2**-20])
@pytest.mark.parametrize("steps", range(-9, 10))
def test_a_whole_block_passes_only_within_its_bound(start, steps):
    x = np.log(start + np.linspace(0, 2**-20, 64)).astype(F32)
    call = Call.of(CATALOGUE["exp"], {"x": x}, {})
    truth = find_truth(call, F32, Accuracy(is_strict=True))
    expected = truth.outputs[0]
    actual = (expected.value.astype(F32).view(np.int32) + steps).view(F32)
    (look,) = Screen.of(call, truth, F32, Accuracy(is_strict=True)).look(call, [actual])
    assert look.doubtful is not None or expected.compare(actual).wrong is None
    assert look.doubtful is None or abs(steps) > 2
    assert (
        np.max(abs(actual - expected.value) / 2.0 ** (np.floor(np.log2(expected.value)) - 23))
        <= look.most_ulp
    )


@pytest.mark.parametrize("op", ["nextafter", "nan_to_num"])
def test_a_reference_that_depends_on_its_dtype_is_not_screened(op):
    operator = CATALOGUE[op]
    call = Call.of(operator, dict.fromkeys(operator.inputs, np.ones(4, F32)), {})
    assert Screen.of(call, find_truth(call, F32, Accuracy()), F32, Accuracy()) is None
