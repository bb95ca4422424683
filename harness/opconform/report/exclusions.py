"""What a run did not check. Every format shows these lines beside the verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from opconform.report.failures import address
from opconform.report.text import counted, listing
from opconform.results import CHECKS, OmissionCode, Report, Result, Status

HEADING = "Not checked"
_DEFAULT_BUDGET = "standard"
_MAX_NAMES = 3
_SELECTION_FLAGS = {"checks": "--check", "ops": "--op", "tags": "--tag", "dtypes": "--dtype"}
_BUDGET_FLAGS = {"budget": "--budget", "cases": "--cases", "max_elements": "--max-elements"}
_OMISSION_SUBJECTS: dict[str, str] = {
    OmissionCode.TIME_LIMIT: "cases cut short by --max-time",
    OmissionCode.TRIVIAL_CASES: "all but trivial cases",
    OmissionCode.UNSATISFIABLE: "cases that could not be generated",
    OmissionCode.SKIPPED_CASES: "skipped cases",
    OmissionCode.SKIPPED_AFTER_CRASH: "cases skipped after a known crash",
    OmissionCode.UNTESTED_PARAMETERS: "parameters that the kernel does not take",
    OmissionCode.LOST_LAYOUTS: "layouts that to_device does not preserve",
    OmissionCode.DECLINED_OUT: "declined calls with out=",
    OmissionCode.GRADIENTS_NOT_COMPARED: "parity of gradients",
}


def list_exclusions(report: Report) -> dict[str, str]:
    """Return one line for each kind of exclusion, keyed by a short name."""
    return dict(
        [
            *_describe_options(report),
            *_describe_pending_jobs(report),
            *_describe_unchecked_elements(report.results),
            *_describe_results(report.results),
            *_describe_omissions(report.results),
        ]
    )


def list_result_notes(result: Result) -> list[str]:
    """Return the notes of `result`, after what its fields say about how much of it was checked."""
    notes = []
    if result.carried_over:
        notes.append("carried over by --lf from the previous report")
    if result.property_cases:
        notes.append(f"{counted(result.property_cases, 'case')} checked against the spec's properties")
    if ratio := get_unchecked_ratio(result):
        notes.append(f"{format_percentage(ratio)} of its elements were not checked")
    return list(dict.fromkeys([*notes, *result.notes, *(omission.text for omission in result.omissions)]))


def is_checked_by_properties(result: Result) -> bool:
    """Return whether the spec's `properties` were the only requirement on the result's values."""
    return result.property_cases > 0 and not result.elements


def get_unchecked_ratio(result: Result) -> float:
    return _divide(result.unjudged, result.elements + result.unjudged)


def format_percentage(ratio: float) -> str:
    """Format `ratio` so that only exactly 0 and 1 read as 0% and 100%."""
    if 0 < ratio < 0.001:
        return "<0.1%"
    if 0.99 < ratio < 1:
        return ">99%"
    return f"{ratio:.1%}" if 0 < ratio < 0.01 else f"{ratio:.0%}"


def _divide(count: int, total: int) -> float:
    return count / total if 0 < count <= total else 0.0


def _describe_options(report: Report) -> Iterator[tuple[str, str]]:
    options = dict(report.options)
    if set(report.checks) >= set(CHECKS):
        options["checks"] = None
    if options.get("budget") == _DEFAULT_BUDGET:
        options["budget"] = None

    def format_flags(flags: dict[str, str]) -> str:
        values = {flag: value for name, flag in flags.items() if (value := options.get(name))}
        return "; ".join(
            f"{flag} {listing(map(str, value)) if isinstance(value, list | tuple) else value}"
            for flag, value in values.items()
        )

    if options.get("lf"):
        yield "lf", "the jobs that passed in the previous run (--lf)"
    if selection := format_flags(_SELECTION_FLAGS):
        yield "selection", f"anything outside {selection}"
    if budget := format_flags(_BUDGET_FLAGS):
        yield "budget", f"cases beyond {budget}"


def _describe_pending_jobs(report: Report) -> Iterator[tuple[str, str]]:
    if report.pending:
        names = listing((f"{op} {dtype}" for op, dtype in report.pending), _MAX_NAMES)
        yield "pending", f"{counted(len(report.pending), 'job')} that the run did not finish: {names}"
    elif not report.complete and report.pending is None:
        yield "pending", "an unknown number of jobs that the run did not finish"


def _describe_unchecked_elements(results: list[Result]) -> Iterator[tuple[str, str]]:
    affected = sorted(filter(get_unchecked_ratio, results), key=get_unchecked_ratio, reverse=True)
    if not affected:
        return
    unchecked_count = sum(result.unjudged for result in results)
    ratio = _divide(unchecked_count, unchecked_count + sum(result.elements for result in results))
    worst = ", ".join(
        f"{address(result)} ({format_percentage(get_unchecked_ratio(result))})"
        for result in affected[:_MAX_NAMES]
    )
    subject = f"{format_percentage(ratio)} of elements, whose tolerance admits nearly any value"
    yield "elements", f"{subject}; most in {worst}"


def _describe_results(results: list[Result]) -> Iterator[tuple[str, str]]:
    if inconclusive := [result for result in results if result.status == Status.INCONCLUSIVE]:
        names = listing(map(address, inconclusive), _MAX_NAMES)
        yield "inconclusive", f"{counted(len(inconclusive), 'inconclusive result')}: {names}"
    if declining := sorted((r for r in results if r.declined > 0), key=lambda r: -r.declined):
        case_count = counted(sum(result.declined for result in declining), "case")
        yield "declined", f"{case_count} that the backend declined, {_describe_jobs(declining)}"
    if by_properties := list(filter(is_checked_by_properties, results)):
        subject = "individual values, where only properties were checked"
        yield "properties", f"{subject}, {_describe_jobs(by_properties)}"
    if carried_over := [result for result in results if result.carried_over]:
        subject = f"{counted(len(carried_over), 'result')} carried over by --lf"
        yield "carried_over", f"{subject}, {_describe_jobs(carried_over)}"


def _describe_omissions(results: list[Result]) -> Iterator[tuple[str, str]]:
    """Group the omissions by code. Missing operators are left to the coverage count."""
    results_by_code: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        for omission in result.omissions:
            if omission.code != OmissionCode.MISSING_OPERATOR:
                code = omission.code if omission.code in _OMISSION_SUBJECTS else "other"
                results_by_code[code].append(result)
    for code, subject in (_OMISSION_SUBJECTS | {"other": "other parts of the plan"}).items():
        if code in results_by_code:
            yield str(code), f"{subject}, {_describe_jobs(results_by_code[code])}"


def _describe_jobs(results: Iterable[Result]) -> str:
    jobs = dict.fromkeys((result.op, result.dtype) for result in results)
    return f"in {counted(len(jobs), 'job')}: {listing((op for op, _ in jobs), _MAX_NAMES)}"
