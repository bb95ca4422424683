import json
import shutil

import pytest

from opconform.report.merge import merge
from support import DOUBLING, assert_refused, untimed

SHARDS = ("1", "2", "3")


@pytest.fixture(scope="module")
def runs(module_lab):
    """Six jobs. Each required operator is judged in one shard at most."""
    for op in ("declined", "right", "wrong"):
        module_lab.spec(op, DOUBLING)
    source = """
        DTYPES = ["float32"]
        def declined(x): raise NotImplementedError
        def right(x): return x + x
        def wrong(x): return x
    """
    module_lab.kernels(source, profile="required: [declined, right]\nknown: {op: right, reason: Mended.}")
    options = ("--backend", "kernels.py", "--specs", "specs", "--op", "declined,right,wrong", "-n", "1")
    options += ("--dtype", "f32,f64", "--budget", "quick")
    module_lab.command("run", *options, "--out", "whole")
    for shard in SHARDS:
        module_lab.command("run", *options, "--shard", f"{shard}/3", "--out", shard)
    return module_lab


def test_merged_shards_are_the_unsharded_report(runs):
    finished = runs.command("merge", "3", "1/report.json", "2", "--out", "merged")
    merged, whole = runs.report("merged"), runs.report("whole")
    whole["options"]["out"] = "merged"
    assert untimed(merged) == untimed(whole)
    assert merged | {"seconds": 0, "results": 0} == whole | {"seconds": 0, "results": 0}
    case = "cases/wrong-float32-reference.npz"
    assert (runs.folder / "merged" / case).read_bytes() == (runs.folder / "whole" / case).read_bytes()
    assert finished.status == 1
    assert "Required operator declined was not judged" in finished.out
    assert "operator right was not" not in finished.out
    assert "right: Mended." in finished.out


def test_a_shard_does_not_miss_what_another_may_cover(runs):
    for shard in SHARDS:
        assert "Required operator" not in (runs.folder / shard / "report.md").read_text()


@pytest.mark.parametrize(
    ("shards", "cause"),
    [
        (["1", "3"], "missing shard 2/3"),
        (["1", "2", "3", "2"], "are both shard 2/3"),
        (["1", "2", "3", "whole"], "the number of shards differs"),
    ],
)
def test_each_shard_must_come_once(runs, shards, cause):
    assert_refused(runs.command("merge", *shards, "--out", "refused"), cause)
    assert not (runs.folder / "refused").exists()


@pytest.fixture
def merge_with_altered(runs, tmp_path):
    def merge(change):
        folder, data = shutil.copytree(runs.folder / "3", tmp_path / "3"), runs.report("3")
        change(data)
        (folder / "report.json").write_text(json.dumps(data))
        return runs.command("merge", "1", "2", folder, "--out", tmp_path / "out")

    return merge


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.update(seed=1), "the seed differs (0 and 1)"),
        (lambda data: data.update(fingerprint="other"), "the backend's source differs"),
        (lambda data: data["options"].update(budget="thorough"), "the option budget differs"),
        (lambda data: data["options"].update(fail_on="wrong"), "the option fail_on differs"),
        (lambda data: data["versions"].update(opconform="9"), "the opconform version differs"),
        (lambda data: data["backend"]["versions"].update(torch="9"), "the torch version differs"),
        (lambda data: data["backend"]["profile"].update(text=""), "the profile differs"),
        (lambda data: data["results"][0].update(op="declined", dtype="float32"), "in different ways"),
    ],
)
def test_shards_of_different_runs_are_refused(merge_with_altered, change, cause):
    assert_refused(merge_with_altered(change), cause)


@pytest.mark.parametrize(
    ("pending", "expected"),
    [([("abs", "int8")], [("abs", "int8"), ("exp", "float32")]), (None, None)],
)
def test_pending_jobs_and_abort_reasons_are_joined(make_report, pending, expected):
    shard_fields = [
        {},
        {"complete": False, "abort_reason": "first", "pending": [("exp", "float32")]},
        {"complete": False, "abort_reason": "second", "pending": pending},
    ]
    shards = [
        (name, make_report(options={"shard": f"{name}/3"}, **fields))
        for name, fields in zip(SHARDS, shard_fields, strict=True)
    ]
    merged = merge(shards, "out")
    assert (merged.complete, merged.abort_reason, merged.pending) == (False, "first; second", expected)


def test_machines_may_differ(merge_with_altered, tmp_path):
    def change(data):
        data["options"]["workers"], data["backend"]["device"], data["complete"] = 8, "cuda:1", False

    assert "Incomplete run" in merge_with_altered(change).out
    assert json.loads((tmp_path / "out/report.json").read_text())["backend"]["device"].endswith(", cuda:1")
