"""How a run starts its workers."""

import json
import os

import pytest

from opconform.runner.processes import child
from support import assert_refused

pytestmark = pytest.mark.worker_process

# Only the first process to load it gets through.
KERNELS = """
    import os, time

    try:
        os.mkdir("loaded")
    except FileExistsError:
        {otherwise}

    def exp(x):
        return np.exp(x)
"""
RUN = ("run", "--backend", "kernels.py", "--op", "exp", "--dtype", "float32,float64", "--cases", "4")


@pytest.fixture
def children(monkeypatch):
    """Those started, on a machine of two cores."""
    started, real = [], child.Child
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(child, "Child", lambda variables: started.append(real(variables)) or started[-1])
    yield started
    assert all(each._process.poll() is not None for each in started)


def test_a_short_run_does_not_wait_for_a_second_worker(lab, children):
    lab.kernels(KERNELS.format(otherwise="time.sleep(3600)"))
    assert lab.command(*RUN).status == 0
    assert len(children) == 2


def test_workers_that_were_asked_for_must_load(lab, children):
    lab.kernels(KERNELS.format(otherwise="raise OSError('the device is busy')"))
    finished = lab.command(*RUN, "-n", "2")
    assert finished.status == 2
    assert "the device is busy" in finished.err


def test_a_refused_command_leaves_no_worker(lab, children):
    assert_refused(lab.command("run", "--budget", "slow"), "budget")
    assert len(children) == 1


@pytest.mark.parametrize("backend", ["numpy", "cpp"])
def test_a_run_without_its_types_does_not_import_ml_dtypes(lab, backend):
    lab.write("ml_dtypes.py", "raise SystemExit('it was imported')")
    options = ("--op", "exp,add,softmax,max", "--dtype", "float32,int32", "--cases", "8", "-n", "1")
    finished = lab.python("-m", "opconform", "run", "--backend", backend, *options)
    assert finished.status == 0, finished


def test_a_kernel_may_name_a_type_that_it_does_not_import(lab):
    lab.kernels('NARROW = np.dtype("bfloat16")\nexp = lambda x: np.exp(x)')
    assert lab.command(*RUN, "-n", "1").status == 0


@pytest.mark.parametrize("python_path", [None, "user_modules"])
def test_backend_sees_the_users_environment(lab, monkeypatch, python_path):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    if python_path:
        monkeypatch.setenv("PYTHONPATH", python_path)
    lab.kernels("""
        import json, os, pathlib

        pathlib.Path("environment.json").write_text(json.dumps(dict(os.environ)))
        exp = lambda x: np.exp(x)
    """)
    assert lab.command(*RUN, "-n", "1").status == 0
    environment = json.loads((lab.folder / "environment.json").read_text())
    changed = {name for name, _ in environment.items() ^ os.environ.items()}
    assert changed <= {"OPENBLAS_NUM_THREADS", "OPCONFORM_FOLDER_0", "LC_CTYPE"}


def test_a_worker_has_one_blas_thread(lab, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    lab.kernels("""
        import os

        def exp(x):
            np.ones((300, 300)) @ np.ones((300, 300))
            assert len(os.listdir("/proc/self/task")) == 1
            return np.exp(x)
    """)
    assert lab.command(*RUN, "-n", "1").status == 0
