"""Under pytest a spec is a test file, with the command's options and the command's results."""

import pytest

from support import untimed

pytestmark = pytest.mark.worker_process

SPEC = """
dtypes: [float32, float64]
inputs:
  x: {range: [-20, 20]}
reference: np.exp(x)
"""
KERNELS = """
def right(x): return np.exp(x)
def wrong(x): return np.exp(x) * (1 + (x.size > 4 and x.dtype == np.float32))
def relu(x): return np.maximum(x, 0)
"""
OPTIONS = ("--backend", "kernels.py", "--budget", "quick")


def furnish(lab):
    lab.write("pytest.ini", "[pytest]")
    lab.write("specs/notes.yaml", "title: not a spec")
    lab.kernels(KERNELS)
    lab.spec("right", SPEC)
    lab.spec("wrong", SPEC)


def run_pytest(lab, *arguments):
    return lab.python(
        "-m", "pytest", "-p", "opconform.pytest_plugin", "-p", "no:hypothesispytest", *arguments
    )


@pytest.fixture(scope="module")
def from_the_command(module_lab):
    furnish(module_lab)
    module_lab.command("run", "--specs", "specs", "--op", "right,wrong", "-n", "1", *OPTIONS)
    return untimed(module_lab.report())


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_pytest_gives_the_results_of_the_command(lab, from_the_command, workers):
    furnish(lab)
    finished = run_pytest(lab, "specs", *OPTIONS, *workers)
    assert finished.status == 1, finished
    assert "1 failed, 3 passed" in finished.out.splitlines()[-1]
    assert untimed(lab.report()) == from_the_command
    assert (lab.folder / "reports/cases/wrong-float32-reference.npz").is_file()


def test_k_selects_jobs(lab, from_the_command):
    furnish(lab)
    assert run_pytest(lab, "specs", *OPTIONS, "-k", "right and float64").status == 0
    assert untimed(lab.report()) == [
        r for r in from_the_command if (r["op"], r["dtype"]) == ("right", "float64")
    ]


def test_the_installed_catalogue_runs_by_its_package_name(lab):
    furnish(lab)
    finished = run_pytest(lab, "--pyargs", "opconform_specs", *OPTIONS, "--op", "relu", "--dtype", "f32")
    assert finished.status == 0, finished
    assert {(result["op"], result["dtype"]) for result in lab.report()["results"]} == {("relu", "float32")}


def test_a_session_that_judged_nothing_exits_5(lab):
    furnish(lab)
    assert run_pytest(lab, lab.spec("absent", SPEC), *OPTIONS).status == 5


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [("specs --backend nunpy", "'numpy'"), ("specs/notes.yaml", "notes.yaml")],
)
def test_bad_input_exits_2(lab, arguments, phrase):
    furnish(lab)
    finished = run_pytest(lab, *arguments.split())
    assert finished.status == 2
    assert phrase in finished.out + finished.err


def test_the_plugin_is_opt_in(lab):
    furnish(lab)
    finished = lab.python("-m", "pytest", "specs", *OPTIONS)
    assert finished.status == pytest.ExitCode.USAGE_ERROR
    assert "--backend" in finished.err


def test_no_job_drops_out_of_the_report(lab):
    furnish(lab)
    lab.kernels(r"""
    import os, signal

    def right(x):
        if x.dtype == np.float64:
            os.kill(os.getppid(), signal.SIGKILL)  # the xdist worker that started this process
        raise NotImplementedError("no \udcff \x1b[31m")

    def wrong(x): raise OSError("no file \udcff")
    """)
    finished = run_pytest(lab, "specs", *OPTIONS, "--check", "reference", "-n", "1", "-rs")
    assert finished.status == 1
    assert "\x1b" not in finished.out
    assert [r["status"] for r in lab.report()["results"]] == ["unsupported", "error", "failed", "failed"]
