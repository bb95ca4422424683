"""How a backend's functions are called, and how they decline."""

import pytest

from support import DOUBLING, assert_failed, assert_passed

pytestmark = pytest.mark.worker_process

SPEC = """
dtypes: [float]
inputs:
  x: {range: [-100, 100]}
attributes:
  factor: {default: 2, range: [1, 4]}
reference: x * factor
"""
KERNELS = """
DTYPES = ["float32", "bf16"]

def has_the_default(x, factor=2): return x * factor
def has_a_wrong_default(x, factor=3): return x * factor
def has_no_default(x, *, factor): return x * factor
def positional_only(x, factor=2, /): return x * factor
def takes_anything(*tensors, **attributes): return tensors[0] * attributes["factor"]
def needs_out(x, out, factor=2): np.multiply(x, factor, out=out)

def gets_writable_arrays(x, factor=2):
    assert type(x) is np.ndarray and x.flags.writeable
    return x * factor

def declines_some(x, factor=2):
    if x.ndim != 1:
        raise NotImplementedError("vectors only")
    return x * factor

def declines_all(x, factor=2):
    raise NotImplementedError
"""
OUTPUTS = """
dtypes: [float]
inputs:
  arrays: {count: [1, 3], shape: [n], range: [-100, 100]}
  flag: {shape: [], dtype: bool}
outputs: [y, count]
reference: np.stack(arrays), np.int64(len(arrays))
gradient: [arrays]
"""
OUTPUTS_KERNELS = """
def stacked(arrays, flag, out=None):
    if out is None:
        return np.stack(arrays), np.int64(len(arrays))
    assert type(out) is tuple
    out[0][...], out[1][...] = np.stack(arrays), len(arrays)
    return out

def stacked_grad(dy, arrays, flag):
    assert type(dy) is tuple and dy[1] is None
    return list(dy[0].copy()), None
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(SPEC, KERNELS, checks=["reference"], dtypes=["float32", "float64"])


@pytest.mark.parametrize(
    "op",
    [
        "has_the_default",
        "has_no_default",
        "positional_only",
        "takes_anything",
        "needs_out",
        "gets_writable_arrays",
    ],
)
def test_any_usual_signature_works(verdicts, op):
    assert_passed(verdicts.of(op, dtype="float32"))


def test_an_attribute_that_is_left_out_takes_the_default_of_the_function(verdicts):
    assert_failed(verdicts.of("has_a_wrong_default", dtype="float32"))


def test_only_the_declared_dtypes_are_tried(verdicts):
    assert {r.status for r in verdicts.report.results if r.dtype == "float64"} == {"unsupported"}


def test_declined_cases_are_counted_apart(verdicts):
    some, whole = (verdicts.of(op, dtype="float32") for op in ("declines_some", "has_the_default"))
    assert_passed(some)
    assert some.declined > 0
    assert "vectors only" in " ".join(some.notes)
    assert whole.declined == 0


def test_declining_every_case_is_unsupported(verdicts):
    result = verdicts.of("declines_all", dtype="float32")
    assert (result.status, result.cases) == ("unsupported", 0)
    assert result.declined > 0


def test_lists_and_several_outputs_are_grouped_as_documented(lab):
    verdicts = lab.run_variants(OUTPUTS, OUTPUTS_KERNELS)
    assert_passed(verdicts.of("stacked", "reference"))
    assert_passed(verdicts.of("stacked", "gradient"))


def test_a_kernel_may_print_and_read_its_standard_streams(lab):
    kernel = """
    import sys

    def chatty(x):
        print("noise" * 1000, sys.stdin.read())
        print("noise", file=sys.stderr)
        return x + x
    """
    assert_passed(lab.run_variants(DOUBLING, kernel, checks=["reference"]).of("chatty"))


def test_what_is_no_tensor_is_named(lab):
    verdicts = lab.run_variants(DOUBLING, "def by_name(x): return {'y': x + x}", checks=["reference"])
    assert_failed(verdicts.of("by_name"), "it returned a dict")
