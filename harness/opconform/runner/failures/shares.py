"""Enforces `max_share`, the one bound of a `known` entry that concerns a whole check."""

from collections import Counter

from opconform.backend.profile import Known
from opconform.cases.case import Case
from opconform.checks.known_failures import CaseFailure, evaluate_when
from opconform.results import Severity

_SAMPLING_MARGIN = 1  # in cases: a short run may meet a rare fault more often by chance


class ShareLog:
    def __init__(self) -> None:
        self._case_counts: Counter[int] = Counter()  # by the id of an entry
        self._excused: dict[int, float] = {}

    def add(self, entry: Known, case: Case, failures: list[CaseFailure]) -> None:
        condition = evaluate_when(entry, case)
        self._case_counts[id(entry)] += bool(condition.ndim or condition)
        shares = (_get_own_share(each, failures) for each in failures if each.known is entry)
        self._excused[id(entry)] = self._excused.get(id(entry), 0) + min(sum(shares), 1)

    def is_exceeded(self, entry: Known) -> bool:
        limit = (entry.max_share or 1) * self._case_counts[id(entry)] + _SAMPLING_MARGIN
        return self._excused.get(id(entry), 0) > limit


def _get_own_share(failure: CaseFailure, failures: list[CaseFailure]) -> float:
    """Return the share of `failure`, without small errors that an entry with no `max_share` excuses too."""
    if failure.severity != Severity.PRECISION:
        return failure.share
    mask = failure.mask.copy()
    for other in failures:
        if other.analysis is failure.analysis and other.known and not other.known.max_share:
            mask &= ~other.mask
    return failure.share * mask.sum() / failure.mask.sum()
