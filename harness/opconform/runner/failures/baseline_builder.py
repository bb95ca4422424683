"""Covers the failure groups of one check with few baselines, from the most severe group down."""

from collections.abc import Iterable
from dataclasses import replace

from opconform.backend.input_classes import InputClass
from opconform.checks.bench import Bench
from opconform.results import Baseline, FailureCode, Predicate, Severity
from opconform.runner.failures.baselines import derive_baselines, round_up
from opconform.runner.failures.failure_log import FailureGroup
from opconform.runner.failures.predicates import STRUCTURAL_TESTS, holds_for
from opconform.runner.failures.records import FailureRecord

_SHARE_MARGIN, _MAX_USEFUL_SHARE = 4, 0.9


class BaselineBuilder:
    def __init__(self, bench: Bench, groups: list[FailureGroup], case_count: int):
        self._bench, self._case_count = bench, case_count
        self._groups = [group for group in groups if not group.known]
        self._baselines: dict[FailureCode, list[Baseline]] = {}
        self._separate_precision: set[FailureCode] = set()  # these need a baseline of their own

    def get_uncovered_records(self, group: FailureGroup) -> list[FailureRecord]:
        """Return the records of `group` that no baseline of a more severe group covers."""
        is_separate = group.severity == Severity.PRECISION and group.code in self._separate_precision
        earlier = [] if is_separate else self._baselines.get(group.code, [])
        return [r for r in group.records if not any(_is_covered(each, group.severity, r) for each in earlier)]

    def cover(self, group: FailureGroup, records: list[FailureRecord]) -> list[Baseline]:
        """Return the baselines for `records`, which belong to `group`."""
        if not records:
            return []
        failing_cases = {record.case_number for record in self._get_records(group.code, *Severity)}
        is_universal = group.code != FailureCode.CRASH and len(failing_cases) >= self._case_count
        derived = derive_baselines(self._bench, group.severity, group.code, records, is_universal)
        bounded = [self._bound_share(b, group.code) if b.severity == Severity.WRONG else b for b in derived]
        self._baselines.setdefault(group.code, []).extend(bounded)
        return bounded

    def _get_records(self, code: FailureCode, *severities: Severity) -> list[FailureRecord]:
        return [
            r
            for each in self._groups
            if each.code == code and each.severity in severities
            for r in each.records
        ]

    def _bound_share(self, baseline: Baseline, code: FailureCode) -> Baseline:
        """Return `baseline` with a `max_share`, since different faults have gross errors of the same size."""
        structural = [each for each in baseline.all_of if each.test in STRUCTURAL_TESTS]
        gross = _sum_shares(self._get_records(code, Severity.WRONG, Severity.EDGE), structural)
        shares = _sum_shares(self._get_records(code, *Severity), structural)
        if sum(shares) > 3 * sum(gross) + 1:  # too many small errors to be part of the same fault
            self._separate_precision.add(code)
            shares = gross
        # The passing cases that meet a structural predicate were not counted, so assume that there are none.
        share = (sum(shares) + 0.25) / (max(len(shares), 1) if structural else self._case_count)
        bound = min(share * _SHARE_MARGIN, (share + 1.25) / 2.25)
        return replace(baseline, max_share=round_up(bound)) if bound < _MAX_USEFUL_SHARE else baseline


def _sum_shares(records: Iterable[FailureRecord], predicates: list[Predicate]) -> list[float]:
    """Return the wrong fraction of the output for each case that meets `predicates`."""
    shares: dict[int | None, float] = {}
    for record in records:
        if all(holds_for(each, record) for each in predicates):
            shares[record.case_number] = min(shares.get(record.case_number, 0) + record.share, 1)
    return list(shares.values())


def _is_covered(baseline: Baseline, severity: Severity, record: FailureRecord) -> bool:
    """Return whether `baseline` surely excuses a recorded failure of the same code."""
    return (
        severity.rank >= baseline.severity.rank
        and not baseline.any_of
        and all(each.test == "is_nonempty" or holds_for(each, record) for each in baseline.all_of)
        and not (record.has_class(InputClass.EMPTY) and baseline.all_of)
        and (not baseline.outputs or str(record.output).partition("[")[0] in baseline.outputs)
        and (baseline.max_error is None or record.error <= baseline.max_error)
        and (baseline.worst is None or record.error_ratio <= baseline.worst)
        and (
            not baseline.passes_with or any(flags <= set(baseline.passes_with) for flags in record.flag_sets)
        )
    )
