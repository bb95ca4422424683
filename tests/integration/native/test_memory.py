"""A real plugin misbehaves with memory: on the host, and on a mock of CUDA that copies."""

import sys
from pathlib import Path

import numpy as np
import pytest

from opconform.backend.native import load_plugin
from opconform.errors import BackendError
from sdk_support import first_fault, mock_cupy

pytestmark = pytest.mark.worker_process

SPEC = """
dtypes: [float32]
inputs:
  x: {shape: [n], range: [-100, 100]}
reference: x + x
gradient: [x]
in_place: [x]
"""
SOURCE = Path(__file__).with_name("unruly.c")


@pytest.fixture(scope="module")
def on_host(compile_plugin):
    return compile_plugin(SOURCE.read_text())


@pytest.fixture(scope="module")
def on_cuda(compile_plugin):
    return compile_plugin(SOURCE.read_text(), "-DFLAGS=OPC_ON_CUDA")


@pytest.fixture(params=["on_host", "on_cuda"])
def library(request, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", mock_cupy())
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("check", ["reference", "gradient", "in_place"])
def test_a_plugin_that_behaves_passes(lab, library, check):
    assert first_fault(library, lab.spec("twice", SPEC), check) is None


@pytest.mark.parametrize("op", ["twice", "through_the_input"])
def test_a_plugin_overwrites_an_input_whether_or_not_it_asks_for_the_output(lab, library, op):
    assert first_fault(library, lab.spec(op, SPEC + "outputs: {y: {into: x}}")) is None


@pytest.mark.parametrize(
    ("fault", "phrases"),
    [
        ("skips_the_last", ["was never written"]),
        ("writes_after_output", ["wrote outside output 0", "past the end"]),
        ("writes_before_output", ["wrote outside output 0", "before the start"]),
        ("writes_after_input", ["outside x: past the end"]),
        ("writes_in_gaps", ["outside x: between the elements"]),
        ("changes_input", ["changed its input x[0]"]),
    ],
)
def test_a_stray_or_missing_write(lab, library, fault, phrases):
    message = first_fault(f"{library}:fault={fault}", lab.spec("twice", SPEC))
    assert all(phrase in message for phrase in phrases), message


@pytest.mark.parametrize(
    ("fault", "check", "phrase"),
    [
        ("loads_whole_vectors", "reference", "read past the end of x"),
        ("loads_whole_vectors", "gradient", "read past the end of dy"),
        ("reads_before", "reference", "read before the start of x"),
        ("reads_when_empty", "reference", "read past the end of x"),
        ("rewrites_after_output", "reference", "read past the end of y"),
        ("rewrites_after_output", "gradient", "read past the end of dx"),
    ],
)
def test_a_stray_read_meets_an_unreadable_page(lab, on_host, fault, check, phrase):
    assert phrase in first_fault(f"{on_host}:fault={fault}", lab.spec("twice", SPEC), check, cases=200)


def test_a_stray_read_is_shrunk_and_its_saved_case_fails_again(lab, on_host):
    backend = ("--backend", f"{on_host}:fault=loads_whole_vectors", "--specs", lab.spec("twice", SPEC))
    assert lab.command("run", *backend, "--op", "twice", "--check", "reference", "-n", "1").status == 1
    (result,) = lab.report()["results"]
    assert (result["status"], result["failure"]["input_shapes"]) == ("failed", [[1]])
    replayed = lab.command("replay", f"reports/{result['failure']['case_file']}", *backend)
    assert replayed.status == 1
    assert "read past the end of x" in replayed.out


def test_another_segfault_between_fences_is_still_a_crash(lab, on_host):
    lab.write("contiguous.yaml", "limits: {'*': {layouts: [contiguous]}}")
    backend = ("--backend", f"{on_host}:fault=dies_when_misaligned", "--profile", "contiguous.yaml")
    lab.command("run", *backend, "--specs", lab.spec("twice", SPEC), "--op", "twice", "--check", "reference")
    (result,) = lab.report()["results"]
    assert result["status"] == "crashed"
    assert "SIGSEGV" in result["failure"]["message"]


def test_an_error_that_a_kernel_meets_later_is_the_fault_of_its_call(on_cuda, monkeypatch):
    waits = []

    def synchronize():
        waits.append(None)
        if len(waits) == 3:  # after the input, the output and the call
            raise RuntimeError("cudaErrorIllegalAddress")

    monkeypatch.setitem(sys.modules, "cupy", mock_cupy(synchronize))
    with pytest.raises(RuntimeError, match="IllegalAddress"):
        load_plugin(on_cuda).twice(np.float32([1]))


def test_a_plugin_on_cuda_says_that_it_needs_cupy(on_cuda, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(BackendError, match="a plugin on CUDA needs CuPy"):
        load_plugin(on_cuda)


def test_plugin_on_cuda_declares_its_device(on_cuda, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", mock_cupy())
    assert load_plugin(on_cuda).DEVICE == "cuda"
