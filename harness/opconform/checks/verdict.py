"""Runs one check on one case."""

from opconform.backend.conduct import Fault
from opconform.checks import CHECKS
from opconform.checks.finding import Finding, fail_call
from opconform.checks.trial import Trial


def judge(check: str, trial: Trial) -> Finding | None:
    """None if the check does not apply to the case.

    Raises NotImplementedError if the backend declines it, and Unjudgeable if it has no one truth.
    """
    try:
        return CHECKS[check].judge(trial)
    except Fault as fault:
        return fail_call(trial.case, fault.code, fault)
