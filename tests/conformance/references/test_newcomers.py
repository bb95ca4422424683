"""Specs written without a look at what the oracle supports: honest kernels pass, and faulty ones fail."""

from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from opconform import lint
from opconform.backend.backend import Backend
from opconform.cases.case import Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import planned_cases
from opconform.checks.bench import Bench, Side
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.dtypes import DTYPES
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.spec.loader import load_spec

HERE = Path(__file__).parent
KERNELS = {"newcomers": HERE / "newcomer_kernels.py", "pytorch": HERE / "torch_kernels.py"}
OPERATORS = [load_spec(path) for folder in KERNELS for path in sorted((HERE / folder).glob("*.yaml"))]
JOBS = [
    pytest.param(operator, DTYPES[name], id=f"{operator.op}-{name}")
    for operator in OPERATORS
    for name in ("float16", "float32")
    if name in operator.dtypes
]
backend = cache(Backend)


def findings(operator, dtype, kernels, most):
    """In this process, since a run starts a new worker after each failure, and that imports torch again."""
    side = Side.of(backend(kernels), operator, dtype, Accuracy(max_elements=2048))
    bench = Bench(operator, dtype, side)
    checks = ["reference", *["gradient"] * (bench.has_gradient and side.backend.has_gradient(operator))]
    for case in islice(planned_cases(Subject(operator, dtype, Limits(2048)), 0), most):
        trial = Trial(bench, case)
        for check in checks:
            with suppress(Unjudgeable):
                yield check, judge(check, trial)


@pytest.mark.parametrize(("operator", "dtype"), JOBS)
def test_an_honest_kernel_passes(operator, dtype):
    found = list(findings(operator, dtype, str(KERNELS[operator.path.parent.name]), 10))
    assert [finding.fault for _, finding in found if finding.fault] == []
    telling = {check for check, finding in found if finding.judged and finding.is_telling}
    assert telling == ({"reference", "gradient"} if operator.gradient.inputs else {"reference"})


@pytest.mark.parametrize(("operator", "dtype"), JOBS)
def test_a_planted_fault_fails(operator, dtype):
    found = findings(operator, dtype, f"{KERNELS[operator.path.parent.name]}:faulty=yes", 100)
    first = next(finding for check, finding in found if check == "reference" and finding.fault)
    assert first.wrong is not None, first.fault


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.op)
def test_the_numpy_backend_runs_the_reference_itself(operator):
    found = [finding for _, finding in findings(operator, DTYPES["float32"], "numpy", 4)]
    assert found and not any(finding.fault for finding in found)


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.op)
def test_lint_finds_only_a_real_cancellation(operator):
    found = lint.findings(operator)
    assert ["subtracts nearly equal" in line for line in found] == [True] * (operator.op == "dice_loss")
