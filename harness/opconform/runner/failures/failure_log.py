"""Groups the failures of one check by severity, code and `known` entry."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from math import isfinite
from typing import get_args

from opconform.backend.input_classes import InputClass
from opconform.backend.profile import Known, Shortcut
from opconform.cases.case import Case
from opconform.checks.known_failures import CaseFailure
from opconform.results import Failure, FailureCode, Severity
from opconform.runner.failures.records import FailureRecord, record_failure
from opconform.runner.jobs import Crash

_NARROW_ACCUMULATOR: Shortcut = "narrow_accumulator"


@dataclass(frozen=True, eq=False)
class FailingCase:
    case: Case  # with its dy
    failure: CaseFailure
    number: int
    earlier: list[Case]
    crash: Crash | None


@dataclass(eq=False)
class FailureGroup:
    first: FailingCase
    smallest: FailingCase
    records: list[FailureRecord] = field(default_factory=list)

    @property
    def severity(self) -> Severity:
        return self.first.failure.severity

    @property
    def code(self) -> FailureCode:
        return self.first.failure.code

    @property
    def known(self) -> Known | None:
        return self.first.failure.known

    def summarize(self) -> Failure:
        example, error = self.smallest, max(record.error for record in self.records)
        classes = reduce(InputClass.__or__, (each for record in self.records for each in record.errors))
        return Failure(
            message=example.failure.message,
            input_shapes=[list(tensor.values.shape) for tensor in example.case.tensors.values()],
            reason=self.known.reason if self.known else None,
            output=example.crash.output if example.crash else None,
            kind=self.code.kind,
            severity=self.severity,
            code=self.code.value,
            cases=len({record.case_number for record in self.records}),
            error=float(f"{error:.3g}") if isfinite(error) else None,
            input_classes=classes.names if self.severity == Severity.EDGE else [],
        )


class FailureLog:
    def __init__(self) -> None:
        self._groups: dict[tuple, FailureGroup] = {}
        self._hints: list[Shortcut] = list(get_args(Shortcut))
        self._has_narrow_accumulator = False  # shown by a case that the flag explains and still checks
        self._has_other_imprecision = False  # a `precision` failure that is not one of an accumulator

    def add(self, failing: FailingCase) -> None:
        failure, record = failing.failure, record_failure(failing.failure, failing.number)
        # A gross error that only the vacuous tolerance of a long, narrow sum admits.
        is_ambiguous = failure.severity == Severity.WRONG and bool(record.flag_sets)
        key = id(failure.known), failure.severity, failure.code, is_ambiguous
        group = self._groups.setdefault(key, FailureGroup(failing, failing))
        if failing.case.elements < group.smallest.case.elements:
            group.smallest = failing
        group.records.append(record)
        if not failure.known:
            self._update_flags(failure, record)

    def _update_flags(self, failure: CaseFailure, record: FailureRecord) -> None:
        self._hints = [flag for flag in self._hints if failure.is_explained_by([flag])]
        flags = frozenset([_NARROW_ACCUMULATOR])
        if failure.severity == Severity.PRECISION and not self._has_other_imprecision:
            accumulator_flags = failure.analysis.applicable_flags - {"flush_subnormals"}
            self._has_other_imprecision = not failure.is_explained_by(accumulator_flags)
        if flags in record.flag_sets and failure.severity == Severity.PRECISION:
            self._has_narrow_accumulator = (
                self._has_narrow_accumulator or failure.analysis.is_conclusive_under(flags)
            )

    def reproduces(self, earlier: FailureLog) -> bool:
        """Return whether it has the failures of an earlier pass, which a stateful kernel may not repeat."""
        if self._count_cases(is_known=False):
            return True
        return not earlier._count_cases(False) and 2 * self._count_cases(True) >= earlier._count_cases(True)

    def _count_cases(self, is_known: bool) -> int:
        groups = (group for group in self._groups.values() if bool(group.known) == is_known)
        return len({record.case_number for group in groups for record in group.records})

    def revoke(self, entries: list[Known]) -> None:
        """Make the failures that `entries` excused unexcused."""
        for group in self._groups.values():
            if any(group.known is entry for entry in entries):
                group.first, group.smallest = (
                    replace(each, failure=replace(each.failure, known=None))
                    for each in (group.first, group.smallest)
                )
                self._hints = []

    def get_groups(self) -> list[FailureGroup]:
        """Return the groups, unexcused first and then by severity.

        Ambiguous errors are `precision` if shorter sums show that a narrow accumulator is the only fault.
        """
        is_confirmed = self._has_narrow_accumulator and not self._has_other_imprecision
        merged: dict[tuple, FailureGroup] = {}
        for (entry, severity, code, is_ambiguous), group in sorted(
            self._groups.items(), key=lambda x: x[0][3]
        ):
            if is_ambiguous and is_confirmed and (entry, Severity.PRECISION, code) in merged:
                severity = Severity.PRECISION
            target = merged.setdefault((entry, severity, code), FailureGroup(group.first, group.smallest))
            target.records += group.records
        return sorted(merged.values(), key=lambda group: group.first.failure.sort_key)

    def iterate_hints(self) -> Iterator[Shortcut]:
        """Yield each precision flag that alone explains every unexcused failure."""
        return (flag for flag in self._hints if flag != _NARROW_ACCUMULATOR or self._has_narrow_accumulator)
