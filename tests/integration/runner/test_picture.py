"""What a result records beside its verdict: what was tried, a picture of its failure, and the libraries."""

import numpy as np
import pytest

from opconform.checks.evidence import Evidence
from opconform.oracle.expected import Expected
from opconform.runner.picture import _points
from support import DOUBLING

pytestmark = pytest.mark.worker_process

MATRIX = """
    dtypes: [float]
    inputs:
      x: {shape: [40, 200], range: [1, 1000]}
    reference: x + x
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    source = """
        import scipy

        def right(x): return x + x
        def raises(x): raise ValueError
        def large(x): return np.where(x > 500, x, x + x)

        def corner(x):
            y = x + x
            y[-1, -1] = 0
            return y
    """
    specs = {"right": DOUBLING, "raises": DOUBLING, "large": MATRIX, "corner": MATRIX}
    return module_lab.run(module_lab.kernels(source), specs, checks=["reference"])


def test_what_was_tried(verdicts):
    result = verdicts.of("right")
    assert sum(result.tried.sizes) == result.cases
    assert len(result.tried.sizes) == len(str(result.tried.largest)) + 1
    assert {"contiguous", "stepped"} <= set(result.tried.layouts)
    assert "normal" in result.tried.patterns


def test_one_wrong_element_shows_on_the_map(verdicts):
    picture = verdicts.of("corner").failure.picture
    assert (picture.map.shape, picture.map.wrong) == ([40, 200], 1)
    assert picture.map.rows == ["0" * 64] * 15 + ["0" * 63 + "1"]
    assert [(e.name, e.actual) for e in picture.elements if e.is_wrong] == [("y[39, 199]", "0.0")]
    assert len(picture.inputs[0].values) == 24


def test_the_plot_shows_where_errors_begin(verdicts):
    (plot,) = verdicts.of("large").failure.picture.plots
    assert {share is None or share > 1 for _, share in plot.points} == {False, True}
    assert all((share is None or share > 1) == (magnitude >= 500) for magnitude, share in plot.points)


def test_the_plot_of_a_large_tensor_keeps_its_one_wrong_element():
    shares = np.full(2**19, 0.5)
    shares[1001] = 7
    assert (1000, 7) in _points(np.arange(shares.size), shares)


def test_a_fault_of_no_element_shows_its_inputs_alone(verdicts):
    picture = verdicts.of("raises").failure.picture
    assert ([each.name for each in picture.inputs], picture.elements, picture.map) == (["x"], [], None)


def test_shares_follow_the_verdict():
    value, actual = np.array([1, 1, np.nan, 1, 0.0]), np.float32([1.25, 3, np.nan, np.nan, -0.0])
    wrong = np.array([0, 1, 0, 1, 1], bool)
    evidence = Evidence("y", actual, Expected(value, np.full(5, 0.5), actual.dtype), True, wrong, str)
    assert evidence.shares(wrong).tolist() == [0.5, 4, 0, np.inf, np.inf]


def test_the_libraries_and_the_device(verdicts):
    backend = verdicts.report.backend
    assert (list(backend.versions), backend.versions["numpy"]) == (["numpy", "scipy"], np.__version__)
    assert backend.device.startswith("cpu")


def test_the_fingerprint_follows_content_and_not_place(lab):
    def of(folder, kernels="import helper", helper="", spec=DOUBLING):
        lab.write(f"{folder}/helper.py", helper)
        return lab.run(lab.kernels(kernels, f"{folder}/kernels"), {"double": spec}).report.fingerprint

    first = of("a")
    assert of("b") == first
    assert first not in (of("c", "import helper, os"), of("d", helper="N = 2"), of("a", spec=DOUBLING + "#"))


def test_a_device_that_crashes_is_still_reported_as_a_crash(lab):
    source = """
        import os

        def to_device(array): os._exit(3)
        def double(x): return x + x
    """
    verdicts = lab.run(lab.kernels(source), {"double": DOUBLING}, checks=["reference"])
    assert (verdicts.of("double").status, verdicts.report.backend.device) == ("crashed", None)
