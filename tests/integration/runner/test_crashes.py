"""A backend that dies, hangs, runs away or poisons its process costs one result, and the run goes on."""

import signal
from math import prod

import pytest

from support import DOUBLING, assert_failed, assert_passed

pytestmark = pytest.mark.worker_process

SPEC = """
dtypes: [float]
inputs:
  x: {shape: [n], range: [-1000, 1000]}
reference: x + x
gradient: [x]
"""
KERNELS = """
import ctypes, fcntl, os, resource, sys, time

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
_simulator = open(__file__ + ".lock", "w")
fcntl.flock(_simulator, fcntl.LOCK_EX | fcntl.LOCK_NB)  # so a second process could not load it
_hoard = []

def segfaults(x):
    if x.size > 8:
        ctypes.CDLL(None).printf(b"last words\\n")
        ctypes.string_at(0)
    return x + x

def aborts(x):
    return os.abort() if x.size > 8 else x + x

def exits(x):
    return os._exit(0) if x.size > 8 else x + x

def raises_system_exit(x):
    return sys.exit(4) if x.size > 8 else x + x

def hangs(x):
    while x.size > 8:
        print("still waiting " * 100)
        time.sleep(0.001)
    return x + x

def runs_away(x):
    while x.size > 8 and len(_hoard) < 100:
        _hoard.append(np.ones(2**22))
        time.sleep(0.01)
    return x + x

def works(x):
    return x + x

def works_grad(dy, x):
    return (dy + dy,)

segfaults_grad = aborts_grad = exits_grad = raises_system_exit_grad = works_grad
hangs_grad = runs_away_grad = works_grad
"""
CAUSES = {
    "segfaults": "SIGSEGV",
    "aborts": "SIGABRT",
    "exits": "status 0",
    "raises_system_exit": "status 4",
    "hangs": "hung",
    "runs_away": "GiB of memory",
}


@pytest.fixture(scope="module")
def verdicts(module_lab):
    out = module_lab.folder / "reports"
    return module_lab.run_variants(SPEC, KERNELS, "workers: 1", call_timeout=3, max_memory=0.1, out=out)


@pytest.mark.parametrize("op", CAUSES)
def test_a_crash_costs_one_result(verdicts, op):
    assert_failed(verdicts.of(op, "reference"), CAUSES[op], status="crashed")
    assert_passed(verdicts.of(op, "gradient"))


@pytest.mark.parametrize("op", CAUSES)
def test_a_crashing_case_is_shrunk(verdicts, op):
    assert verdicts.of(op, "reference").failure.input_shapes == [[9]]


def test_later_operators_are_still_judged(verdicts):
    assert_passed(verdicts.of("works", "reference"))
    assert verdicts.report.exit_status == 1


def test_what_the_backend_last_printed_is_kept_with_where_it_stood(verdicts):
    lines = verdicts.of("segfaults", "reference").failure.output.splitlines()
    assert lines[0] == "last words"
    assert lines[-1].endswith("in segfaults")
    assert verdicts.of("hangs", "reference").failure.output.endswith("still waiting")


def test_the_saved_case_crashes_a_replay(verdicts, module_lab):
    saved = f"reports/{verdicts.of('segfaults', 'reference').failure.case_file}"
    replay = module_lab.python(
        "-m", "opconform", "replay", saved, "--backend", "kernels.py", "--specs", "specs"
    )
    assert replay.status == -signal.SIGSEGV


DEVICE = """
_faults = []

def _launch(result, is_illegal=False):
    _faults.extend([1] * bool(is_illegal))
    if _faults:
        raise RuntimeError("an illegal memory access was encountered")
    return result

def always(x): return _launch(x + x, True)
def when_long(x): return _launch(x + x, x.size > 8)
def when_invalid(x): return _launch(x + x, x.ndim == 2)
def works(x): return _launch(x + x)
def works_grad(dy, x): return _launch((dy + dy,))

def merely_raises(x):
    if x.size > 8:
        raise ValueError("too long")
    return _launch(x + x)

always_grad = when_long_grad = when_invalid_grad = merely_raises_grad = works_grad
"""


@pytest.fixture(scope="module")
def on_device(module_lab):
    specs = dict.fromkeys(["always", "when_long", "works", "merely_raises"], SPEC)
    specs["when_invalid"] = SPEC + "invalid: [{shapes: {x: [2, 2]}}]"
    return module_lab.run(module_lab.kernels(DEVICE, "device"), specs)


def test_a_poisoned_context_costs_one_result(on_device):
    bad = {(r.op, r.check): r.status for r in on_device.report.results if r.status.is_bad}
    assert bad == {
        ("always", "reference"): "crashed",
        ("when_long", "reference"): "crashed",
        ("when_invalid", "invalid"): "crashed",
        ("merely_raises", "reference"): "failed",
    }
    for op in ("always", "when_long", "when_invalid", "works", "merely_raises"):
        assert_passed(on_device.of(op, "gradient"))


def test_the_case_that_poisons_is_shrunk_and_its_error_is_quoted(on_device):
    result = on_device.of("when_long", "reference")
    assert_failed(result, "unusable", "illegal memory access", status="crashed")
    assert prod(result.failure.input_shapes[0]) == 9


DYING = """
import os
_deaths = open(__file__ + ".deaths", "ab", 0)

def _dies(x):
    _deaths.write(b".")
    os._exit(3)

globals().update({f"op{number}": _dies for number in range(30)})
"""


def test_a_backend_that_dies_on_every_call_ends_the_run(lab):
    specs = {f"op{number}": SPEC for number in range(30)}
    report = lab.run(lab.kernels(DYING), specs, dtypes=["float"]).report
    assert (report.complete, report.exit_status) == (False, 1)
    assert "given up" in report.backend.notes[-1]
    assert [r.failure.case_file in report.saved_cases for r in report.results if r.status.is_bad] == [True]
    assert len((lab.folder / "kernels.py.deaths").read_bytes()) < 20


def test_an_operator_that_dies_on_every_call_does_not(lab):
    kernels = lab.kernels(DYING + "op1 = lambda x: x + x")
    verdicts = lab.run(kernels, {"op0": SPEC, "op1": DOUBLING})
    assert verdicts.report.complete
    assert_passed(verdicts.of("op1", "reference"))
