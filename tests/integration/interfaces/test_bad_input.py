"""Bad input gets one line, with the nearest name where there is one, and exit status 2."""

import pytest

from support import QUICK, assert_refused

pytestmark = pytest.mark.worker_process


@pytest.mark.parametrize(
    ("arguments", "phrases"),
    [
        ("", ["--help"]),
        ("rnu", ["'rnu'", "'run'"]),
        ("run --op relu --backend nunpy", ["'nunpy'", "'numpy'"]),
        ("run --op relu --backend absent.py", ["absent.py"]),
        ("run --op relu --against nunpy", ["'nunpy'", "'numpy'"]),
        ("run --op relu --profile absent.yaml", ["absent.yaml"]),
        ("run --op sofmax", ["'sofmax'", "'softmax'"]),
        ("run --op relu --dtype flaot32", ["'flaot32'", "'float32'"]),
        ("run --op relu --check gradeint", ["'gradeint'", "'gradient'"]),
        ("run --op relu --check parity", ["--against"]),
        ("run --op relu --budget qiuck", ["'qiuck'", "'quick'"]),
        ("run --op relu --accuracy strcit", ["'strcit'", "'strict'"]),
        ("run --op relu --bakend numpy", ["'--bakend'", "'--backend'"]),
        ("run --op relu --cases 0", ["--cases"]),
        ("run --op relu --cases many", ["--cases", "'many'"]),
        ("run --op relu --max-time nan", ["--max-time"]),
        ("run --op relu --shard 0/2", ["--shard"]),
        ("run --op relu --shard 3/2", ["--shard"]),
        ("run --op relu --specs absent", ["absent"]),
        ("run --op", ["--op"]),
        ("run relu", ["'relu'"]),
        ("list --tag coer", ["'coer'", "'core'"]),
        ("list --jsno", ["'--jsno'", "'--json'"]),
        ("show sofmax", ["'sofmax'", "'softmax'"]),
    ],
)
def test_a_bad_argument_is_refused(lab, arguments, phrases):
    assert_refused(lab.command(*arguments.split()), *phrases)


@pytest.mark.parametrize(
    ("source", "phrases"),
    [
        ("import absent_library", ["absent_library", "kernels.py", "line 2"]),
        ("def relu(x) return x", ["SyntaxError", "line 2"]),
        ("import os; os._exit(7)", ["status 7"]),
    ],
)
def test_a_backend_that_will_not_load_is_refused(lab, source, phrases):
    assert_refused(lab.command("run", "--backend", lab.kernels(source), "--op", "relu", *QUICK), *phrases)


@pytest.mark.parametrize(
    ("body", "phrase"),
    [("reference: x + z", "'z'"), ("reference: x\nrequire: [x.size < 0]", "x.size < 0")],
)
def test_a_bad_spec_is_refused(lab, body, phrase):
    spec = lab.spec("bad", "dtypes: [float]\ninputs: {x: {}}\n" + body)
    assert_refused(lab.command("run", "--specs", spec, "--op", "bad", *QUICK), "bad.yaml", phrase)


def test_an_out_that_is_a_file_is_refused(lab):
    assert_refused(lab.command("run", "--op", "relu", "--out", lab.write("taken", ""), *QUICK), "taken")


def test_the_process_exits_with_that_status(lab):
    assert_refused(lab.python("-m", "opconform", "show", "sofmax"), "'softmax'")
