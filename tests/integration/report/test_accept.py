import pytest
import yaml

from opconform.backend.profile import read_profile
from opconform.report import write_report
from opconform.results import BackendInfo, Baseline, Failure, Predicate, Profile, Result, Severity, Status
from opconform.spec.document import Document
from support import assert_refused


def make_result(op, dtype, check, status, code, baseline):
    failure = Failure("dx: #1 = {0}", kind=code, code=code, severity=baseline.severity, baselines=[baseline])
    return Result(op, dtype, check, status, failure=failure)


BASELINE = Baseline(Severity.WRONG, [Predicate("size_above", ["x"], 8)], max_error=1e-5)
WRONG = make_result("exp", "float32", "gradient", Status.FAILED, "value", BASELINE)
ENTRY = {"op": "exp", "dtype": "float32", "check": "gradient", "kind": "value", "code": "value"}
ENTRY |= {"severity": "wrong", "when": "x.size > 8", "max_error": 1e-5}
ENTRY["reason"] = "Accepted in float32: dx: #1 = {0}"
OLD = {"op": "log", "reason": "old"}


@pytest.fixture
def accept(lab, make_report):
    def run(*arguments, results=(WRONG,), name="kernels.py", profile=None, **fields):
        lab.kernels("")
        backend = BackendInfo(name, profile and Profile(str(profile), "workers: 1\n"))
        write_report(make_report(*results, backend=backend, **fields), lab.folder / "reports")
        return lab.command("accept", *arguments)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "workers: 1  # why",
        "---\nworkers: 1\n...\n",
        "  workers: 1\n",
        "known:\n",
        "known:  # none yet\nworkers: 1\n",
        "known: []  # none yet\nworkers: 1\n",
        "known: ~\n",
        "known:\n  # first - of all\n  - op: log  # here\n    reason: old\n\n# about workers\nworkers: 1\n",
        "known:\n- op: log\n  reason: old",
        "known:\n  - # a well-known one\n    op: log\n    reason: old\n",
        "known:\n    -   op: log\n        reason: |-\n          old\n\n# next\nworkers: 1\n",
        "known:\n  - {op: log, reason: old}  # short\n",
        "required: &ops log\nknown:\n  - reason: old\n    op: *ops\nworkers: 1\n",
        "known: [{op: log, reason: old}]\n",
        "known:\n  op: log  # alone\n  reason: old\nworkers: 1\n",
        "known: {op: log, reason: old}\n",
        "{workers: 1}  # as JSON",
        '{"known": []}',
        "# größe ±\r\nknown:\r\n  - op: log\r\n    reason: old\r\n",
    ],
)
def test_a_profile_keeps_its_text(lab, accept, text):
    path = lab.folder / "kernels.profile.yaml"
    path.write_bytes(text.encode())
    finished = accept(profile=path.name)
    assert finished.status == 0, finished
    after = path.read_bytes().decode()
    known = yaml.safe_load(after)["known"]
    assert sorted(known, key=lambda entry: entry["op"]) == [ENTRY] + [OLD] * ("old" in text)
    remaining = iter(after)
    assert all(character in remaining for character in text.replace(" []", "").replace(" ~", ""))
    assert "\r" not in text or after.count("\r\n") == after.count("\n")
    assert "# about workers" not in text or "\n\n# about workers\nworkers: 1\n" in after


def test_an_entry_excuses_nothing_else(lab, accept):
    crash = make_result("log*", "float16", "reference", Status.CRASHED, "crash", Baseline(Severity.CRASH))
    assert accept(results=[WRONG, crash]).status == 0
    profile = read_profile(Document.read(lab.folder / "kernels.profile.yaml"))
    (entry,) = profile.terms("exp", "float32").known
    assert (entry.check, entry.kind) == (("gradient",), ("value",))
    assert profile.terms("log*", "float16").known[0].kind == ("crash",)
    for job in [("exp", "float16"), ("log*", "float32"), ("log2", "float16")]:
        assert not profile.terms(*job).known


