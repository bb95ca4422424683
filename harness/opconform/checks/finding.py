"""The outcome of one check on one case."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from opconform.backend.call import Call
from opconform.backend.conduct import Fault
from opconform.checks.evidence import Evidence
from opconform.checks.messages import show_inputs
from opconform.dtypes import Array
from opconform.oracle.trace import Unjudgeable
from opconform.results import FailureCode


@dataclass(frozen=True, eq=False)
class Violation:
    """One requirement that one call violates: the values of one tensor, or a property of the whole call."""

    code: FailureCode
    text: str = ""  # the message, unless `evidence` formats it
    evidence: Evidence | None = None
    output: str | None = None  # the name of the tensor, if it concerns one
    context: str = ""  # the start of the message, which names the call
    is_gradient: bool = False
    # Without evidence: the error as a multiple of its tolerance, and relative to the expected value.
    error_ratio: float = inf
    relative_error: float = inf
    # The sides and checks whose `known` entries apply, beside those of the result itself.
    owners: tuple[tuple[Any, str], ...] = ()
    # Compares the same tensors again under additional precision flags. It does not call the kernel.
    recheck: Callable[[frozenset[Any]], Finding] | None = None

    def format_message(self, flat_index: int | None = None) -> str:
        """Return the message for the element at `flat_index`, by default the first wrong one."""
        if not (evidence := self.evidence):
            return self.context + self.text
        index = np.argmax(evidence.wrong) if flat_index is None else flat_index
        return self.context + evidence.format_element(np.unravel_index(index, evidence.actual.shape))


@dataclass(frozen=True)
class Finding:
    violations: tuple[Violation, ...] = ()
    worst: float = 0.0
    judged: int = 0
    unjudged: int = 0
    is_telling: bool = True
    note: str | None = None
    omission: str | None = None  # the OmissionCode of the note
    has_checked_properties: bool = False

    @property
    def fault(self) -> str | None:
        """The message of the first violation."""
        return self.violations[0].format_message() if self.violations else None

    @property
    def wrong(self) -> Array | None:
        """The mask of the first violation."""
        evidence = self.violations[0].evidence if self.violations else None
        return evidence.wrong if evidence else None

    def update_violations(self, **fields: Any) -> Finding:
        """Return a copy in which every violation has these fields replaced."""
        if not self.violations:
            return self
        return replace(self, violations=tuple(replace(each, **fields) for each in self.violations))

    def attach_recheck(self, recheck: Callable[[str | None, frozenset[Any]], Finding]) -> Finding:
        """Return a copy whose violations call `recheck` with their output's name and the precision flags."""
        violations = (replace(each, recheck=partial(recheck, each.output)) for each in self.violations)
        return replace(self, violations=tuple(violations))


NOTHING = Finding(is_telling=False)


def fail_call(
    call: Call, code: FailureCode, problem: object, dy: Any = None, output: str | None = None
) -> Finding:
    """Return the finding for a violation that concerns no single element."""
    return Finding(
        (Violation(code, f"{problem}, {show_inputs(call, dy)}", output=output),), inf, is_telling=False
    )


def combine_findings(call: Call, findings: Iterable[Finding]) -> Finding:
    """Return the sum of `findings`. An exception ends the iteration, but hides no earlier violation."""
    total = NOTHING
    try:
        for finding in findings:
            total = _add(total, finding)
    except Fault as fault:
        return _add(total, fail_call(call, fault.code, fault))
    except NotImplementedError, Unjudgeable:
        if not total.violations:
            raise
    return total


def _add(first: Finding, second: Finding) -> Finding:
    if first is NOTHING or second is NOTHING:
        return second if first is NOTHING else first
    annotated = first if first.omission or not second.note else second
    return Finding(
        first.violations + second.violations,
        max(first.worst, second.worst),
        first.judged + second.judged,
        first.unjudged + second.unjudged,
        first.is_telling or second.is_telling,
        annotated.note,
        annotated.omission,
        first.has_checked_properties or second.has_checked_properties,
    )
