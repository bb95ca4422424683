"""`opconform list` and `opconform show`."""

import json
import re

import pytest

from support import DOUBLING

SPEC = "summary: Twice the input.\ntags: [mine]" + DOUBLING + "gradient: [x]"


def test_list_prints_a_line_for_each_operator(lab):
    lab.spec("twice", SPEC)
    finished = lab.command("list", "--specs", "specs")
    summaries = dict(line.split(maxsplit=1) for line in finished.out.splitlines())
    assert finished.status == 0
    assert summaries["twice"] == "Twice the input."
    assert {"relu", "matmul"} <= summaries.keys()


def test_list_as_json(lab):
    (row,) = json.loads(
        lab.command("list", "--json", "--specs", lab.spec("twice", SPEC), "--tag", "mine").out
    )
    assert (row["op"], row["tags"], row["gradient"]) == ("twice", ["mine"], ["x"])
    assert sorted(row["dtypes"]) == ["bfloat16", "float16", "float32", "float64"]


def test_a_spec_replaces_the_shipped_one_of_its_name(lab):
    (row,) = json.loads(lab.command("list", "--json", "--specs", lab.spec("relu", SPEC), "--op", "relu").out)
    assert row["summary"] == "Twice the input."


def test_show_prints_the_signature_and_the_reference(lab):
    finished = lab.command("show", "twice", "--specs", lab.spec("twice", SPEC))
    assert finished.status == 0
    for phrase in ("twice(x)", "Twice the input.", "x + x", "float32"):
        assert phrase in finished.out


def test_show_prints_sample_cases_with_their_outputs(lab):
    out = lab.command("show", lab.spec("twice", SPEC)).out
    samples = re.findall(r"float32 for x = \[(\S+),.*\n +y of shape .*?: y\[0\] = (\S+)", out)
    assert samples
    assert all(float(y) == pytest.approx(2 * float(x)) for x, y in samples)


def test_show_prints_an_inputs_dtype_and_range(lab):
    assert "indices: [batch...], int64, from " in lab.command("show", "embedding").out


def test_show_passes_over_cases_with_nothing_to_show(lab):
    out = lab.command("show", "topk").out
    assert (out.count("values of shape"), out.count("empty")) == (3, 0)


def test_both_see_a_projects_own_specs(lab):
    lab.spec("twice", SPEC)
    lab.write("pyproject.toml", '[tool.opconform]\nspecs = ["specs"]\nop = ["relu"]')
    assert "twice(x)" in lab.command("show", "twice").out
    assert "Twice the input." in lab.command("list").out
