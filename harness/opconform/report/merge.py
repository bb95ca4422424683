"""Joins the shards of a run into the report that the whole run would have made."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from opconform.errors import UsageError
from opconform.report import summary
from opconform.report.failures import address
from opconform.report.matrix import in_order
from opconform.report.text import listing, one_line
from opconform.results import BackendInfo, Report

# These may differ from machine to machine, and change no verdict.
_LOCAL_OPTIONS = ("shard", "out", "workers", "gpus", "max_memory")
_LOCAL_VERSIONS = ("python",)


def merge(shards: Sequence[tuple[str, Report]], out: str) -> Report:
    """Each shard comes with the name that errors call it by."""
    _check_same_run(shards)
    _check_each_once(shards)
    reports = sorted((report for _, report in shards), key=lambda report: report.shard)
    results = in_order(result for report in reports for result in report.results)
    for name, count in Counter(map(address, results)).most_common(1):
        if count > 1:
            raise UsageError(one_line(f"the shards split the run in different ways: {count} have {name}"))
    first = reports[0]
    return replace(
        first,
        backend=_joined([report.backend for report in reports]),
        against=first.against and _joined([report.against for report in reports if report.against]),
        seconds=round(sum(report.seconds for report in reports), 3),
        results=results,
        options=first.options | {"shard": None, "out": out},
        versions={name: _each(report.versions.get(name) for report in reports) for name in first.versions},
        required=sorted({op for report in reports for op in report.required}),
        complete=all(report.complete for report in reports),
        abort_reason="; ".join(dict.fromkeys(r.abort_reason for r in reports if r.abort_reason)) or None,
        pending=_join_pending_jobs(reports),
        saved_cases={name: case for report in reports for name, case in report.saved_cases.items()},
    )


def _join_pending_jobs(reports: list[Report]) -> list[tuple[str, str]] | None:
    """Return the unfinished jobs of all shards, or None if an incomplete shard does not list its own."""
    incomplete = [report for report in reports if not report.complete]
    if not incomplete:
        return reports[0].pending
    if any(report.pending is None for report in incomplete):
        return None
    return sorted({job for report in incomplete for job in report.pending or ()})


def _identity(report: Report) -> dict[str, Any]:
    """What all the shards of a run have in common, by the words for it."""
    facts: dict[str, Any] = {"backend": summary.title(report), "seed": report.seed}
    facts |= {f"option {name}": v for name, v in report.options.items() if name not in _LOCAL_OPTIONS}
    facts |= {f"{name} version": v for name, v in summary.versions(report).items()}
    facts |= {
        "number of shards": report.shard[1],
        "profile": [backend.profile and backend.profile.text for backend in summary.backends(report)],
        "fingerprint of the specs and the backend's source": report.fingerprint,
    }
    return facts | {f"{name} version": None for name in _LOCAL_VERSIONS}


def _check_same_run(shards: Sequence[tuple[str, Report]]) -> None:
    first_name, first = shards[0][0], _identity(shards[0][1])
    for name, report in shards[1:]:
        other = _identity(report)
        for fact in first | other:
            if first.get(fact) != other.get(fact):
                values = "" if fact == "profile" else f" ({first.get(fact)} and {other.get(fact)})"
                problem = f"{first_name} and {name} are from different runs: the {fact} differs{values}"
                raise UsageError(one_line(problem))


def _check_each_once(shards: Sequence[tuple[str, Report]]) -> None:
    names: dict[int, str] = {}
    for name, report in shards:
        place, count = report.shard
        if not 1 <= place <= count:
            raise UsageError(f"{name}: damaged report: there is no shard {place}/{count}")
        if place in names:
            part = f"shard {place}/{count}" if count > 1 else "a whole run"
            raise UsageError(f"a shard is repeated: {names[place]} and {name} are both {part}")
        names[place] = name
    if absent := list(islice((f"{n}/{count}" for n in range(1, count + 1) if n not in names), 1000)):
        raise UsageError(f"missing shard{'s' * (len(absent) > 1)} {listing(absent)}")


def _joined(backends: list[BackendInfo]) -> BackendInfo:
    notes = list(dict.fromkeys(note for backend in backends for note in backend.notes))
    return replace(backends[0], notes=notes, device=_each(backend.device for backend in backends) or None)


def _each(values: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))
