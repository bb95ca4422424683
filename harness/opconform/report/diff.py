"""What changed between two reports, and whether any of it is a regression."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from opconform.report import baseline, summary
from opconform.report.failures import FailureEntry, address, list_entries
from opconform.report.matrix import in_order
from opconform.results import OmissionCode, Report, Result, Severity, Status

# The largest error wavers between builds. A change is by this factor, and this share of the allowance.
_FACTOR, _STEP = 1.5, 0.05
_CHOOSE_THE_CASES = ("budget", "cases", "max_elements")
# The factor by which a count of checked elements may fall: on the same cases, and on other cases.
_MAX_COUNT_DROP, _MAX_COUNT_DROP_ON_OTHER_CASES = 2, 10


class Change(StrEnum):
    NEW_FAILURE = "New failures"
    LOST_COVERAGE = "Lost coverage"
    LESS_ACCURATE = "Accuracy that got worse"
    REPAIR = "Repairs"
    NEWLY_KNOWN = "Now known"
    STILL_FAILING = "Still failing"
    NEW_COVERAGE = "New coverage"
    MORE_ACCURATE = "Accuracy that got better"

    @property
    def is_regression(self) -> bool:
        return self in (Change.NEW_FAILURE, Change.LOST_COVERAGE, Change.LESS_ACCURATE)


@dataclass(frozen=True)
class Difference:
    """One line of `opconform diff`."""

    change: Change
    result: Result | None  # None if it concerns the whole run
    description: str
    entry: FailureEntry | None = None  # the failure that it describes

    @property
    def line(self) -> str:
        label = self.entry.label if self.entry else ""
        return f"{label}{address(self.result)}: {self.description}" if self.result else self.description


def list_differences(old: Report, new: Report) -> list[Difference]:
    """Return every difference: regressions first, and the most severe first within each kind of change."""
    before, after = ({address(result): result for result in report.results} for report in (old, new))
    has_same_settings = not unlike(old, new)
    differences = [
        difference
        for name in map(address, in_order((before | after).values()))
        for difference in _compare_results(before.get(name), after.get(name), has_same_settings)
    ]
    old_shortfalls = summary.shortfalls(old)
    differences += [
        Difference(Change.LOST_COVERAGE, None, message)
        for name, message in summary.shortfalls(new).items()
        if name not in old_shortfalls
    ]
    order = list(Change)
    return sorted(
        differences, key=lambda d: (order.index(d.change), d.entry.rank if d.entry else len(Severity))
    )


def changes(old: Report, new: Report) -> dict[Change, list[str]]:
    """A line for each change, regressions first."""
    lines = defaultdict(list)
    for difference in list_differences(old, new):
        lines[difference.change].append(difference.line)
    return dict(lines)


def unlike(old: Report, new: Report) -> list[str]:
    """The settings for which the two runs' errors and counts of cases cannot be compared."""

    def settings(report: Report) -> dict[str, object]:
        chosen = {f"--{name.replace('_', '-')}": report.options.get(name) for name in _CHOOSE_THE_CASES}
        version = report.versions.get("opconform")
        return {"--seed": report.seed, "--accuracy": summary.accuracy(report), **chosen, "version": version}

    return [name for name, value in settings(old).items() if value != settings(new)[name]]


def describe_skipped_comparisons(old: Report, new: Report) -> str | None:
    """Return a sentence on what was not compared, or None if the runs have the same settings."""
    if not (settings := unlike(old, new)):
        return None
    subject = "Errors, input classes, declined cases and layouts were not compared"
    return f"{subject}: the runs differ in {', '.join(settings)}."


def _compare_results(old: Result | None, new: Result | None, has_same_settings: bool) -> Iterator[Difference]:
    is_cut_short = any(result and result.has_omission(OmissionCode.TIME_LIMIT) for result in (old, new))
    has_same_cases = has_same_settings and not is_cut_short
    if new and _has_failures(new):
        differences = list(_compare_failures(old, new, has_same_cases))
        yield from differences
        if new.status == Status.ERROR or any(d.change.is_regression for d in differences):
            return
    if old and _covers(old) and not _covers(new):
        yield Difference(Change.LOST_COVERAGE, old, f"{_state(new)}, was {_state(old)}")
        return
    if new and new.status == Status.PASSED:
        if old and _has_failures(old):
            yield Difference(Change.REPAIR, new, f"was {_state(old)}", list_entries([old])[0])
        elif _covers(new) and not _covers(old):
            yield Difference(Change.NEW_COVERAGE, new, f"was {_state(old)}")
    if not (old and new and old.status.is_judged and new.status.is_judged and old.composite == new.composite):
        return
    if description := _find_lost_coverage(old, new, has_same_cases):
        yield Difference(Change.LOST_COVERAGE, new, description)
    if has_same_cases and old.status == new.status == Status.PASSED:
        yield from _compare_accuracy(old, new)


