"""The options that say how much to run."""

import opconform
from support import DOUBLING, assert_passed

OUTER = """
dtypes: [float]
inputs:
  a: {shape: [m], range: [-10, 10]}
  b: {shape: [n], range: [-10, 10]}
reference: a[:, None] * b
"""
RIGHT = """
def twice(x, out=None): return np.add(x, x, out=out)
def twice_grad(dy, x): return (dy + dy,)
"""


def test_cases_is_the_count_for_each_check(lab):
    checks = ["reference", "gradient", "in_place"]
    verdicts = lab.run_variants(DOUBLING + "gradient: [x]\nin_place: [x]", RIGHT, cases=70, checks=checks)
    assert [result.cases for result in verdicts.report.results] == [70, 70, 70]


def test_max_elements_caps_inputs_and_outputs(lab):
    kernels = """
    def capped(a, b):
        assert max(a.size, b.size, a.size * b.size) <= 50
        return np.outer(a, b)
    """
    verdicts = lab.run_variants(OUTER, kernels, checks=["reference"], budget="standard", max_elements=50)
    assert_passed(verdicts.of("capped"))


def test_each_budget_runs_more_than_the_one_before(lab):
    results = [
        lab.run_variants(DOUBLING, RIGHT, checks=["reference"], budget=budget, max_elements=16).of("twice")
        for budget in ("quick", "standard", "thorough")
    ]
    assert {result.status for result in results} == {"passed"}
    assert results[0].cases < results[1].cases < results[2].cases


def test_an_example_larger_than_any_case_is_judged(tmp_path):
    (tmp_path / "wide.yaml").write_text(
        "op: wide\ndtypes: float32\ninputs: {x: {shape: [n]}}\nreference: -x\n"
        "examples: [{sizes: {n: 5000000}}]"
    )
    (tmp_path / "kernels.py").write_text("def wide(x): return -x")
    report = opconform.run(tmp_path / "kernels.py", specs=tmp_path, ops="wide", budget="quick", cases=1)
    assert report.results[0].elements == 5_000_000
