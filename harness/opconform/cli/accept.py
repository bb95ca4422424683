"""`opconform accept`."""

from pathlib import Path
from typing import Any

import yaml

from opconform.backend.profile import as_written, read_profile
from opconform.errors import UsageError
from opconform.report import accept, failures, summary
from opconform.report.folder import lies_within, write_atomically
from opconform.report.reading import read_report
from opconform.report.text import counted, one_line
from opconform.results import Failure, Report, Result, Status
from opconform.runner.options import DEFAULT_OUT
from opconform.runner.project import with_project_defaults
from opconform.spec import YAML_SUFFIXES
from opconform.spec.document import Document

_BACKEND_SUFFIXES = (".py", ".so", ".dylib")


def main(report: str | None, profile: str | None) -> int:
    run = read_report(report or with_project_defaults({"out": None})["out"] or DEFAULT_OUT)
    failed = [result for result in run.results if result.status in (Status.FAILED, Status.CRASHED)]
    if failed:
        path = Path(profile) if profile else _own_profile(run)
        added = _add(failed, path, path if path.exists() else _inherited(run, path))
        for result in added:
            print(one_line(failures.address(result)))
        print(one_line(f"Accepted {counted(len(added), 'failure')} in {path}"))
        if profile and not (run.backend.profile and Path(run.backend.profile.path) == path):
            print(one_line(f"Unless it lies beside the backend, run with --profile {path}"))
    else:
        print("No failure to accept")
    if any(result.failure and result.failure.code is None for result in failed):
        print(
            "This report has no severities, so its entries excuse at most `precision`: run and accept again"
        )
    if any(result.status == Status.CRASHED for result in failed):
        print("A check ends at its first crash, so the next run may find more failures")
    left = [
        f"{failures.address(result)}: {failure.message}"
        for result in run.results
        for failure in result.failures
        if result.status.is_bad and _is_unacceptable(result, failure)
    ]
    left += summary.shortfalls(run).values()
    if left:
        print("\n  ".join(["These cannot be accepted, so the run will still fail:", *map(one_line, left)]))
    return 1 if left else 0


def _is_unacceptable(result: Result, failure: Failure) -> bool:
    """Return whether it is an error of the spec or the harness, or a failure that has no baseline."""
    if failure.reason is not None or failure.code is not None:
        return False
    return result.status == Status.ERROR or failure is not result.failure or not accept.make_entries(result)


def _own_profile(run: Report) -> Path:
    """A report may name any path, so only one in the current folder is written without being asked for."""
    backend = Path(run.backend.name.partition(":")[0])
    beside = (
        backend.with_name(f"{backend.stem}.profile.yaml") if backend.suffix in _BACKEND_SUFFIXES else None
    )
    path = Path(run.backend.profile.path) if run.backend.profile else beside
    source = path if run.backend.profile else backend
    if not (path and source and str(path).isprintable() and path.suffix in YAML_SUFFIXES):
        raise UsageError(one_line(f"{run.backend.name} has no profile of its own: give --profile FILE"))
    if not source.is_file() or not lies_within(path, Path()) or "site-packages" in path.parts:
        raise UsageError(
            one_line(f"{source} is not a file of the project in this folder: give --profile FILE")
        )
    return path


def _inherited(run: Report, path: Path) -> Path | None:
    """A new profile starts as a copy of the run's: of the file, since no code is taken from a report."""
    used = run.backend.profile
    if used and not (
        Path(used.path).is_file() and as_written(Document.read(Path(used.path))).text == used.text
    ):
        raise UsageError(
            one_line(f"the run's profile {used.path} is not here as it was: copy it to {path} first")
        )
    return Path(used.path) if used else None


def _add(failed: list[Result], path: Path, source: Path | None) -> list[Result]:
    """Returns those that the profile did not already excuse."""
    document = Document.read(source) if source else None
    read_profile(document)
    listed = _listed(yaml.safe_load(as_written(document).text) if document else None)
    new = [[e for e in accept.make_entries(result) if e not in listed["known"]] for result in failed]
    added = [result for result, own in zip(failed, new, strict=True) if own]
    if not added and source == path:
        return added
    entries = [entry for own in new for entry in own]
    text = as_written(document).text if document else ""
    content = (accept.with_entries(text, entries) if entries else text).encode()
    if not _reads_as(content, listed, entries):
        raise UsageError(f"{path}: cannot add to `known` as it is written; make it a plain list")
    read_profile(Document(path, content, {"known": entries}))
    try:
        write_atomically(path.resolve(), content, keeps_mode=source == path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return added


def _listed(data: Any) -> dict[str, Any]:
    known = (data or {}).get("known") or []
    return (data or {}) | {"known": known if isinstance(known, list) else [known]}


def _reads_as(content: bytes, before: dict[str, Any], entries: list[accept.Entry]) -> bool:
    """Whether the edit added the entries, and changed nothing else."""
    try:
        after = _listed(yaml.safe_load(content))
    except yaml.YAMLError:
        return False
    orders = (before["known"] + entries, entries + before["known"])
    return any(repr(after) == repr(after | before | {"known": known}) for known in orders)
