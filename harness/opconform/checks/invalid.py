"""Invalid input does not crash the backend, and is refused where the operator's standard says so."""

from opconform.backend.conduct import Raised
from opconform.checks.bench import Bench
from opconform.checks.finding import Finding, fail_call
from opconform.checks.trial import Trial
from opconform.results import FailureCode


def applies(bench: Bench) -> bool:
    return any(not entry.dtypes or bench.dtype.name in entry.dtypes for entry in bench.operator.invalid)


def lacks(bench: Bench) -> str | None:
    kernel = bench.side.backend.kernel(bench.operator)
    if kernel and kernel.needs_out:
        return "it needs `out`, which has no shape for invalid input"
    return None if kernel else f"{bench.side.backend.name} has no {bench.operator.op} of its own"


def judge(trial: Trial) -> Finding | None:
    if not trial.invalid:
        return None
    try:
        trial.bench.side.backend.forward(trial.case)
    except Raised:
        return Finding()
    if not trial.invalid.must_refuse:
        return Finding()
    return fail_call(
        trial.case, FailureCode.ACCEPTED_INVALID, f"it must refuse the call, since {trial.invalid.reason}"
    )
