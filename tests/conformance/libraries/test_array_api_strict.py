"""An Array API namespace is a backend as it stands, and fails only where the library is wrong."""

from importlib.resources import files

import array_api_strict as xp
import pytest

import opconform

FEWEST_OPERATORS = 145
# Beside NumPy's faults, which it inherits.
OWN_FAULTS = {
    ("isin", "int64"),
    ("astype", "complex64"),
    ("matrix_rank", "float32"),
    ("matrix_rank", "complex64"),
}


def test_it_passes_but_for_its_own_faults_and_numpys():
    profile = str(files("opconform_backends") / "numpy.profile.yaml")
    dtypes = ["float32", "complex64", "int64", "bool"]
    report = opconform.run(
        "array_api_strict", profile=profile, dtypes=dtypes, budget="quick", cases=8, workers=1
    )
    assert {result.status for result in report.results} == {"passed", "known", "failed", "unsupported"}
    failed = {(result.op, result.dtype) for result in report.results if result.status == "failed"}
    assert ("isin", "int64") in failed
    assert failed <= OWN_FAULTS
    assert len(report.covered) >= FEWEST_OPERATORS


def test_its_isin_ignores_invert():
    assert xp.isin(xp.asarray(0), xp.asarray([0]), invert=True)


def test_its_astype_refuses_complex_to_bool_which_the_standard_defines():
    with pytest.raises(TypeError):
        xp.astype(xp.asarray(0j), xp.bool)


@pytest.mark.filterwarnings("ignore:overflow")
def test_its_matrix_rank_overflows_in_the_cutoff():
    assert xp.linalg.matrix_rank(xp.asarray([[2e38, 0]], dtype=xp.float32)) == 0
