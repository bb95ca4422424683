"""Each example runs by the commands in examples/README.md, as far as this machine allows."""

import shutil
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from opconform.backend.native import load_plugin
from sdk_support import follow, mock_cupy, shell_blocks, statuses
from support import PROJECT_ROOT

EXAMPLES = PROJECT_ROOT / "examples"
SECTIONS = dict(part.split("\n", 1) for part in (EXAMPLES / "README.md").read_text().split("\n## ")[1:])
needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
needs_gpu = pytest.mark.skipif(not shutil.which("nvidia-smi"), reason="needs an NVIDIA GPU")
needs_cupy = pytest.mark.skipif(not find_spec("cupy"), reason="needs CuPy")
needs_triton = pytest.mark.skipif(not find_spec("triton"), reason="needs Triton")


def run_example(name, folder, blocks=slice(None)):
    shutil.copytree(EXAMPLES / name, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("reports"))
    return follow(shell_blocks(SECTIONS[name])[blocks], folder)


def passed_checks(folder):
    assert set(statuses(folder).values()) == {"passed"}
    return {check for _, _, check in statuses(folder)}


def test_each_folder_has_a_section():
    assert SECTIONS.keys() == {path.name for path in EXAMPLES.glob("*/")}


def test_the_planted_bug_is_found_and_shrunk(tmp_path):
    assert "257" in run_example("numpy_bug", tmp_path)
    failed = [key for key, status in statuses(tmp_path).items() if status != "passed"]
    assert failed == [("softmax", "float32", "reference")]


def test_the_c_plugin(tmp_path):
    run_example("c_plugin", tmp_path)
    assert passed_checks(tmp_path) == {"reference", "gradient", "in_place", "inference"}


def test_the_torch_operator(tmp_path):
    run_example("torch_custom_op", tmp_path)
    assert passed_checks(tmp_path) == {"reference", "gradient"}


@needs_nvcc
def test_the_cuda_plugin_builds_loads_and_infers(tmp_path, monkeypatch):
    run_example("cuda_plugin", tmp_path, slice(1))
    monkeypatch.setitem(sys.modules, "cupy", mock_cupy())
    plugin = load_plugin(tmp_path / "kernels.so")
    assert plugin.leaky_relu_infer(np.zeros((2, 3), "bfloat16")) == ((2, 3), np.dtype("bfloat16"))


@needs_nvcc
@needs_gpu
@needs_cupy
def test_the_cuda_plugin_on_a_gpu(tmp_path):
    run_example("cuda_plugin", tmp_path)
    assert passed_checks(tmp_path) == {"reference", "gradient", "in_place", "inference"}


@needs_triton
@pytest.mark.parametrize("block", [pytest.param(0, marks=needs_gpu), 1], ids=["on a GPU", "interpreted"])
def test_the_triton_kernel(tmp_path, block):
    run_example("triton_add_rms_norm", tmp_path, slice(block, block + 1))
    assert passed_checks(tmp_path) == {"reference"}
