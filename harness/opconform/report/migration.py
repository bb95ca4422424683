"""Derives the structured fields of a report that was written before they existed.

Earlier releases recorded these facts only as notes. Their text can no longer change, so this module may
parse it; no other module does.
"""

from dataclasses import replace
from typing import Any

from opconform.results import FailureCode, Omission, OmissionCode, Report, Result, Severity, Status

_ABORT_PREFIX = "the run was given up"
_CODES_BY_PREFIX = {
    "tested only without ": OmissionCode.UNTESTED_PARAMETERS,
    "not tested, since to_device does not keep them: ": OmissionCode.LOST_LAYOUTS,
    "cut short by --max-time": OmissionCode.TIME_LIMIT,
    "too few cases": OmissionCode.TIME_LIMIT,
    "no case meets": OmissionCode.UNSATISFIABLE,
    "some cases were skipped": OmissionCode.SKIPPED_CASES,
    "it stopped at a known failure": OmissionCode.SKIPPED_CASES,
    "after its first crash": OmissionCode.SKIPPED_AFTER_CRASH,
    "it declined some calls with out=": OmissionCode.DECLINED_OUT,
    "gradients were not compared": OmissionCode.GRADIENTS_NOT_COMPARED,
}
_CODES_WITH_NAMES = (OmissionCode.UNTESTED_PARAMETERS, OmissionCode.LOST_LAYOUTS)


def migrate_report(report: Report, data: dict[str, Any]) -> Report:
    """Return `report` with the fields that `data`, the JSON that it was parsed from, lacks."""
    results = [
        result if "omissions" in fields else _migrate_result(result, report.backend.name)
        for result, fields in zip(report.results, data["results"], strict=True)
    ]
    abort_reason = report.abort_reason
    if "abort_reason" not in data:
        abort_reason = next((note for note in report.backend.notes if note.startswith(_ABORT_PREFIX)), None)
    return replace(report, results=results, abort_reason=abort_reason)


def _migrate_result(result: Result, backend_name: str) -> Result:
    """Add the omissions, and the severity of a crash. `code` stays None, which marks a failure as old."""
    omissions = [_parse_omission(note, result.op, backend_name) for note in result.notes]
    failure = result.failure
    if failure and _is_crash(result):
        failure = replace(failure, severity=Severity.CRASH, kind=FailureCode.CRASH.kind)
    return replace(result, failure=failure, omissions=list(filter(None, omissions)))


def _is_crash(result: Result) -> bool:
    """Version 0.1.0 has no `kind`. There, a known failure has `output` only if it is a crash."""
    if result.status == Status.KNOWN and result.failure:
        return result.failure.kind == FailureCode.CRASH.kind or result.failure.output is not None
    return result.status == Status.CRASHED


def _parse_omission(note: str, op: str, backend_name: str) -> Omission | None:
    if note == f"{backend_name} has no {op}":
        return Omission(OmissionCode.MISSING_OPERATOR, note)
    for prefix, code in _CODES_BY_PREFIX.items():
        if note.startswith(prefix):
            names = note.removeprefix(prefix).removesuffix(", which it does not take").split(", ")
            return Omission(code, note, names if code in _CODES_WITH_NAMES else [])
    return None
