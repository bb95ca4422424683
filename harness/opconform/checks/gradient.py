"""Each gradient is the reference's derivative."""

from dataclasses import replace
from functools import partial
from typing import Any

from opconform.backend.conduct import Trespass
from opconform.checks.bench import Bench, Side
from opconform.checks.comparing import judge_gradients
from opconform.checks.finding import Finding, combine_findings, fail_call
from opconform.checks.trial import Trial
from opconform.dtypes import Array


def applies(bench: Bench) -> bool:
    return bench.has_gradient


def lacks(bench: Bench) -> str | None:
    backend = bench.side.backend
    return None if backend.has_gradient(bench.operator) else f"{backend.name} has no {bench.operator.op}_grad"


def conforms(trial: Trial, side: Side, gradients: dict[str, Array]) -> Finding:
    finding = _compare(trial, side, gradients)
    if not finding.violations:
        return finding
    if trial.drops_foresight():
        return conforms(trial, side, gradients)
    return finding.attach_recheck(partial(recheck, trial, side, gradients))


def recheck(
    trial: Trial, side: Side, gradients: dict[str, Array], output: str | None, flags: frozenset[Any]
) -> Finding:
    """Compare one gradient, or all if `output` is None, under additional precision flags."""
    is_derived = trial.operator.reference or trial.operator.gradient.reference
    return _compare(trial, side.add_flags(flags) if is_derived else side, gradients, output)


def _compare(trial: Trial, side: Side, gradients: dict[str, Array], only: str | None = None) -> Finding:
    truth = trial.gradient_truth(side)
    return judge_gradients(trial.case, trial.dy, gradients, truth, trial.is_elementwise, only)


def judge(trial: Trial) -> Finding | None:
    side = trial.bench.side
    if trial.invalid or not trial.gradient_truth(side).gradients:
        return None
    try:
        finding = conforms(trial, side, trial.gradients(side))
    except Trespass as violation:
        if violation.returned is None:
            raise
        compared = conforms(trial, side, trial.name_gradients(violation.returned))
        finding = combine_findings(trial.case, [fail_call(trial.case, violation.code, violation), compared])
    return replace(finding, note=trial.gradient_truth(side).note or finding.note)
