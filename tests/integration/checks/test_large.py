"""A call that is judged in blocks or pieces gets the verdict and the words of the whole oracle."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest

import opconform
from opconform.api.arguments import as_case
from opconform.cases.case import Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import planned_cases
from opconform.checks import large
from opconform.checks.comparing import judge_outputs
from opconform.checks.pieces import Piece, Planner
from opconform.dtypes import DTYPES
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, find_truth
from opconform.spec.catalogue import Catalogue

CATALOGUE, STANDARD = Catalogue(), Accuracy()
F32, BFLOAT16 = DTYPES["float32"], DTYPES["bfloat16"]


def normal(*shape, dtype=F32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def right_outputs(case, dtype):
    with np.errstate(all="ignore"):
        return [np.array(y.value.astype(y.dtype)) for y in find_truth(case, dtype, STANDARD).outputs]


def by_the_oracle(piece, **limits):
    return find_truth(piece.call, F32, STANDARD, **limits)


def spoil(outputs):
    y = outputs[-1]
    for place in np.random.default_rng(0).integers(0, y.size, 3):
        y[np.unravel_index(place, y.shape)] = not y.flat[place] if y.dtype == bool else 77


def assert_as_whole(case, outputs, dtype):
    whole = judge_outputs(case, outputs, find_truth(case, dtype, STANDARD), dtype, STANDARD)
    verdict = large.judge_any_size(case, outputs, dtype, STANDARD)
    assert verdict.fault == whole.fault
    assert verdict.wrong == (None if whole.wrong is None else (whole.wrong.sum(), whole.wrong.size))
    return verdict


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(large, "_WORTH_CUTTING", 0)
    monkeypatch.setattr(large, "IN_CACHE", 64)
    monkeypatch.setattr(large, "IN_MEMORY", 512)


@pytest.mark.parametrize(
    ("op", "tensors"),
    [
        ("exp", [normal(300, 300)]),
        ("exp", [normal(40, 50, 60).transpose(2, 0, 1)]),
        ("gelu", [normal(300, 600, dtype=BFLOAT16)[::-1, ::2]]),
        ("divide", [normal(300, 1, dtype=np.float16), normal(300, dtype=np.float16)]),
        ("pow", [normal(70_000), 2.0]),
        ("less", [normal(70_000), normal(1)]),
        ("nextafter", [normal(70_000), normal(1)]),
        ("add", [normal(70_000, dtype=np.int8), normal(1, dtype=np.int8)]),
        ("sqrt", [normal(40_000, dtype=np.complex64)]),
        ("tanh", [normal(40_000, dtype=np.float64)]),
    ],
)
def test_a_pointwise_call(op, tensors, monkeypatch):
    monkeypatch.delattr(large._Judge, "_whole")
    monkeypatch.delattr(large._Judge, "_by_pieces")
    case, dtype = as_case(CATALOGUE[op], tensors, {})
    outputs = right_outputs(case, dtype)
    assert not assert_as_whole(case, outputs, dtype).fault
    assert "dtype" in assert_as_whole(case, [np.zeros(outputs[0].shape, np.uint64)], dtype).fault
    spoil(outputs)
    assert assert_as_whole(case, outputs, dtype).fault
    assert assert_as_whole(case, [np.asfortranarray(outputs[0])], dtype).fault


ATTENTION = [normal(2, 4, 24, 4), normal(2, 2, 20, 4), normal(2, 2, 20, 4)]
CUTS = [
    ("softmax", [normal(50, 40)], {}, [("", 2)]),
    ("softmax", [normal(50, 40)], {"axis": 0}, [("", 1)]),
    ("cumulative_sum", [normal(50, 40) * (np.arange(40) > 9)], {"axis": 0}, [("", 1)]),
    ("sort", [normal(50, 40)], {}, [("", 2)]),
    ("matmul", [normal(200, 4), normal(4, 200)], {}, [("m", 0), ("n", 0)]),
    ("conv2d", [normal(9, 3, 8, 8), normal(2, 3, 3, 3)], {"padding": (1, 1)}, [("n", 0)]),
    ("attention", ATTENTION, {}, [("b", 0), ("kv_heads", 0)]),
    ("attention", ATTENTION, {"causal": True}, [("b", 0), ("kv_heads", 0), ("per_kv", 0)]),
    ("tril", [normal(3, 50, 50)], {"k": 20}, [("batch", 1)]),
]


@pytest.mark.parametrize(("op", "tensors", "attributes", "cuts"), CUTS)
def test_a_call_in_pieces(op, tensors, attributes, cuts, small_pieces):
    case, dtype = as_case(CATALOGUE[op], tensors, attributes)
    outputs = right_outputs(case, dtype)
    plan, _ = Planner(Piece.whole(case, outputs), dtype, STANDARD).plan(64, by_the_oracle)
    assert {cut.name for cut, _ in plan} >= set(cuts)
    assert not assert_as_whole(case, outputs, dtype).fault
    assert "shape" in assert_as_whole(case, [outputs[0][1:]], dtype).fault
    spoil(outputs)
    assert assert_as_whole(case, outputs, dtype).fault


def test_a_cut_that_shrinks_no_intermediate_is_not_made():
    case, dtype = as_case(CATALOGUE["conv2d"], [normal(2, 3, 12, 12), normal(8, 3, 5, 5)], {})
    plan, _ = Planner(Piece.whole(case, right_outputs(case, dtype)), dtype, STANDARD).plan(64, by_the_oracle)
    assert {cut.name[0]: step for cut, step in plan}.get("c_out", 8) > 1


def test_every_operator_in_pieces(small_pieces):
    judged = 0
    for operator in CATALOGUE.values():
        if "float32" not in operator.dtypes or not operator.reference or "elementwise" in operator.tags:
            continue
        cases = islice(planned_cases(Subject(operator, F32, Limits(max_elements=600)), 0), 12)
        case = max(cases, key=lambda case: case.elements)
        try:
            outputs = right_outputs(case, F32)
        except Unjudgeable, BrokenReference:
            continue
        if outputs and outputs[-1].size:
            assert_as_whole(case, outputs, F32)
            spoil(outputs)
            judged += bool(assert_as_whole(case, outputs, F32).fault)
    assert judged > 100


def test_a_wrong_cut_raises_no_false_alarm(lab, small_pieces):
    """The rows are bound together only when they are long, which no thin trial shows."""
    reference = "np.cumsum(x, 0) if x.shape[1] > 30.5 else np.cumsum(x, 1)"
    spec = lab.spec("sly", f"dtypes: [float]\ninputs: [x]\nreference: {reference}")
    x = normal(100, 32)
    opconform.assert_conforms(spec, np.cumsum(x, 0), x)


def test_a_length_that_is_a_tensor_stops_a_cut(lab, small_pieces):
    spec = """
        dtypes: [float]
        inputs: {x: {shape: [n, d]}, length: {shape: [], dtype: int64, range: [0, n]}}
        reference: np.where(np.arange(x.shape[0])[:, None] < length, x, 0)
    """
    spec, x = lab.spec("masked", spec), normal(3000, 2)
    opconform.assert_conforms(spec, np.where(np.arange(3000)[:, None] < 2500, x, 0), x, np.int64(2500))
    with pytest.raises(AssertionError, match=r"y\[2500, 0\]"):
        opconform.assert_conforms(spec, x, x, np.int64(2500))


@pytest.mark.parametrize("wrong", [np.nan, np.inf, -np.inf, 0.0, 1e-30])
@pytest.mark.parametrize(
    ("op", "shapes"),
    [
        ("softmax", [(40, 90)]),
        ("layer_norm", [(40, 90), (90,), (90,)]),
        ("matmul", [(40, 90), (90, 40)]),
        ("attention", [(1, 2, 40, 16)] * 3),
    ],
)
def test_the_screen_passes_a_right_call_and_no_wrong_element(op, shapes, wrong, small_pieces, monkeypatch):
    case, dtype = as_case(CATALOGUE[op], [normal(*shape) for shape in shapes], {})
    (y,) = right_outputs(case, dtype)
    y = np.nextafter(y, 0)
    with monkeypatch.context() as patch:
        patch.delattr(large.WrongElements, "compare")
        patch.delattr(large._Judge, "_against")
        assert large.judge_any_size(case, y, dtype, STANDARD) == large.Verdict()
    y.flat[-77] = wrong
    assert assert_as_whole(case, [y], dtype).wrong == (1, y.size)


def test_the_sign_of_one_zero_is_seen():
    x = normal(100_000)
    x[[7, 99_000]] = -0.0
    y = np.tanh(x)
    opconform.assert_conforms("tanh", y, x)
    y[99_000] = 0.0
    with pytest.raises(AssertionError, match=r"y\[99000\] = 0.0, .* 1 of 100,000"):
        opconform.assert_conforms("tanh", y, x)


def test_a_property_is_still_judged(small_pieces):
    x = normal(50, 40)
    x[31, 3] = np.nan
    y = np.sort(x)
    opconform.assert_conforms("sort", y, x)
    y[31, 0] = -99
    with pytest.raises(AssertionError, match=r"does not hold at \[31, 0\]"):
        opconform.assert_conforms("sort", y, x)


@pytest.mark.parametrize("is_torch", [False, True])
def test_memory_does_not_grow_with_the_tensor(is_torch):
    x = np.resize(normal(999, dtype=BFLOAT16), 2**23)
    tensors = [np.exp(x), x]
    if is_torch:
        torch = pytest.importorskip("torch")
        tensors = [torch.from_numpy(each.view(np.int16)).view(torch.bfloat16) for each in tensors]
    opconform.assert_conforms("exp", *[each[:9] for each in tensors])
    tracemalloc.start()
    try:
        opconform.assert_conforms("exp", *tensors)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 4
    finally:
        tracemalloc.stop()


def test_a_changed_spec_is_read_again(lab):
    x = np.float32([1, 3])
    opconform.assert_conforms(lab.spec("twice"), x + x, x)
    spec = lab.spec("twice", "dtypes: [float]\ninputs: [x]\nreference: x * x")
    opconform.assert_conforms(spec, x * x, x)
