"""What every format says about a run as a whole."""

import re
from collections import Counter
from dataclasses import dataclass

from opconform.report.text import counted
from opconform.results import BackendInfo, Profile, Report, Status

DEFAULT_ACCURACY = "standard"
_PROFILE_LINES = 40
_KNOWN_BLOCK = re.compile(r"^known:.*(\n([ \r#-].*)?)*", re.MULTILINE)
GAPS_HEADING = "Tested only in part"
STALE_HEADING = "Known entries that explained nothing in this run"


@dataclass(frozen=True)
class Verdict:
    headline: str
    status: Status  # the status whose colour it takes


def verdict(report: Report) -> Verdict:
    statuses = status_counts(report)
    if not report.complete:
        return Verdict("Incomplete run", Status.ERROR)
    failed = [result for result in report.results if result.status in (Status.FAILED, Status.CRASHED)]
    if any(not result.failure or result.failure.reaches(report.fail_on) for result in failed):
        return Verdict("Does not conform", Status.FAILED)
    if _judged_nothing(report):
        return Verdict("Nothing was judged", Status.ERROR if report.exit_status == 1 else Status.INCONCLUSIVE)
    if report.missing:
        return Verdict("Required operators are missing", Status.FAILED)
    if any(result.fails_run(report.fail_on) for result in report.results):
        return Verdict("Not fully judged, because of errors", Status.ERROR)
    if not report.covered:
        return Verdict(f"Only {_describe_judged_results(report)} were judged", Status.INCONCLUSIVE)
    if failed:
        return Verdict(f"Has failures, all below --fail-on {report.fail_on}", Status.KNOWN)
    if Status.KNOWN in statuses:
        return Verdict("Conforms, with known failures", Status.KNOWN)
    return Verdict("Conforms", Status.PASSED)


def shortfalls(report: Report) -> dict[str, str]:
    """What keeps a run from passing though no result shows it, by a short name."""
    found = {}
    if not report.complete:
        cause = f" Cause: {report.abort_reason}" if report.abort_reason else ""
        found["complete"] = f"The run ended early, so results are missing.{cause}"
    if _judged_nothing(report):
        found["judged"] = "No case was judged, so this run says nothing about the backend."
    elif not report.covered:
        subject = f"Only {_describe_judged_results(report)} were judged"
        found["judged"] = f"{subject}, so no output of the backend's own kernels was checked."
    judged_ops = {result.op for result in report.results if result.status.is_judged and not result.composite}
    for op in report.missing:
        detail = " on the forward outputs of enough nontrivial cases" if op in judged_ops else ""
        found[f"required {op}"] = f"Required operator {op} was not judged{detail}."
    return found


def _describe_judged_results(report: Report) -> str:
    """Name what was judged in a run that covers no operator."""
    has_composites = any(result.composite and result.status.is_judged for result in report.results)
    return "composite results" if has_composites else "shapes and refusals"


def status_counts(report: Report) -> dict[Status, int]:
    counts = Counter(result.status for result in report.results)
    return {status: counts[status] for status in Status if counts[status]}


def totals(report: Report) -> str:
    statuses = ", ".join(f"{count:,} {status}" for status, count in status_counts(report).items())
    cases = counted(sum(result.cases for result in report.results), "case")
    return f"{statuses or 'no results'}; {cases} in {report.seconds:.1f} s"


def coverage(report: Report) -> str:
    selected = len({result.op for result in report.results} | set(report.missing))
    words = f"{len(report.covered):,} of {counted(selected, 'operator')}"
    is_part = report.catalogue_size and report.catalogue_size > selected
    return f"{words} (the catalogue has {report.catalogue_size:,})" if is_part else words


def versions(report: Report) -> dict[str, str]:
    """Of the harness, and of the libraries under the backends."""
    return report.versions | {name: v for each in backends(report) for name, v in each.versions.items()}


def environment(backend: BackendInfo) -> str:
    """Its libraries and device, or nothing if the report does not say."""
    libraries = ", ".join(f"{name} {version}" for name, version in backend.versions.items())
    return " on ".join(filter(None, (libraries, backend.device)))


def profile_lines(profile: Profile) -> list[str]:
    """Of a long one, only the start of what is not `known`: the entries that a run used are listed apart."""
    lines = profile.text.splitlines()
    if len(lines) <= _PROFILE_LINES:
        return lines
    rest = [
        line for line in _KNOWN_BLOCK.sub("", profile.text).splitlines() if line.partition("#")[0].strip()
    ]
    return [*rest[:_PROFILE_LINES], f"# Not shown in full: its {len(lines):,} lines are in report.html."]


def accuracy(report: Report) -> str:
    return str(report.options.get("accuracy") or DEFAULT_ACCURACY)


def backends(report: Report) -> list[BackendInfo]:
    return [report.backend, report.against] if report.against else [report.backend]


def title(report: Report) -> str:
    return " against ".join(backend.name for backend in backends(report))


def part(report: Report) -> str | None:
    """A warning that the report is not of the whole run."""
    place, count = report.shard
    return (
        f"Shard {place} of {count}: only the merged report can judge required operators."
        if count > 1
        else None
    )


def _judged_nothing(report: Report) -> bool:
    return not any(result.status.is_judged for result in report.results)
