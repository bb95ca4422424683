"""Saved cases hold all that a failure needs, as plain data."""

import numpy as np
import pytest

from support import assert_refused

SPEC = """
dtypes: [float]
inputs:
  x: {range: [-1000, 1000]}
attributes:
  negate: {default: false, choices: [false, true]}
reference: -x if negate else x
gradient: [x]
"""
MENDED = """
def signed(x, negate=False):
    return -x if negate else x.copy()

def signed_grad(dy, x, negate=False):
    return (signed(dy, negate),)
"""
# It fails only if a replay keeps the dtype, the strides and the attribute.
BROKEN = """
def signed(x, negate=False):
    is_hit = x.dtype.name == "bfloat16" and x.size > 1 and min(x.strides) < 0
    return -x if negate and not is_hit else x.copy()

def signed_grad(dy, x, negate=False):
    return (signed(dy, negate),)
"""


@pytest.fixture(scope="module")
def saved(module_lab):
    """The saved case of each failed check."""
    module_lab.kernels(MENDED, "mended")
    out = module_lab.folder / "reports"
    verdicts = module_lab.run_variants(SPEC, BROKEN, dtypes=["bf16"], budget="standard", out=out)
    return {
        check: out / verdicts.of("signed", check).failure.case_file for check in ("reference", "gradient")
    }


def replay(lab, path, backend):
    return lab.command("replay", path, "--backend", backend, "--specs", "specs")


@pytest.mark.parametrize("check", ["reference", "gradient"])
def test_a_replay_fails_as_the_run_did(module_lab, saved, check):
    finished = replay(module_lab, saved[check], "kernels.py")
    (result,) = (r for r in module_lab.report()["results"] if r["check"] == check)
    assert finished.status == 1
    assert result["failure"]["message"].partition(";")[0] in finished.out


@pytest.mark.parametrize("check", ["reference", "gradient"])
def test_a_replay_passes_once_the_kernel_is_mended(module_lab, saved, check):
    assert replay(module_lab, saved[check], "mended.py").status == 0


def test_a_backend_without_the_operator_judges_nothing(module_lab, saved):
    assert replay(module_lab, saved["reference"], module_lab.kernels("", "empty")).status == 5


def test_a_saved_case_holds_no_pickle(saved):
    with np.load(saved["gradient"], allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} <= set("biufU")


class Marker:
    def __reduce__(self):
        return open, ("unpickled", "w")


def test_a_pickle_in_a_case_file_is_not_run(lab):
    np.savez("case.npz", case=np.array([Marker()]))
    assert_refused(lab.command("replay", "case.npz"), "not a saved case")
    assert not (lab.folder / "unpickled").exists()


@pytest.mark.parametrize("length", [0, 100, -30])
def test_a_truncated_file_is_refused(lab, saved, length):
    (lab.folder / "case.npz").write_bytes(saved["reference"].read_bytes()[:length])
    assert_refused(lab.command("replay", "case.npz"), "not a saved case")


def test_a_missing_file_is_refused(lab):
    assert_refused(lab.command("replay", "absent.npz"), "absent.npz")
