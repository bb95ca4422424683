"""The examples in docs/references.md work as they are written."""

import re

import numpy as np
import pytest

import opconform
from oracle_support import array, assert_allowed, expect, is_open, normal
from support import PROJECT_ROOT, assert_passed

PAGE = (PROJECT_ROOT / "docs/references.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_specs_run_and_pass_lint(lab):
    lab.write("specs/modeling.py", *blocks("python"))
    for number, spec in enumerate(blocks("yaml")):
        lab.write(f"specs/{number}.yaml", spec)
    options = {"dtypes": "float32", "checks": "reference", "cases": 10, "max_elements": 512, "workers": 1}
    results = opconform.run(specs="specs", ops=["smoothed_loss", "gated_norm"], **options).results
    assert len(results) == 2
    for result in results:
        assert_passed(result)
    assert lab.command("lint", "specs").status == 0


def test_an_if_on_an_int_is_followed_unless_it_is_too_close_to_call():
    formula = "norm = np.linalg.norm(x); x / norm if int(norm > 5) else x"
    assert_allowed(expect(formula, x=array([6, 8])), [0.6, 0.8])
    with pytest.raises(Exception, match="too close to call"):
        expect(formula, x=array([3, 4]))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("lowest", ["np.finfo(x.dtype).min", "-1e9", "-1e30"])
def test_a_finite_mask_leaves_nothing_open(lowest, dtype):
    x = normal(4, dtype)
    expected = expect(f"y = x * 2; y[2:] = {lowest}; special.softmax(y)", x=x)
    assert not any(is_open(expected))
    assert expected.value[2:].max() < 1e-100
