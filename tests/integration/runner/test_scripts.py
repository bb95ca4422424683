"""A saved case as a script that needs only NumPy and the backend, and a folder of them as a suite."""

import shutil

import pytest

pytestmark = pytest.mark.worker_process

MENDED = """
def relu(x, out=None): return np.maximum(x, np.zeros_like(x), out=out)
def negative(x): return -x
def square(x): return x * x
def square_grad(dy, x): return 2 * x * dy
def exp(x): return np.exp(x)
def abs(x): return np.abs(x)
def concat(arrays, axis=0): return np.concatenate(arrays, axis)
def sign(x): return np.sign(x)
def sign_infer(x): return x.shape, x.dtype
def floor(x): return np.floor(x)
def conj(x): return np.conj(x)
DTYPES = ['float', 'complex64']
"""
BROKEN = """
import os

def relu(x, out=None):
    if out is x:
        out[...] = 0
    return np.maximum(x, np.zeros_like(x), out=out)

def negative(x): return x.copy() if x.size > 1 and min(x.strides) < 0 else -x
def square_grad(dy, x): return x * dy
def conj(x): return x.copy()
def exp(x): return np.exp(x) * (1 + (x.size > 100) * 1e-13)
def abs(x): return np.abs(x, out=x) if x.flags.c_contiguous else np.abs(x)
def concat(arrays, axis=0): return np.concatenate(arrays[::-1], axis)
def sign_infer(x): return (x.size,), x.dtype
def floor(x): return os._exit(3) if x.size > 2 else np.floor(x)
"""
PROFILE = """
limits:
  "*": {dtypes: float32}
  negative: {dtypes: bfloat16}
  exp: {dtypes: float64}
  conj: {dtypes: complex64}
"""
CASES = [
    "relu-float32-in_place",
    "negative-bfloat16-reference",
    "square-float32-gradient",
    "exp-float64-reference",
    "abs-float32-reference",
    "concat-float32-reference",
    "sign-float32-inference",
    "floor-float32-reference",
    "conj-complex64-reference",
]
WITHOUT_OPCONFORM = "import runpy, sys; sys.modules['opconform'] = None; runpy.run_path('script.py')"


@pytest.fixture(scope="module")
def saved(module_lab):
    module_lab.kernels(MENDED, "mended")
    backend = module_lab.kernels(MENDED + BROKEN, "broken", PROFILE)
    ops, out = [case.partition("-")[0] for case in CASES], module_lab.folder / "reports"
    module_lab.run(backend, {}, ops=ops, dtypes=["float", "complex64"], out=out)
    shutil.copytree(out / "cases", module_lab.folder / "regressions")
    return module_lab


@pytest.mark.parametrize("case", CASES)
def test_a_script_fails_until_the_kernel_is_mended(saved, case):
    kernels = saved.kernels(MENDED + BROKEN)
    printed = saved.command("replay", f"regressions/{case}.npz", "--backend", "kernels.py", "--script")
    assert printed.status == 0, printed
    saved.write("script.py", printed.out)
    failing = saved.python("-B", "-c", WITHOUT_OPCONFORM)
    assert (failing.status, "Traceback" in failing.err) == (3 if "floor" in case else 1, False), failing
    shutil.copy(saved.folder / "mended.py", kernels)
    assert saved.python("-B", "-c", WITHOUT_OPCONFORM).out == "passed\n"


@pytest.mark.parametrize("case", ["square-float32-gradient", "concat-float32-reference"])
def test_a_script_can_call_a_built_in_backend(saved, case):
    saved.write("script.py", saved.command("replay", f"regressions/{case}.npz", "--script").out)
    assert saved.python("script.py").out == "passed\n"


def test_a_script_takes_gradients_through_the_hooks(saved):
    hooks = "def square(x): return x * x\ndef vjp(function, dy, x): return [function(x) * 0 + 2 * x * dy]"
    arguments = ["regressions/square-float32-gradient.npz", "--backend", saved.kernels(hooks, "hooked")]
    saved.write("script.py", saved.command("replay", *arguments, "--script").out)
    assert saved.python("script.py").out == "passed\n"


def test_a_folder_is_a_regression_suite(saved):
    count = len(list((saved.folder / "regressions").iterdir()))
    mended = saved.command("replay", "regressions", "--backend", "mended.py")
    assert (mended.status, mended.out.splitlines()[-1]) == (0, f"{count} passed")


@pytest.fixture
def suite(saved, lab):
    """One case that crashes, one that is known, one that passes, one of a missing operator, one cut short."""
    (lab.folder / "suite").mkdir()
    for case in (CASES[7], CASES[3], CASES[4], CASES[2]):
        shutil.copy(saved.folder / f"regressions/{case}.npz", "suite")
    (lab.folder / "suite/cut.npz").write_bytes(
        (saved.folder / f"regressions/{CASES[0]}.npz").read_bytes()[:99]
    )
    lab.kernels(BROKEN + "abs = lambda x: np.abs(x)", profile="known: [{op: exp, reason: Rough.}]")
    return lab


def test_in_a_suite_a_crash_or_a_damaged_file_costs_one_case(suite):
    finished = suite.command("replay", "suite", "--backend", "kernels.py")
    assert finished.status == 1
    assert finished.out.splitlines()[-1] == "1 passed, 1 crashed, 1 known, 1 unsupported, 1 error"


def test_pytest_runs_a_suite(suite):
    finished = suite.python(
        "-m", "pytest", "-p", "opconform.pytest_plugin", "suite", "--backend", "kernels.py"
    )
    assert finished.status == 1
    assert "3 failed, 1 passed, 1 xfailed" in finished.out.splitlines()[-1]
    assert not (suite.folder / "reports/report.json").exists()
