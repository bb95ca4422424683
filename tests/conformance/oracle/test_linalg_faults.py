"""The planned cases of a default run catch each wrong kernel, and pass each right one."""

from contextlib import suppress
from itertools import chain, islice

import pytest

import linalg_kernels
import opconform
from linalg_kernels import RIGHT, WRONG
from opconform.cases.generator import example_cases, planned_cases
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.oracle.trace import Unjudgeable
from opconform.runner.options import Options
from opconform.runner.workshop import Workshop
from opconform.spec.catalogue import Catalogue

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def backend(variant):
    return f"{linalg_kernels.__file__}:variant={variant}"


def findings(variant):
    """In this process, and without shrinking. Only a random operator is helped by its examples."""
    op, suffix, _ = (RIGHT | WRONG)[variant]
    workshop, operator = Workshop(Options(backend=backend(variant))), Catalogue().find(op)
    bench = workshop.bench(operator, "float32")
    subject = workshop.subject(bench)
    examples = example_cases(subject, operator.examples if operator.random else [])
    for case in chain(examples, planned_cases(subject, seed=0, laps=1)):
        with suppress(NotImplementedError, Unjudgeable):
            yield judge("gradient" if suffix else "reference", Trial(bench, case))


@pytest.mark.parametrize("variant", WRONG)
def test_a_wrong_kernel_gives_a_wrong_result(variant):
    faults = (finding.fault for finding in findings(variant) if finding.fault)
    assert any("expected" in fault or "does not hold" in fault for fault in faults)


@pytest.mark.parametrize("variant", RIGHT)
def test_a_right_kernel_passes(variant):
    found = list(islice(findings(variant), 40))
    assert [finding.fault for finding in found if finding.fault] == []
    assert sum(finding.is_telling for finding in found) > 20


def test_parity_admits_other_signs_and_another_order():
    options = {"ops": ["eigh"], "dtypes": ["float32"], "checks": ["parity"], "cases": 8, "workers": 1}
    (result,) = opconform.run(backend("descending_with_other_signs"), against="numpy", **options).results
    assert result.status == "passed"


def test_a_statistical_fault_shrinks_and_replays(lab):
    wrong, right = backend("one_mask_for_the_batch"), backend("plain_dropout")
    lab.command(
        "run", "--backend", wrong, "--op", "dropout", "--dtype", "float32", "--check", "reference", "-n", 1
    )
    (result,) = lab.report()["results"]
    (shape,) = result["failure"]["input_shapes"]
    assert len(shape) > 1 and max(shape) < 1000
    case_file = f"reports/{result['failure']['case_file']}"
    assert [lab.command("replay", case_file, "--backend", name).status for name in (wrong, right)] == [1, 0]


def choosing_anew(lab, result):
    """A kernel whose eigenvalues `w` come in another order under autograd than `plain`."""
    pytest.importorskip("torch")
    source = f"""
        import torch
        FRAMEWORK = "torch"
        def eigvals(x):
            plain = torch.linalg.eigvals(x)
            w = plain.roll(int(x.requires_grad), -1)
            return {result}
    """
    return str(lab.kernels(source))


@pytest.mark.parametrize(
    ("result", "status"),
    [
        ("w", "passed"),
        ("w.detach() + (plain - plain.detach())", "failed"),
        ("w + 1000 * w.detach() * x.requires_grad", "failed"),
    ],
    ids=["right", "a gradient in the plain order", "wrong values under autograd"],
)
def test_a_gradient_follows_the_order_of_the_differentiated_call(lab, result, status):
    options = {"ops": "eigvals", "dtypes": "float64", "checks": "gradient", "cases": 12, "workers": 1}
    assert [r.status for r in opconform.run(choosing_anew(lab, result), **options).results] == [status]


def test_a_kernel_that_chooses_anew_agrees_with_its_recording(lab):
    options = (
        "--backend",
        choosing_anew(lab, "w"),
        "--op",
        "eigvals",
        "--dtype",
        "f64",
        "--cases",
        8,
        "-n",
        1,
    )
    options = tuple(map(str, options))
    assert lab.command("record", *options, "--out", "own.zip").status == 0
    assert lab.command("run", *options, "--against", "own.zip", "--check", "parity").status == 0
