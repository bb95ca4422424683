"""Splits a finding into failures, by severity and by the `known` entry that excuses them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opconform.backend.conditions import ConditionError
from opconform.backend.profile import Known, Shortcut
from opconform.cases.case import Case
from opconform.checks.bench import Bench
from opconform.checks.error_measurement import ElementErrors
from opconform.checks.finding import Finding, Violation, fail_call
from opconform.checks.masks import project_mask
from opconform.checks.severity import ViolationAnalysis
from opconform.dtypes import Array
from opconform.results import FailureCode, Severity
from opconform.spec.operator import Invalid

_VALUE_TESTS: dict[str, Callable[[ElementErrors], Array]] = {
    "nan": lambda errors: np.isnan(errors.actual),
    "inf": lambda errors: np.isinf(errors.actual),
    "zero": lambda errors: errors.actual == 0,
    "finite": lambda errors: np.isfinite(errors.actual) & ~np.isfinite(errors.expected),
}


@dataclass(frozen=True, eq=False)
class CaseFailure:
    """The wrong elements of one violation that have the same severity and `known` entry."""

    analysis: ViolationAnalysis
    mask: Array  # over `analysis.errors`
    severity: Severity
    known: Known | None = None

    @property
    def violation(self) -> Violation:
        return self.analysis.violation

    @property
    def code(self) -> FailureCode:
        return self.violation.code

    @cached_property
    def errors(self) -> ElementErrors:
        return self.analysis.errors.select(self.mask)

    @property
    def message(self) -> str:
        return self.violation.format_message(int(self.errors.indices[0]))

    @property
    def wrong(self) -> Array | None:
        """The elements of the output that are wrong, whatever their severity."""
        return np.asarray(self.violation.evidence.wrong) if self.violation.evidence else None

    @property
    def share(self) -> float:
        """The fraction of the output that it concerns."""
        return self.errors.indices.size / self.wrong.size if self.wrong is not None else 1

    def is_explained_by(self, flags: Iterable[Shortcut]) -> bool:
        return bool(self.analysis.get_explained_mask(flags)[self.mask].all())

    @property
    def sort_key(self) -> tuple[bool, int, bool]:
        """Unexcused before known, then by severity, and a lost process before a memory violation."""
        return self.known is not None, self.severity.rank, self.code != FailureCode.CRASH


def classify_failures(check: str, bench: Bench, case: Case, finding: Finding) -> list[CaseFailure]:
    """Return the failures in `finding`, in the order of `sort_key`."""
    failures = []
    for violation in finding.violations:
        analysis = ViolationAnalysis(bench, case, violation)
        is_unexcused = np.ones(analysis.errors.indices.size, bool)
        for entry, condition in _match_conditions(check, analysis):
            is_excused = apply_bounds(entry, analysis, condition)
            failures += _split_by_severity(analysis, is_excused, entry)
            is_unexcused &= ~is_excused
        failures += _split_by_severity(analysis, is_unexcused, None)
    return sorted(failures, key=lambda failure: failure.sort_key)


def classify_crash(check: str, bench: Bench, case: Case, cause: str) -> CaseFailure:
    return classify_failures(check, bench, case, fail_call(case, FailureCode.CRASH, cause))[0]


def evaluate_when(entry: Known, case: Case) -> Array:
    """Return the boolean or mask of the entry's condition. On an invalid case, any error makes it false."""
    try:
        return entry.evaluate_when(case.strided_scope)
    except ConditionError:
        if isinstance(case.recipe.example, Invalid):
            return np.array(False)
        raise


def matches_case(entry: Known, check: str, case: Case) -> bool:
    return check in entry.check and bool(evaluate_when(entry, case).any())


def _match_conditions(check: str, analysis: ViolationAnalysis) -> Iterator[tuple[Known, Array]]:
    """Yield each entry for this kind of violation, with the wrong elements that meet its `when`."""
    violation, indices = analysis.violation, analysis.errors.indices
    entries = {
        id(entry): entry
        for side, owner_check in ((analysis.bench.side, check), *violation.owners)
        for entry in side.terms.known
        if entry.applies_to(violation.code, violation.output)
        and not {check, owner_check}.isdisjoint(entry.check)
    }
    for entry in entries.values():
        condition = evaluate_when(entry, analysis.case)
        if not condition.any():
            continue
        if violation.evidence is None or not condition.ndim:
            yield entry, np.ones(indices.size, bool)
        else:
            is_reduction = not (analysis.bench.is_pointwise or violation.is_gradient)
            projected = project_mask(condition, violation.evidence.actual.shape, is_reduction)
            yield entry, projected.reshape(-1)[indices]


def apply_bounds(entry: Known, analysis: ViolationAnalysis, mask: Array) -> Array:
    """Return the elements of `mask` whose error and severity are within the bounds of `entry`."""
    mask = mask & _is_within_error_bounds(entry, analysis)
    if entry.passes_with and mask.any():
        mask = mask & analysis.get_explained_mask(entry.passes_with)
    if entry.max_severity and mask.any():
        mask = mask & (_get_ranks(analysis, entry) >= entry.max_severity.rank)
    return mask


def _is_within_error_bounds(entry: Known, analysis: ViolationAnalysis) -> Array:
    errors = analysis.errors
    has_limit = entry.worst is not None or entry.max_error is not None
    mask = np.full(errors.indices.size, has_limit or not entry.gives)
    if entry.worst is not None:
        mask &= errors.ratio <= entry.worst
    if entry.max_error is not None:
        mask &= errors.relative <= entry.max_error
    if analysis.violation.evidence:
        for name in entry.gives:
            mask |= _VALUE_TESTS[name](errors)
    return mask


def _get_ranks(analysis: ViolationAnalysis, entry: Known | None) -> Array:
    """An error that an entry's precision flags explain is at most `precision`."""
    if entry and entry.passes_with:
        is_edge = analysis.errors.input_classes != 0
        return np.where(is_edge, Severity.EDGE.rank, Severity.PRECISION.rank)
    return analysis.ranks


def _split_by_severity(analysis: ViolationAnalysis, mask: Array, entry: Known | None) -> list[CaseFailure]:
    if not mask.any():
        return []
    ranks = _get_ranks(analysis, entry)
    parts = ((mask & (ranks == severity.rank), severity) for severity in Severity)
    return [CaseFailure(analysis, part, severity, entry) for part, severity in parts if part.any()]
