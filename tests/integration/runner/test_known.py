"""A `known` entry excuses what it says and no more, and is reported once it has nothing to excuse."""

import pytest

import opconform
from support import DOUBLING, QUICK, assert_failed, assert_refused, operators_in

pytestmark = pytest.mark.worker_process

KERNELS = """
import os

def crashes(x): return os._exit(1) if x.size > 8 else x + x
def crashes_as_known(x): return os._exit(1) if x.size > 8 else x + x
def crashes_and_is_wrong(x): return os._exit(1) if x.size > 8 else x + x + 1
def raises(x): return [][0] if x.size > 8 else x + x
def overwrites(x): return np.add(x, x, out=x) if x.size > 8 and x.flags.c_contiguous else x + x
def wrong(x): return x + 1 if x.size > 8 else x + x
def mended(x): return x + x
def unmet(x): return x + x
def glob_plain(x): return x + 1
def glob_with_attribute(x, flag=False): return x + 1 if flag else x + x
"""
PROFILE = """
known:
  - {op: [crashes, raises, overwrites, wrong, mended], kind: value, when: x.size > 8, reason: Short tile.}
  - {op: [crashes_as_known, crashes_and_is_wrong], kind: crash, when: x.size > 8, reason: No guard.}
  - {op: unmet, when: x.size > 10**9, reason: Narrow index.}
  - {op: "glob_*", when: flag, reason: The flag is added.}
limits:
  "glob_*": {require: [not flag or x.ndim == 1]}
"""
FLAGGED = DOUBLING + "attributes: {flag: {default: false, choices: [false, true]}}"


@pytest.fixture(scope="module")
def verdicts(module_lab):
    specs = dict.fromkeys(operators_in(KERNELS), DOUBLING) | {"glob_with_attribute": FLAGGED}
    specs |= {op: DOUBLING.replace("x: {", "x: {shape: [n], ") for op in specs if "crashes" in op}
    return module_lab.run(module_lab.kernels(KERNELS, profile=PROFILE), specs, checks=["reference"])


@pytest.mark.parametrize(
    ("op", "status", "kind"),
    [
        ("crashes", "crashed", "crash"),
        ("raises", "failed", "exception"),
        ("overwrites", "failed", "memory"),
        ("wrong", "known", "value"),
        ("crashes_as_known", "known", "crash"),
        ("crashes_and_is_wrong", "failed", "value"),
    ],
)
def test_an_entry_explains_only_its_kind_of_failure(verdicts, op, status, kind):
    assert (verdicts.of(op).status, verdicts.of(op).failure.kind) == (status, kind)


def test_an_entry_that_no_longer_fails_is_reported_if_a_case_met_its_condition(verdicts):
    assert verdicts.report.stale == ["mended: Short tile."]


def test_a_condition_under_a_glob_is_about_the_operators_that_have_its_names(verdicts):
    assert_failed(verdicts.of("glob_with_attribute"), status="known")
    assert_failed(verdicts.of("glob_plain"))


@pytest.mark.parametrize(("name", "status"), [("axis", 0), ("axsi", 2)])
def test_some_operator_under_the_glob_must_have_the_names(lab, name, status):
    profile = f"known: [{{op: 's*', when: {name} == 0, reason: r}}]"
    backend = lab.kernels("def sign(x): return np.sign(x)", profile=profile)
    finished = lab.command("run", "--backend", backend, "--op", "sign", *QUICK)
    assert finished.status == status
    if status:
        assert_refused(finished, "kernels.profile.yaml:1", "'axsi'")


@pytest.mark.parametrize(
    ("terms", "status"), [("x", "known"), ("x[:300]", "failed")], ids=["alone", "and more"]
)
def test_an_entry_with_a_cause_excuses_no_other_fault(lab, terms, status):
    spec = "dtypes: [float16]\ninputs: {x: {shape: [n], range: [0, 2]}}\nreference: np.sum(x)"
    source = f"def total(x): return np.cumsum(np.append({terms}, x.dtype.type(0)))[-1]"
    profile = "known: [{op: total, passes_with: narrow_accumulator, reason: It adds in 16 bits.}]"
    backend = lab.kernels(source, profile=profile)
    assert (
        lab.run(backend, {"total": spec}, checks=["reference"], dtypes=["float16"]).of("total").status
        == status
    )


@pytest.mark.parametrize(
    ("setting", "status"),
    [("DEVICE = 'cuda:1'", "known"), ("DEVICE = 'tpu'", "failed"), ("DEVICE = np.arange(2)", "failed")],
)
def test_an_entry_for_one_device_excuses_no_other(lab, setting, status):
    profile = "known: [{op: negative, device: cuda, reason: It does nothing.}]"
    backend = lab.kernels(f"{setting}\ndef negative(x): return x.copy()", profile=profile)
    report = opconform.run(str(backend), ops="negative", dtypes="float32", cases=4, workers=1)
    assert [result.status for result in report.results if result.check == "reference"] == [status]


def test_a_device_with_a_number_is_refused_since_it_would_match_nothing(lab):
    backend = lab.kernels("def sign(x): return x", profile="known: [{op: sign, device: 'cuda:0', reason: r}]")
    assert_refused(lab.command("run", "--backend", backend), "kernels.profile.yaml:1", "'cuda:0'")


@pytest.mark.parametrize("narrowing", ["device: cuda", "passes_with: tf32", "worst: 10"])
def test_a_failure_is_accepted_beside_an_entry_that_does_not_explain_it(lab, narrowing):
    profile = f"known: [{{op: negative, {narrowing}, reason: r}}]"
    backend = lab.kernels("def negative(x): return x.copy()", profile=profile)
    run = ("run", "--backend", backend, "--op", "negative", "--dtype", "f32", "--cases", "4", "-n", "1")
    assert lab.command(*run).status == 1
    assert lab.command("accept", "reports").status == 0
    assert lab.command(*run).status == 0


@pytest.mark.parametrize(
    ("result", "status"),
    [("-x * (1 + 1e-7)", "known"), ("-x * (1 + 1e-3)", "failed"), ("x * np.nan", "failed")],
)
def test_an_entry_for_last_digits_excuses_no_gross_error(lab, result, status):
    profile = "known: [{op: negated, worst: 1e10, reason: A constant is a float32.}]"
    spec = lab.spec("negated", DOUBLING.replace("reference: x + x", "reference: x * -1.0000000001"))
    backend = lab.kernels(f"def negated(x): return {result}", profile=profile)
    report = opconform.run(str(backend), specs=spec, ops="negated", dtypes="float64", cases=40, workers=1)
    assert [result.status for result in report.results if result.check == "reference"] == [status]
