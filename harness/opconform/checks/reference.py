"""The outputs are what the spec allows: as returned, in a given buffer, and when called again."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from opconform.backend.call import flat
from opconform.backend.conduct import Trespass, first_change, has_same_bits
from opconform.cases.case import Case
from opconform.checks.bench import Bench, Side
from opconform.checks.comparing import judge_outputs
from opconform.checks.examples import truth_of_example
from opconform.checks.finding import NOTHING, Finding, combine_findings, fail_call
from opconform.checks.trial import Trial
from opconform.dtypes import is_inexact
from opconform.results import FailureCode, OmissionCode

_ROOM_TO_RACE = 256


def applies(bench: Bench) -> bool:
    operator = bench.operator
    return bool(
        operator.reference or operator.properties or any(e.outputs is not None for e in operator.examples)
    )


def lacks(bench: Bench) -> None:
    return None


def conforms(trial: Trial, side: Side, returned: Any) -> Finding:
    """Whether some outputs are what the spec allows for this trial's case."""
    if trial.last_judged and trial.last_judged[0] is side and _are_same(trial.last_judged[1], returned):
        return trial.last_judged[2]
    finding = _compare(trial, side, returned)
    if finding.violations:
        if trial.drops_foresight():
            return conforms(trial, side, returned)
        finding = finding.attach_recheck(partial(recheck, trial, side, returned))
    trial.last_judged = side, returned, finding
    return finding


def recheck(trial: Trial, side: Side, returned: Any, output: str | None, flags: frozenset[Any]) -> Finding:
    """Compare one output, or all if `output` is None, under additional precision flags."""
    return _compare(trial, side.add_flags(flags), returned, output)


def _compare(trial: Trial, side: Side, returned: Any, only: str | None = None) -> Finding:
    truth = trial.truth(side) if trial.operator.reference else truth_of_example(trial, side)
    finding = judge_outputs(trial.case, returned, truth, trial.bench.dtype, side.accuracy, only)
    return replace(finding, note=truth.note) if truth and truth.note else finding


def _are_same(first: Any, second: Any) -> bool:
    a, b = flat(first), flat(second)
    return len(a) == len(b) and all(map(has_same_bits, a, b, strict=True))


def judge(trial: Trial) -> Finding | None:
    side, operator = trial.bench.side, trial.operator
    if trial.invalid or not (operator.reference or operator.properties or truth_of_example(trial, side)):
        return None
    if operator.reference:
        trial.truth(side)  # first, so that a case too large to judge is not run
    return combine_findings(trial.case, _findings(trial, side))


def _findings(trial: Trial, side: Side) -> Iterator[Finding]:
    try:
        outputs = trial.outputs(side)
    except Trespass as violation:
        if violation.returned is not None and not side.terms.index_dtype:
            yield conforms(trial, side, violation.returned)
        raise
    yield conforms(trial, side, outputs)
    if trial.case.recipe.is_refill:  # buffers and reruns are about shapes, and were tried on this one
        return
    kernel = side.backend.kernel(trial.operator)
    if kernel and kernel.takes_out and not kernel.needs_out:
        try:
            yield _again(
                trial, side, side.backend.forward_into(trial.case, trial.slots), "with out= a buffer"
            )
        except NotImplementedError:
            yield Finding(
                is_telling=False, note="it declined some calls with out=", omission=OmissionCode.DECLINED_OUT
            )
    for _ in range(_reruns(trial.case) if kernel else 0):
        rerun = trial.call(side, trial.case)
        if _are_same(outputs, rerun):
            continue
        yield (finding := _again(trial, side, rerun, "when called again"))
        if not (trial.operator.random or finding.violations) and (change := _change(outputs, rerun)):
            if trial.bench.must_repeat:
                yield fail_call(trial.case, FailureCode.NONDETERMINISTIC, f"a second call changed {change}")
            yield Finding(is_telling=False, note="not bit-reproducible: reruns differ, within the allowance")


def _reruns(case: Case) -> int:
    """Races need room, and a call costs little beside the truth of a large case."""
    return 2 if case.elements >= _ROOM_TO_RACE else int(case.recipe.choices.get("seed", 0) % 3 == 0)


def _again(trial: Trial, side: Side, outputs: Any, circumstance: str) -> Finding:
    """Judges further outputs of the same case, unless they are the same bits. They are not counted twice."""
    if _are_same(trial.outputs(side), outputs):
        return NOTHING
    finding = conforms(trial, side, outputs).update_violations(context=f"{circumstance}, ")
    return replace(finding, judged=0, unjudged=0)


def _change(first: Any, second: Any) -> str | None:
    for a, b in zip(flat(first), flat(second), strict=False):
        is_comparable = is_inexact(a.dtype) and (a.shape, a.dtype) == (b.shape, b.dtype)
        same_nan = np.where(np.isnan(a) & np.isnan(b), a, b) if is_comparable else b
        if change := first_change("an output", a, same_nan):
            return change
    return None
