"""The report's folder: what is written there, and the little that is removed."""

import errno
import json
import os
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from opconform.errors import UsageError
from opconform.report.failures import case_file, is_case_name
from opconform.results import Report

JSON_NAME = "report.json"
_HTML = "report.html"


def prepare_folder(folder: Path) -> None:
    """Makes the folder and tries it, so that a bad one is found before a run and not after."""
    with _as_usage_error(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        if (folder / "cases").exists():
            tempfile.TemporaryFile(dir=folder / "cases").close()


def write_report(report: Report, folder: Path) -> Path:
    """Writes every format and the saved cases, and returns the path of report.html."""
    from opconform.report import json_file  # here, like the other formats, because it is slow to import

    prepare_folder(folder)
    cases = {name: data for name, data in report.saved_cases.items() if is_case_name(name)}
    stale = _previous_cases(folder) - {*cases, *map(case_file, report.results)}
    # Cases come first and go last, so that report.json never names one that is not there.
    files = cases | _render_pages(report, folder) | {JSON_NAME: json_file.render(report).encode()}
    with _as_usage_error(folder):
        _write_files(folder, files)
        for path in (folder / name for name in stale):
            if path.is_file() and lies_within(path, folder):
                path.unlink(missing_ok=True)
    return folder / _HTML


def write_pages(report: Report, folder: Path) -> Path:
    """Every format but the JSON."""
    with _as_usage_error(folder):
        _write_files(folder, _render_pages(report, folder))
    return folder / _HTML


def _render_pages(report: Report, directory: Path) -> dict[str, bytes]:
    from opconform.report import html_file, junit_file, markdown_file

    formats = {_HTML: html_file, "report.md": markdown_file, "junit.xml": junit_file}
    return {name: module.render(report, directory).encode() for name, module in formats.items()}


def write_comparison(runs: Sequence[tuple[Report, Path]], folder: Path) -> Path:
    """Each report comes with its own folder. Returns the path of the page."""
    from opconform.report import comparison, html_file

    prepare_folder(folder)
    files = {
        "comparison.md": comparison.render(runs).encode(),
        "comparison.html": html_file.render_several(runs, folder).encode(),
    }
    with _as_usage_error(folder):
        _write_files(folder, files)
    return folder / "comparison.html"


def lies_within(path: Path, folder: Path) -> bool:
    """Once every link is followed."""
    return path.resolve().is_relative_to(folder.resolve())


def _previous_cases(folder: Path) -> set[str]:
    try:
        results = json.loads((folder / JSON_NAME).read_bytes())["results"]
        names = [result["failure"]["case_file"] for result in results if result["failure"]]
    except OSError, ValueError, KeyError, TypeError, RecursionError:
        return set()  # no report of ours, so no file here is known to be ours
    return set(filter(is_case_name, names))


def write_atomically(path: Path, data: bytes, keeps_mode: bool = False) -> None:
    with _stage_file(path, data) as staged:
        if keeps_mode:
            staged.chmod(path.stat().st_mode)
        staged.replace(path)


def _write_files(directory: Path, files: Mapping[str, bytes]) -> None:
    """Stage all of `files`, then rename them in order, so that a failed write replaces none of them."""
    with ExitStack() as stack:
        staged = {name: stack.enter_context(_stage_file(directory / name, files[name])) for name in files}
        for name, path in staged.items():
            path.replace(directory / name)


@contextmanager
def _stage_file(path: Path, data: bytes) -> Iterator[Path]:
    """Yield a temporary file that holds `data` and can be renamed to `path`. It is removed on exit."""
    path.parent.mkdir(exist_ok=True)
    staged = path.with_name(f".{uuid.uuid4().hex}.tmp")  # tempfile's would be readable by their owner alone
    if path.is_dir() and not path.is_symlink():  # the rename would fail, after others had succeeded
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), staged, None, str(path))
    try:
        staged.write_bytes(data)
        yield staged
    finally:
        staged.unlink(missing_ok=True)


@contextmanager
def _as_usage_error(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror or error
        target = f" ({error.filename2})" if error.filename2 else ""
        raise UsageError(f"cannot write the report to {folder}: {cause}{target}") from error
