"""A file imports the files beside it, whatever they are called, and no other code sees them."""

import sys

import numpy as np
import pytest

import opconform

X = np.float32([1])


def relu_of(lab, folder, files):
    for name, source in files.items():
        lab.write(f"{folder}/{name}", source)
    return opconform.functional(f"{folder}/kernels.py").relu


@pytest.mark.parametrize("name", ["helpers", "yaml", "random", "mpmath"])
@pytest.mark.parametrize(
    "source",
    [
        "from {0} import shift\ndef relu(x): return shift(x)",
        "import {0}\ndef relu(x): return {0}.shift(x)",
        "def relu(x):\n import {0} as late\n return late.shift(x)",
        "from .{0} import shift as relu",
        "from middle import relu",
    ],
    ids=["from", "import", "at the call", "relative", "through another"],
)
def test_a_neighbour_comes_before_an_installed_module(lab, name, source):
    installed = sys.modules.get(name)
    files = {
        "kernels.py": source.format(name),
        "middle.py": f"from {name} import shift as relu",
        f"{name}.py": "def shift(x): return x + 1",
    }
    assert relu_of(lab, "project", files)(X) == 2
    assert sys.modules.get(name) is installed


@pytest.mark.parametrize("init", [{}, {"lib/__init__.py": ""}], ids=["plain folder", "package"])
def test_two_backends_keep_their_own_neighbours(lab, init):
    kernels = {"kernels.py": "def relu(x):\n import lib.step\n return lib.step.of(x)"}
    step = {"lib/step.py": "from lib.size import SIZE\ndef of(x): return x + SIZE"}
    old, new = (relu_of(lab, f"v{n}", kernels | step | init | {"lib/size.py": f"SIZE = {n}"}) for n in (1, 2))
    assert (old(X), new(X)) == (2, 3)


def test_an_array_library_is_never_a_neighbour_and_no_file_is_its_own(lab):
    files = {
        "kernels.py": "import numpy, json\ndef relu(x): return numpy.add(x, json.TWO)",
        "numpy.py": "raise ImportError",
        "json.py": "import json\nTWO = json.loads('2')",
    }
    assert relu_of(lab, "project", files)(X) == 3


def test_a_neighbour_that_is_installed_is_loaded_once(lab, monkeypatch):
    lab.write("project/installed_here.py", "calls = []")
    monkeypatch.syspath_prepend(lab.folder / "project")
    relu_of(
        lab, "project", {"kernels.py": "from installed_here import calls\nrelu = lambda x: calls.append(x)"}
    )(X)
    assert len(sys.modules.pop("installed_here").calls) == 1


def test_an_error_in_a_neighbour_names_its_line(lab):
    with pytest.raises(opconform.UsageError, match=r"broken\.py, line 2"):
        relu_of(lab, "project", {"kernels.py": "import broken", "broken.py": "x = 1\nimport absent_module"})


def test_a_process_that_a_kernel_spawns_finds_its_functions(lab):
    kernels = """
    import multiprocessing, random
    from concurrent.futures import ProcessPoolExecutor

    def _simulate(x): return x + random.STEP

    def relu(x):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_simulate, x).result()
    """
    assert relu_of(lab, "project", {"kernels.py": kernels, "random.py": "STEP = 2"})(X) == 3
