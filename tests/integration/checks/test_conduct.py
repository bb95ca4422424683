"""What no call may do, even if it returns the right values."""

import pytest

from support import DOUBLING, assert_failed, assert_passed

KERNELS = """
import ctypes

def right(x, out=None):
    return np.add(x, x, out=out)

def changes_its_input(x):
    x *= 2
    return x.copy()

def reshapes_its_input(x):
    y = x + x
    x.shape = (1, *x.shape)
    return y

_buffers = {}

def reuses_its_output(x):
    return np.add(x, x, out=_buffers.setdefault(x.shape, np.empty(x.shape, x.dtype)))

def _write_past_the_end(array):
    if array.size and array.flags.c_contiguous:
        ctypes.memset(array.ctypes.data + array.nbytes, 0, array.itemsize)

def overruns_its_input(x):
    _write_past_the_end(x)
    return x + x

def overruns_out(x, out=None):
    if out is not None:
        _write_past_the_end(out)
    return np.add(x, x, out=out)

def ignores_out(x, out=None):
    return x + x

_results = {}

def caches_by_shape(x):
    return _results.setdefault(x.shape, x + x).copy()
"""
UNSTEADY_SPEC = DOUBLING + "tolerance: {ulp: 4}"
UNSTEADY_KERNELS = """
from itertools import count

_calls = count()

def steady(x):
    return x + x

def unsteady(x):
    y = x + x
    return np.where(abs(y) >= 1, np.nextafter(y, y * 2), y) if next(_calls) % 2 else y
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(DOUBLING, KERNELS, checks=["reference"])


def test_a_well_behaved_kernel_passes(verdicts):
    assert_passed(verdicts.of("right"))


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("changes_its_input", "changed its input x"),
        ("reshapes_its_input", "changed its input x"),
        ("reuses_its_output", "changed an earlier"),
        ("overruns_its_input", "outside x"),
        ("overruns_out", "outside out"),
        ("ignores_out", "never written"),
        ("caches_by_shape", "before it"),
    ],
)
def test_misconduct_fails(verdicts, op, phrase):
    assert_failed(verdicts.of(op), phrase)


def test_reruns_that_differ_within_the_allowance_are_noted(lab):
    verdicts = lab.run_variants(UNSTEADY_SPEC, UNSTEADY_KERNELS, checks=["reference"])
    assert_passed(verdicts.of("unsteady"))
    assert "not bit-reproducible" in " ".join(verdicts.of("unsteady").notes)
    assert verdicts.of("steady").notes == []


def test_reruns_that_differ_fail_on_request_and_replay(lab):
    verdicts = lab.run_variants(
        UNSTEADY_SPEC, UNSTEADY_KERNELS, checks=["reference"], deterministic=True, out="reports"
    )
    assert_passed(verdicts.of("steady"))
    assert_failed(verdicts.of("unsteady"), "second call")
    saved = f"reports/{verdicts.of('unsteady').failure.case_file}"
    replay = lab.command("replay", saved, "--backend", "kernels.py", "--specs", "specs", "--deterministic")
    assert replay.status == 1
