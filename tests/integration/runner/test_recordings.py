"""A recording stands in for a second backend, and is only data."""

import json
import zipfile

import pytest

from support import assert_failed, assert_passed, assert_refused

pytestmark = pytest.mark.worker_process

OPS = ["same", "drifts", "drifts_backward", "was_known", "was_known_elsewhere", "raised", "crashed", "rough"]
SPEC = """
dtypes: [float]
inputs:
  x: {shape: [n], range: [-1000, 1000]}
attributes:
  negate: {default: false, choices: [false, true]}
reference: -x if negate else x
gradient: [x]
"""
RIGHT = f"""
def _right(x, negate=False): return -x if negate else x.copy()
def _right_grad(dy, x, negate=False): return (_right(dy, negate),)
def _long_wrong(x, negate=False): return _right(x, negate) + 1 if x.size > 8 else _right(x, negate)

for _op in {OPS}:
    globals().update({{_op: _right, _op + "_grad": _right_grad}})
"""
THEN = """
import os
was_known = was_known_elsewhere = _long_wrong
def raised(x, negate=False): return [][0] if x.size > 8 else _right(x, negate)
def crashed(x, negate=False): return os._exit(3) if x.size > 8 else _right(x, negate)
def rough(x, negate=False): return _right(x, negate) * x.dtype.type(1.0001)
"""
PROFILE_THEN = """
tolerance: {rough: {rtol: 0.01, atol: 1e-30}}
known:
  - {op: was_known, check: reference, when: "open('ran', 'w') and x.size > 8", reason: Short tile.}
  - {op: was_known_elsewhere, check: reference, when: x.size > 10**6, reason: Narrow index.}
"""
NOW = """
drifts, unrecorded = _long_wrong, _right
def drifts_backward_grad(dy, x, negate=False): return (dy * 3,)
"""


@pytest.fixture(scope="module")
def recorded(module_lab):
    for op in OPS:
        module_lab.spec(op, SPEC)
    then = module_lab.kernels(RIGHT + THEN, "then", PROFILE_THEN)
    arguments = [
        "--backend",
        "then.py",
        "--op",
        ",".join(OPS),
        "--specs",
        "specs",
        "--dtype",
        "f32",
        "-n",
        "1",
    ]
    finished = module_lab.command("record", *arguments, "--out", "then.zip")
    then.unlink()
    (module_lab.folder / "ran").unlink()
    return finished


@pytest.fixture(scope="module")
def verdicts(module_lab, recorded):
    """With another seed, as after a change to the generator."""
    backend = module_lab.kernels(RIGHT + NOW, "now")
    options = {"against": module_lab.folder / "then.zip", "out": module_lab.folder / "reports", "seed": 7}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(module_lab.folder)
        return module_lab.run(backend, dict.fromkeys([*OPS, "unrecorded"], SPEC), checks="parity", **options)


def test_recording_names_the_calls_that_went_wrong(recorded):
    assert recorded.status == 1
    assert "raised float32 reference: it raised IndexError" in recorded.out
    assert "in 8 jobs" in recorded.out


def test_the_recorded_calls_are_compared_whatever_the_generator_draws(verdicts):
    assert_passed(verdicts.of("same"))
    assert (verdicts.of("same").cases, verdicts.of("same").declined) == (48, 0)
    assert verdicts.of("unrecorded").status == "unsupported"


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("drifts", "now.py is further"),
        ("drifts_backward", "dx["),
        ("was_known_elsewhere", "then.zip is further"),
        ("raised", "IndexError"),
        ("crashed", "status 3"),
    ],
)
def test_a_gap_fails_parity(verdicts, op, phrase):
    assert_failed(verdicts.of(op), phrase)


def test_the_recorded_profile_applies_and_none_of_it_runs(verdicts, module_lab):
    assert (verdicts.of("was_known").status, verdicts.of("was_known").failure.reason) == (
        "known",
        "Short tile.",
    )
    assert_passed(verdicts.of("rough"))
    assert not (module_lab.folder / "ran").exists()


def test_a_gap_replays_against_the_recording(verdicts, module_lab):
    case = f"reports/{verdicts.of('drifts_backward').failure.case_file}"
    arguments = ["--backend", "now.py", "--against", "then.zip", "--specs", "specs"]
    assert module_lab.command("replay", case, *arguments).status == 1


def test_a_backend_matches_its_own_recording_in_every_kind_of_operator(lab):
    ops = "concat,split,take,topk,layer_norm,astype"
    selection = ["--op", ops, "--dtype", "bf16,int8", "-n", "1", "--cases", "8"]
    assert lab.command("record", *selection).status == 0
    lab.write("narrow.yaml", "index_dtype: int32")
    lab.command("run", *selection, "--against", "recording.zip", "--profile", "narrow.yaml")
    own = [r for r in lab.report()["results"] if r["status"] != "unsupported" and not r["composite"]]
    parity = [r for r in own if r["check"] == "parity"]
    assert {(r["status"], r["declined"]) for r in parity} == {("passed", 0)}
    assert len(parity) == sum(r["check"] == "reference" for r in own) > 4


def test_a_later_format_is_refused_by_name(lab):
    with zipfile.ZipFile("later.zip", "w") as archive:
        archive.writestr("recording.json", json.dumps({"format": 2}))
    assert_refused(lab.command("run", "--against", "later.zip", "--op", "relu"), "later.zip", "format 2")


def test_a_truncated_recording_is_refused(lab, module_lab, recorded):
    (lab.folder / "cut.zip").write_bytes((module_lab.folder / "then.zip").read_bytes()[:-100])
    assert_refused(lab.command("run", "--against", "cut.zip", "--op", "relu"), "cut.zip", "damaged")


def test_recording_replaces_no_other_file(lab):
    notes = lab.write("notes.txt", "mine")
    assert_refused(lab.command("record", "--op", "relu", "--out", notes), "no recording")
    assert notes.read_text() == "mine"
