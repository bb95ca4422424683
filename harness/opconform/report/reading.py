"""Reads a report back. It is data from anywhere: nothing in it runs, or names a file outside its folder."""

from collections import Counter
from dataclasses import replace
from math import inf
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from opconform.errors import UsageError
from opconform.report.failures import address, is_case_name, list_case_files
from opconform.report.folder import JSON_NAME, lies_within
from opconform.report.json_file import FORMAT
from opconform.report.migration import migrate_report
from opconform.report.text import one_line
from opconform.results import Failure, Report, Result, Severity

MAX_REPORT_BYTES = 2**27
MAX_CASE_BYTES = 2**32  # of one report's cases together
_REPORT = TypeAdapter(Report)


def json_path(path: str | Path) -> Path:
    """A report is named by its report.json, or by the folder that holds that."""
    return Path(path) / JSON_NAME if Path(path).is_dir() else Path(path)


def read_report(path: str | Path) -> Report:
    """Without its saved cases."""
    path = json_path(path)
    try:
        with path.open("rb") as file:
            return _parse(file.read(MAX_REPORT_BYTES + 1))
    except OSError as error:
        problem = str(error.strerror)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"damaged report: {'.'.join(map(str, first['loc']))}: {first['msg']}"
    except UsageError as error:
        problem = str(error)
    except ValueError as error:
        problem = f"not a report.json, or cut short: {error}"
    raise UsageError(one_line(f"{path}: {problem}")[:1000])


def _parse(content: bytes) -> Report:
    if len(content) > MAX_REPORT_BYTES:
        raise UsageError(f"a report may be {MAX_REPORT_BYTES >> 20} MiB at most")
    data = from_json(content, allow_inf_nan=False)
    if not isinstance(data, dict) or "format" not in data:
        raise UsageError("not a report.json: it has no format")
    if data["format"] != FORMAT:
        raise UsageError(f"this report has format {data['format']!r}; this version reads {FORMAT}")
    report = _REPORT.validate_python(data | {"saved_cases": {}})
    if not all(0 <= seconds < inf for seconds in (report.seconds, *(r.seconds for r in report.results))):
        raise UsageError("damaged report: its seconds are negative or not finite")
    _validate_options(report)
    for name, count in Counter(map(address, report.results)).most_common(1):
        if count > 1:
            raise UsageError(f"damaged report: it has {count} results for {name}")
    for case in (failure.case_file for result in report.results for failure in result.failures):
        if case is not None and not is_case_name(case):
            raise UsageError(f"damaged report: the case_file {case!r} is not an .npz file in cases/")
    if any(result.other_failures and not result.failure for result in report.results):
        raise UsageError("damaged report: a result has other_failures but no failure")
    return migrate_report(report, data)


def _validate_options(report: Report) -> None:
    """Reject invalid values of the options that the exit status and the replay commands depend on."""
    if not isinstance(report.options.get("specs") or [], list):
        raise UsageError("damaged report: options.specs is not a list")
    checks = report.options.get("checks")
    if checks is not None and not (isinstance(checks, list) and all(isinstance(c, str) for c in checks)):
        raise UsageError(f"damaged report: options.checks is {checks!r}; expected a list of check names")
    if report.fail_on not in (None, *Severity):
        expected = f"null or one of {', '.join(Severity)}"
        raise UsageError(f"damaged report: options.fail_on is {report.fail_on!r}; expected {expected}")


def with_cases(report: Report, folder: Path) -> tuple[Report, list[Path]]:
    """The report with the saved cases in its folder, and those that are lost, which it no longer names."""
    paths = {name: folder / name for result in report.results for name in list_case_files(result)}
    try:
        found = {name: path for name, path in paths.items() if path.is_file()}
        for path in found.values():
            if not lies_within(path, folder):
                raise UsageError(f"{path} is a link that leads out of its report's folder")
        if sum(path.stat().st_size for path in found.values()) > MAX_CASE_BYTES:
            raise UsageError(f"{folder}: a report's cases may be {MAX_CASE_BYTES >> 30} GiB in all")
        saved = {name: path.read_bytes() for name, path in found.items()}
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None

    def drop_missing_case(failure: Failure) -> Failure:
        return failure if failure.case_file in saved else replace(failure, case_file=None)

    def as_found(result: Result) -> Result:
        if not result.failure:
            return result
        failure, *other_failures = map(drop_missing_case, result.failures)
        return replace(result, failure=failure, other_failures=other_failures)

    lost = [path for name, path in paths.items() if name not in saved]
    return replace(report, results=list(map(as_found, report.results)), saved_cases=saved), lost
