"""Specs that draw on other files: `extends`, and references written in Python."""

import json

import numpy as np
import pytest

import opconform
from support import assert_passed, assert_refused

BASE = """
tags: [base]
dtypes: [float32]
inputs:
  x: {shape: [n]}
require: [n >= 2]
reference: x
"""
DERIVED = """
extends: _base.yaml
tags: [derived]
inputs:
  y: {shape: [n]}
require: [n <= 5]
reference: x - y
"""
IN_PYTHON = """
dtypes: [float]
inputs:
  x: {range: [-100, 100]}
attributes:
  factor: {default: 3, range: [1, 4]}
reference: maths.py:scaled
gradient: [x]
"""
MATHS = "def scaled(x, factor): return x * factor"


def test_a_spec_extends_its_base(lab):
    lab.write("specs/_base.yaml", BASE)
    backend = lab.kernels("def derived(x, y):\n    assert 2 <= len(x) <= 5\n    return x - y")
    assert_passed(lab.run(backend, {"derived": DERIVED}, checks=["reference"]).of("derived"))
    (row,) = json.loads(lab.command("list", "--json", "--specs", "specs", "--op", "derived").out)
    assert (row["tags"], row["dtypes"]) == (["derived"], ["float32"])


@pytest.mark.parametrize(("base", "phrase"), [("absent.yaml", "absent.yaml"), ("derived.yaml", "itself")])
def test_a_base_that_cannot_be_used_is_refused(lab, base, phrase):
    spec = lab.spec("derived", DERIVED.replace("_base.yaml", base))
    assert_refused(lab.command("show", spec), "derived.yaml:2", phrase)


def test_a_mistake_in_the_base_is_shown_in_the_base(lab):
    lab.write("specs/_base.yaml", BASE.replace("float32", "flaot32"))
    assert_refused(lab.command("show", lab.spec("derived", DERIVED)), "_base.yaml:2", "'float32'")


def test_a_python_reference_gives_the_value_and_the_gradient(lab):
    lab.write("specs/maths.py", MATHS)
    backend = lab.kernels(MATHS + "\ndef scaled_grad(dy, x, factor): return (dy * factor,)")
    verdicts = lab.run(backend, {"scaled": IN_PYTHON})
    assert_passed(verdicts.of("scaled", "reference"))
    assert_passed(verdicts.of("scaled", "gradient"))
    with pytest.raises(AssertionError):
        opconform.assert_conforms("specs/scaled.yaml", np.float32([2]), np.float32([1]))


@pytest.mark.parametrize(
    ("maths", "phrase"), [(MATHS.replace("scaled", "scale"), "'scale'"), ("import absent", "absent")]
)
def test_a_python_reference_that_will_not_load_is_refused(lab, maths, phrase):
    lab.write("specs/maths.py", maths)
    assert_refused(lab.command("show", lab.spec("scaled", IN_PYTHON)), "scaled.yaml:7", phrase)
