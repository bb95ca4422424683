"""A new operator needs only a YAML file: its reference runs on the backend's primitives."""

from support import assert_passed

SPEC = """
dtypes: [float]
inputs:
  x: {shape: [rows..., d], range: [-10, 10]}
attributes:
  gain: {default: 1.0, range: [0.5, 2.0]}
reference: gain * np.tanh(x) + np.sum(x * x, axis=-1, keepdims=True)
"""


def test_a_new_operator_runs_at_once_but_is_not_coverage(lab):
    verdicts = lab.run("numpy", {"novel": SPEC}, checks=["reference"], dtypes=["float"])
    assert len(verdicts.report.results) == 4
    for result in verdicts.report.results:
        assert_passed(result)
        assert result.composite
    assert verdicts.report.covered == set()
    assert verdicts.report.exit_status == 5


def test_a_backend_that_has_not_opted_in_lacks_it(lab):
    result = lab.run(lab.kernels(""), {"novel": SPEC}, checks=["reference"]).of("novel")
    assert (result.status, result.composite) == ("unsupported", False)
