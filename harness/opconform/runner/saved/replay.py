"""Runs a saved case."""

from collections.abc import Callable
from dataclasses import replace

from opconform.cases.saved import SavedCase, decode
from opconform.checks import CHECKS
from opconform.checks.bench import Bench
from opconform.checks.known_failures import CaseFailure, classify_crash, classify_failures
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.errors import UsageError, unknown
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.results import OmissionCode, Status
from opconform.runner.jobs import Replayed
from opconform.runner.workshop import Workshop
from opconform.spec.operator import Operator

_RANDOM_TRIES = 8


def open_case(
    workshop: Workshop, content: bytes, find_operator: Callable[[str], Operator]
) -> tuple[SavedCase, Bench]:
    saved = decode(content, find_operator)
    if saved.check not in CHECKS:
        raise UsageError(unknown("check", str(saved.check), CHECKS))
    return saved, workshop.bench(saved.calls[-1].operator, saved.dtype)


def replay(saved: SavedCase, bench: Bench, crash: str | None = None) -> Replayed:
    """The most severe failure of its calls decides. With `crash`, the backend is not called."""
    name = f"{bench.operator.op} {saved.dtype} {saved.check}"
    if saved.check == "parity" and not bench.against:
        raise UsageError("this case compares two backends: give --against")
    failures = [classify_crash(saved.check, bench, saved.calls[-1], crash)] if crash else []
    try:
        status, message = (Status.CRASHED, "") if crash else _run_calls(saved, bench, failures)
    except BrokenReference as error:
        raise UsageError(f"{bench.operator.path}: {error}") from None
    is_admitted = bench.side.terms.offers_dtype and bench.side.admits(saved.calls[-1])
    failure = min(failures, key=lambda each: each.sort_key, default=None)
    if failure and not failure.known:
        status = Status.CRASHED if crash else Status.FAILED
        return Replayed(name, status, failure.message, failure.severity, is_admitted)
    if failure and failure.known and status.is_judged:
        return Replayed(
            name, Status.KNOWN, f"{failure.message}; known: {failure.known.reason}", failure.severity
        )
    return Replayed(name, status, message, None, is_admitted)


def _run_calls(saved: SavedCase, bench: Bench, failures: list[CaseFailure]) -> tuple[Status, str]:
    """Add the failures of every call to `failures`. Return the last call's status and message."""
    bench = replace(bench, is_asked_for=True)
    if lack := bench.lacks_operator(bench.side) or CHECKS[saved.check].lacks(bench):
        return Status.UNSUPPORTED, f"unsupported: {lack}"
    for side in filter(None, (bench.side, bench.against)):
        side.backend.forget()
    for case in saved.calls * (_RANDOM_TRIES if bench.operator.random else 1):
        outcome = Status.INCONCLUSIVE, "this case cannot be judged"
        try:
            finding = judge(saved.check, Trial(bench, case))
        except Unjudgeable:
            continue
        except NotImplementedError as refusal:
            outcome = Status.UNSUPPORTED, f"unsupported: {refusal}"
            continue
        if finding and finding.omission == OmissionCode.DECLINED_OUT:
            outcome = Status.UNSUPPORTED, f"unsupported: {finding.note}"
        elif finding and (finding.violations or finding.judged or not finding.unjudged):
            outcome = Status.PASSED, "passed"
        failures += classify_failures(saved.check, bench, case, finding) if finding else []
    return outcome