def _compare_failures(old: Result | None, new: Result, has_same_cases: bool) -> Iterator[Difference]:
    def describe_failure(change: Change, entry: FailureEntry, cause: str | None = None) -> Difference:
        state = f"{entry.status}{' as a composite' * new.composite}"
        remark = f"{state}; {cause}" if cause else f"{state}, was {_state(old)}"
        return Difference(change, new, f"{entry.failure.message} ({remark})", entry)

    entries = list_entries([new])
    if not (old and _has_failures(old) and old.status.is_judged == new.status.is_judged):
        # A result that passed has regressed even if a profile excuses the failure.
        has_passed = old is not None and old.status == Status.PASSED
        for entry in entries:
            is_regression = has_passed or not entry.is_known
            yield describe_failure(Change.NEW_FAILURE if is_regression else Change.NEWLY_KNOWN, entry)
        return
    regressions = list(baseline.find_regressions(old, new, has_same_cases))
    old_entries = list_entries([old])
    for entry in entries:
        if cause := next((cause for regressed, cause in regressions if regressed == entry), None):
            yield describe_failure(Change.NEW_FAILURE, entry, cause)
        elif not entry.is_known:
            yield describe_failure(Change.STILL_FAILING, entry)
        elif old.status != Status.KNOWN and not any(map(entry.has_same_known_entry, old_entries)):
            yield describe_failure(Change.NEWLY_KNOWN, entry)
    for failure in baseline.find_fixed_failures(old, new, has_same_cases):
        yield Difference(Change.REPAIR, new, f"no longer has: {failure.message}", FailureEntry(old, failure))


def _find_lost_coverage(old: Result, new: Result, has_same_cases: bool) -> str | None:
    """Describe how `new` was checked less than `old`, or return None. Both have a judged status."""
    if names := sorted(_get_untested_parameters(new) - _get_untested_parameters(old)):
        return f"no longer tested with {', '.join(names)}"
    # The counts of a check that stopped at a failure cover only part of the plan.
    has_finished = not new.status.is_bad or (new.status == Status.FAILED and baseline.is_classified(new))
    if has_finished:
        if new.has_omission(OmissionCode.TRIVIAL_CASES) and not old.has_omission(OmissionCode.TRIVIAL_CASES):
            return "only trivial cases were checked"
        max_drop = _MAX_COUNT_DROP if has_same_cases else _MAX_COUNT_DROP_ON_OTHER_CASES
        if new.elements * max_drop < old.elements:
            return f"{new.elements:,} elements checked, was {old.elements:,}"
        if new.property_cases * max_drop < old.property_cases:
            return f"{new.property_cases:,} cases checked by properties, was {old.property_cases:,}"
    if not has_same_cases:
        return None
    has_old_stopped = old.status != Status.PASSED and new.cases + new.declined > old.cases + old.declined
    if new.declined > old.declined and not has_old_stopped:
        return f"{new.declined:,} cases declined, was {old.declined:,}"
    if old.tried and new.tried and has_finished:
        lost_layouts = [layout for layout in old.tried.layouts if layout not in new.tried.layouts]
        return f"no longer tested in the layouts {', '.join(lost_layouts)}" if lost_layouts else None
    return None


def _compare_accuracy(old: Result, new: Result) -> Iterator[Difference]:
    if old.worst is not None and new.worst is not None:
        less, more = sorted((old.worst, new.worst))
        if more > less * _FACTOR and more > less + _STEP:
            change = Change.LESS_ACCURATE if new.worst == more else Change.MORE_ACCURATE
            description = f"the worst error is {new.worst:.2g} of its tolerance, was {old.worst:.2g}"
            yield Difference(change, new, description)


def _get_untested_parameters(result: Result) -> set[str]:
    """Return the attributes and optional inputs that the kernel does not take."""
    omissions = (o for o in result.omissions if o.code == OmissionCode.UNTESTED_PARAMETERS)
    return {name for omission in omissions for name in omission.names}


def _has_failures(result: Result) -> bool:
    return result.status.is_bad or result.status == Status.KNOWN


def _covers(result: Result | None) -> bool:
    return result is not None and result.status.is_judged and not result.composite


def _state(result: Result | None) -> str:
    return f"{result.status}{' as a composite' * result.composite}" if result else "not run"
