"""The same seed gives the same cases and verdicts, however the work is shared out."""

import sys
from importlib import import_module

import numpy as np
import pytest

from opconform.cases.case import Limits
from opconform.cases.draft import Subject
from opconform.runner.failures.search import search
from opconform.spec.loader import load_spec
from support import untimed

pytestmark = pytest.mark.worker_process

SPEC = """
dtypes: [float32, float64]
inputs:
  x: {range: [-20, 20]}
reference: np.exp(x)
gradient: [x]
"""
KERNELS = """
def first(x): return np.exp(x)
def first_grad(dy, x): return (dy * np.exp(x),)

def second(x): return np.exp(x) * (1 + (x.size > 20 and x.dtype == np.float32))
second_grad = first_grad

third, third_grad = first, first_grad
"""


@pytest.fixture(scope="module")
def run(module_lab):
    module_lab.kernels(KERNELS)
    for op in ("first", "second", "third"):
        module_lab.spec(op, SPEC)

    def run(options):
        module_lab.command("run", *f"--backend kernels.py --specs specs --budget quick {options}".split())
        return untimed(module_lab.report())

    return run


@pytest.fixture(scope="module")
def whole(run):
    results = run("--op first,second,third -n 1")
    assert {"passed", "failed"} <= {result["status"] for result in results}
    return results


def test_workers_and_order_change_nothing(run, whole):
    assert run("--op third --op second --op first -n 2") == whole


def test_a_selection_changes_nothing(run, whole):
    expected = [r for r in whole if (r["op"], r["dtype"], r["check"]) == ("third", "float64", "gradient")]
    assert run("--op third --dtype f64 --check gradient -n 1") == expected


def test_shards_share_out_the_same_results(run, whole):
    shards = [run(f"--op first,third --shard {index}/2 -n 1") for index in (1, 2)]
    assert all(shards)
    assert sorted(map(str, shards[0] + shards[1])) == sorted(str(r) for r in whole if r["op"] != "second")


def test_another_seed_gives_other_cases(run, whole):
    assert run("--op first --seed 1 -n 1") != [result for result in whole if result["op"] == "first"]


def test_search_does_not_depend_on_imported_modules(lab, monkeypatch):
    subject = Subject(load_spec(lab.spec("first", SPEC)), np.dtype(np.float32), Limits())

    def collect_choices():
        choices = []
        search(subject, 0, 30, lambda case: choices.append(case.recipe.choices) or 0.0)
        return choices

    expected = collect_choices()
    lab.write("literals.py", f"NUMBERS = {list(range(101, 400))}")
    monkeypatch.syspath_prepend(lab.folder)
    monkeypatch.setitem(sys.modules, "literals", import_module("literals"))
    assert collect_choices() == expected
    assert not (lab.folder / ".hypothesis").exists()
