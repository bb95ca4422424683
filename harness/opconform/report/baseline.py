"""Compares the failures of a result with those of the same result in an earlier report."""

from collections.abc import Iterator
from math import inf, prod

from opconform.report.failures import FailureEntry, list_entries
from opconform.results import Failure, FailureCode, OmissionCode, Result, Severity, Status

_MAX_ERROR_GROWTH = 4
_MAX_CASE_GROWTH = 1.5


def find_regressions(old: Result, new: Result, has_same_cases: bool) -> Iterator[tuple[FailureEntry, str]]:
    """Yield each failure of `new` that the failures of `old` do not cover, with the cause.

    Errors and input classes depend on the cases, so they are compared only if `has_same_cases` is true and
    `old` ran every case that `new` did. A check that stopped at a crash did not.
    """
    old_entries = list_entries([old])
    compares_values = has_same_cases and new.cases <= old.cases
    for entry in list_entries([new]):
        if entry.status == Status.ERROR:
            had_error = any(old_entry.status == Status.ERROR for old_entry in old_entries)
            cause = None if had_error else "a new error in the spec or the harness"
        elif is_classified(old) and is_classified(new):
            cause = _compare_classified(entry, old_entries, compares_values)
        else:
            cause = _compare_unclassified(entry, old)
        if cause:
            yield entry, cause


def find_fixed_failures(old: Result, new: Result, has_same_cases: bool) -> list[Failure]:
    """Return the failures of `old` whose severity and code `new` no longer has, on the same cases."""
    if not has_same_cases or new.cases < old.cases or not is_classified(new):
        return []
    remaining = set(map(_get_key, new.failures))
    fixed = {_get_key(f): f for f in old.failures if f.code and _get_key(f) not in remaining}
    return list(fixed.values())


def is_classified(result: Result) -> bool:
    """Return whether its failures have codes. Before codes existed, a check stopped at its first failure."""
    return all(entry.failure.code or entry.status == Status.ERROR for entry in list_entries([result]))


def _get_key(failure: Failure) -> tuple[Severity | None, str | None]:
    return failure.severity, failure.code


def _compare_classified(
    entry: FailureEntry, old_entries: list[FailureEntry], compares_values: bool
) -> str | None:
    failure = entry.failure
    matches = [old for old in old_entries if _get_key(old.failure) == _get_key(failure)]
    if not matches and _may_be_reduced_error(entry):
        matches = [old for old in old_entries if _get_key(old.failure) == (Severity.WRONG, failure.code)]
    if not matches:
        if old_entries and failure.rank < old_entries[0].rank:
            return f"more severe: was {old_entries[0].failure.severity}"
        return f"a new kind of failure: {failure.code}"
    baseline = [old.failure for old in matches if entry.is_known or not old.is_known]
    if not baseline:
        return "no longer known"
    return _compare_sizes(failure, baseline) or (
        _compare_values(failure, baseline) if compares_values else None
    )


def _compare_sizes(failure: Failure, baseline: list[Failure]) -> str | None:
    """A size that a failure needed holds under any seed, so it is compared whatever the cases were."""
    thresholds = [_get_size_threshold(old) for old in baseline]
    size = max(map(prod, failure.input_shapes), default=inf)
    if size <= min(thresholds) / 2:
        return f"on {size:,} elements, and it needed over {min(thresholds):,}"
    return None


def _get_size_threshold(failure: Failure) -> int:
    predicates = failure.baselines[0].all_of if failure.baselines else []
    return next((p.value for p in predicates if p.test == "size_above" and type(p.value) is int), -1)


def _may_be_reduced_error(entry: FailureEntry) -> bool:
    """Return whether it is a `precision` failure with no `wrong` one of its code, which it may replace."""
    keys = map(_get_key, entry.result.failures)
    return entry.failure.severity == Severity.PRECISION and (Severity.WRONG, entry.failure.code) not in keys


def _compare_values(failure: Failure, baseline: list[Failure]) -> str | None:
    old_classes = {name for old in baseline for name in old.input_classes}
    if failure.severity == Severity.EDGE and (new_classes := set(failure.input_classes) - old_classes):
        return f"on new classes of input: {', '.join(sorted(new_classes))}"
    if failure.cases > (old_count := sum(old.cases for old in baseline)) * _MAX_CASE_GROWTH + 1:
        return f"in {failure.cases:,} cases, was {old_count:,}"
    old_error = max(inf if old.error is None else old.error for old in baseline)
    if failure.error is None:
        return None if old_error == inf else f"the error is not finite, was {old_error:.2g}"
    if failure.error > old_error * _MAX_ERROR_GROWTH:
        return f"the error is {failure.error:.2g}, was {old_error:.2g}"
    return None


def _compare_unclassified(entry: FailureEntry, old: Result) -> str | None:
    """Compare by status and `kind` alone: a report without failure codes has one failure for each result."""
    if old.status == Status.KNOWN and not entry.is_known:
        return "no longer known"
    if not _is_crash(entry) or any(map(_is_crash, list_entries([old]))):
        return None
    # A check that stopped at its first failure may not have reached a crash that was already there.
    has_stopped = old.status == Status.FAILED or old.has_omission(OmissionCode.SKIPPED_CASES)
    has_continued = entry.is_known or len(entry.result.failures) > 1
    return None if has_stopped and has_continued else "it did not crash before"


def _is_crash(entry: FailureEntry) -> bool:
    return entry.status == Status.CRASHED or entry.failure.kind == FailureCode.CRASH.kind