@pytest.mark.parametrize(
    "predicate",
    [
        Predicate("size_above", ["print(1) or x"], 8),
        Predicate("print", ["x"]),
        Predicate("at_most", ["x"], []),
    ],
)
def test_report_cannot_put_code_into_profile(lab, accept, predicate):
    result = make_result(
        "exp", "float32", "gradient", Status.FAILED, "value", Baseline(Severity.WRONG, [predicate])
    )
    assert_refused(accept(results=[result]), "damaged report")
    assert not (lab.folder / "kernels.profile.yaml").exists()


def test_report_without_severities_accepts_at_most_precision(lab, accept):
    wrong = Result("exp", "float32", "reference", Status.FAILED, failure=Failure("y = 0", kind="value"))
    crash = Result("log", "float32", "reference", Status.CRASHED, failure=Failure("SIGSEGV", kind="crash"))
    finished = accept(results=[wrong, crash])
    (entry,) = yaml.safe_load((lab.folder / "kernels.profile.yaml").read_text())["known"]
    assert (finished.status, entry["op"], entry["severity"]) == (1, "exp", "precision")


def test_the_report_is_found_where_the_project_writes_it(lab, accept, make_report):
    lab.write("pyproject.toml", '[tool.opconform]\nout = "build"\n')
    write_report(make_report(WRONG), lab.folder / "build")
    assert "Accepted 1 failure" in accept(results=[]).out


def test_accepting_twice_adds_nothing(lab, accept):
    accept()
    once = (lab.folder / "kernels.profile.yaml").read_text()
    assert "Accepted 0 failures" in accept().out
    assert (lab.folder / "kernels.profile.yaml").read_text() == once


def test_a_profile_keeps_its_mode_and_its_link(lab, accept):
    real = lab.write("shared/real.yaml", "workers: 1\n")
    real.chmod(0o600)
    (lab.folder / "kernels.profile.yaml").symlink_to(real)
    accept(profile="kernels.profile.yaml")
    assert ("exp" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o600)


def test_what_cannot_be_accepted_is_named(accept):
    error = Result("tanh", "float32", "reference", Status.ERROR, failure=Failure("the reference raised"))
    finished = accept(results=[WRONG, error], required=["matmul"])
    assert finished.status == 1
    for phrase in ("Accepted 1 failure", "the reference raised", "matmul was not judged"):
        assert phrase in finished.out


def test_a_report_cannot_choose_a_file_elsewhere(lab, accept, tmp_path_factory):
    theirs = tmp_path_factory.mktemp("elsewhere") / "profile.yaml"
    theirs.write_text("workers: 1\n")
    assert_refused(accept(profile=theirs), "give --profile")
    assert_refused(accept(profile="kernels.py"), "give --profile")
    assert_refused(accept(name="numpy"), "give --profile")
    assert_refused(accept(profile=lab.write("ci.yaml", "jobs: {}").name), "jobs: unknown key")

    assert accept("--profile", "mine.yaml", profile=theirs).status == 0
    assert yaml.safe_load((lab.folder / "mine.yaml").read_text()) == {"workers": 1, "known": [ENTRY]}
    assert theirs.read_text() == "workers: 1\n"


def test_a_profile_is_never_taken_from_the_report(accept):
    assert_refused(accept("--profile", "mine.yaml", profile="gone.yaml"), "copy it to mine.yaml first")


def test_a_profile_that_cannot_be_edited_is_left_alone(lab, accept):
    text = "<<: {known: [{op: log, reason: old}]}\n"
    path = lab.write("kernels.profile.yaml", text)
    assert accept(profile=path.name).status == 2
    assert path.read_text() == text


def test_one_round_is_enough_though_other_faults_lie_behind_the_first(lab):
    source = "def exp(x):\n    assert x.size < 100\n    return x * 0 + {}\n"
    run = ("run", "--backend", "kernels.py", "--op", "exp", "--dtype", "float32", "--budget", "quick")
    lab.kernels(source.format("7"))
    assert lab.command(*run).status == 1
    assert lab.command("accept").status == 0
    assert lab.command(*run).status == 0

    (lab.folder / "kernels.py").write_text(source.format("undefined"))
    assert lab.command(*run).status == 1
