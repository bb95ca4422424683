"""What a profile says of one backend: known failures, required operators, limits and precision."""

import pytest

from support import DOUBLING, QUICK, assert_failed, assert_passed, assert_refused, operators_in

KERNELS = """
def long_known(x): return x + 1 if x.size > 20 else x + x
def wrong_beyond_known(x): return x + 1 if x.size > 20 or x.size == 1 else x + x
def known_in_other_dtype(x): return x + x + 1
def known_but_mended(x): return x + x

def limited(x):
    assert x.flags.c_contiguous and x.dtype == np.float32 and x.ndim == 2 and x.shape[1] % 16 == 0
    return x + x

def rough(x): return (x + x) * x.dtype.type(1.001)

def has_example(x): return x + 1 if x.shape == (3, 1237) else x + x
"""
OTHER_KERNELS = """
def _tf32(x):
    return ((x.view(np.uint32) + 0x1000) & 0xFFFFE000).view(np.float32)

def declares_tf32(a, b): return _tf32(a) @ _tf32(b)
hides_tf32 = declares_tf32

def narrow_indices(table, indices):
    assert indices.dtype == np.int32
    return table[indices]
"""
PRODUCT = """
dtypes: [float32]
inputs:
  a: {shape: [m, k], range: [-10, 10]}
  b: {shape: [k, n], range: [-10, 10]}
reference: a @ b
"""
LOOKUP = """
dtypes: [float32]
inputs:
  table: {shape: [n]}
  indices: {shape: [picks], dtype: int64, range: [0, n - 1]}
require: [n >= 1]
reference: table[indices]
"""
PROFILE = """
index_dtype: int32
limits:
  "*": {dtypes: [float32]}
  limited:
    layouts: [contiguous]
    require: [x.ndim == 2, "x.shape[-1] % 16 == 0"]
tolerance:
  rough: {float32: {rtol: 0.002, atol: 1e-30}}
precision:
  declares_tf32: [tf32]
examples:
  has_example:
    - shapes: {x: [3, 1237]}
known:
  - {op: [long_known, wrong_beyond_known], check: reference, when: x.size > 20, reason: The tile is short.}
  - {op: known_in_other_dtype, dtype: float16, reason: Half precision is rough.}
  - {op: known_but_mended, reason: It used to fail.}
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    specs = dict.fromkeys(operators_in(KERNELS), DOUBLING)
    specs |= {"declares_tf32": PRODUCT, "hides_tf32": PRODUCT, "narrow_indices": LOOKUP}
    backend = module_lab.kernels(KERNELS + OTHER_KERNELS, profile=PROFILE)
    return module_lab.run(backend, specs, checks=["reference"], dtypes=["float32", "float64"])


def test_a_known_failure_carries_its_failure_and_reason(verdicts):
    result = verdicts.of("long_known", dtype="float32")
    assert_failed(result, "expected", status="known")
    assert result.failure.reason == "The tile is short."


@pytest.mark.parametrize("op", ["wrong_beyond_known", "known_in_other_dtype"])
def test_a_failure_outside_the_known_conditions_fails(verdicts, op):
    assert_failed(verdicts.of(op, dtype="float32"))


@pytest.mark.parametrize("op", ["known_but_mended", "limited", "rough", "declares_tf32", "narrow_indices"])
def test_a_kernel_passes_on_the_terms_of_its_profile(verdicts, op):
    assert_passed(verdicts.of(op, dtype="float32"))


def test_a_dtype_outside_the_limits_is_unsupported(verdicts):
    assert verdicts.of("limited", dtype="float64").status == "unsupported"


def test_reduced_precision_must_be_declared(verdicts):
    assert_failed(verdicts.of("hides_tf32"))


def test_the_examples_of_a_profile_are_run(verdicts):
    assert verdicts.of("has_example", dtype="float32").failure.input_shapes == [[3, 1237]]


def test_the_report_holds_the_profile(verdicts):
    assert verdicts.report.backend.profile.text.strip() == PROFILE.strip()


@pytest.mark.parametrize(("backend", "against"), [("wrong.py", "right.py"), ("right.py", "wrong.py")])
def test_a_gap_that_either_side_knows_of_is_known(lab, backend, against):
    profile = "known: [{op: twice, check: reference, when: x.size > 20, reason: The tile is short.}]"
    lab.kernels("def twice(x): return x + 1 if x.size > 20 else x + x", "wrong", profile)
    lab.kernels("def twice(x): return x + x", "right")
    verdicts = lab.run(backend, {"twice": DOUBLING}, against=against)
    assert verdicts.of("twice", "parity").status == "known"
    assert verdicts.report.exit_status == 0


def test_the_limits_of_the_other_side_apply_too(lab):
    ours = lab.kernels("def limited(x): return x + x", "ours")
    kernel = "def limited(x): return x + x if x.flags.c_contiguous and x.ndim == 1 else x"
    theirs = lab.kernels(
        kernel, "theirs", "limits: {limited: {layouts: [contiguous], require: [x.ndim == 1]}}"
    )
    assert_passed(lab.run(ours, {"limited": DOUBLING}, against=theirs).of("limited", "parity"))


def test_a_required_operator_that_was_not_judged_fails_the_run(lab):
    lab.kernels("def relu(x): return np.maximum(x, 0)")
    lab.write("other.yaml", "required: [relu, exp]")
    finished = lab.command(
        "run", "--backend", "kernels.py", "--profile", "other.yaml", "--op", "relu,exp", *QUICK
    )
    assert finished.status == 1
    assert {result["status"] for result in lab.report()["results"]} == {"passed", "unsupported"}
    assert "exp" in finished.out


@pytest.mark.parametrize(
    ("profile", "phrases"),
    [
        ("workers: 1\nrequierd: [relu]", ["kernels.profile.yaml:2", "'required'"]),
        ("known: [{op: relu, reason: r, when: z.size > 1}]", ["kernels.profile.yaml:1", "'z'"]),
    ],
)
def test_a_mistake_in_a_profile_is_pointed_at(lab, profile, phrases):
    backend = lab.kernels("def relu(x): return np.maximum(x, 0)", profile=profile)
    assert_refused(lab.command("run", "--backend", backend, "--op", "relu", *QUICK), *phrases)


def test_a_required_operator_with_no_spec_is_missing_in_any_dtype(lab):
    backend = lab.kernels("def relu(x): return np.maximum(x, 0)", profile="required: [own_fused_thing]")
    assert lab.run(backend, {}, dtypes=["float8_e5m2"], checks=["reference"]).report.missing == [
        "own_fused_thing"
    ]
