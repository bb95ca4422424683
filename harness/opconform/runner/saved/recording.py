"""The format of a recording: a zip file of plain data, which docs/recordings.md describes."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import from_json

from opconform import dtypes
from opconform.backend.profile import Shortcut
from opconform.dtypes import Array
from opconform.errors import UsageError, describe
from opconform.results import BackendInfo
from opconform.spec.fields import Tolerance

FORMAT = 1
DEFAULT_NAME = "recording.zip"
HEADER = "recording.json"
BOUND_KEYS = frozenset({"code", "output", "severity", "passes_with", "worst", "max_error", "gives"})
_MAX_BYTES = 2**32  # of one job's inputs or answers, unpacked


@dataclass(frozen=True)
class Stored:
    array: str
    dtype: str


@dataclass(frozen=True)
class Answer:
    """The tensors that a call gave, by name, or how it went wrong."""

    tensors: dict[str, Stored]
    fault: str | None = None
    kind: Literal["value", "exception", "memory", "crash"] | None = None


@dataclass(frozen=True)
class Excuse:
    """A `known` entry. Its condition is code, so what is kept is the calls that met it."""

    reason: str
    check: tuple[str, ...]
    kind: tuple[str, ...]
    calls: list[int]
    bounds: dict[str, Any] = field(default_factory=dict)  # the entry's keys among `BOUND_KEYS`


@dataclass(frozen=True)
class RecordedJob:
    inputs: list[str]
    attributes: list[str]  # those that some call gives
    outputs: list[Answer]
    gradients: list[Answer | None]
    known: list[Excuse]
    shortcuts: frozenset[Shortcut]
    tolerance: Tolerance | None
    index_dtype: str | None


@dataclass(frozen=True)
class Header:
    format: int
    backend: BackendInfo
    jobs: dict[str, list[str]]  # each operator's dtypes


_HEADER, _JOB = TypeAdapter(Header), TypeAdapter(RecordedJob)


def find_recording(name: str | None) -> Path | None:
    """The recording that a name stands for: the file, or the one in a folder."""
    path = Path(name or "") / DEFAULT_NAME if Path(name or "").is_dir() else Path(name or "")
    return path if name and ((path.suffix == ".zip" and path.is_file()) or zipfile.is_zipfile(path)) else None


def header_member(backend: BackendInfo, jobs: dict[str, list[str]]) -> bytes:
    return _HEADER.dump_json(Header(FORMAT, backend, jobs), indent=1)


def store(arrays: dict[str, Any], array: Array) -> Stored:
    key = f"tensor_{len(arrays)}"
    arrays[key] = array.astype(np.float32) if dtypes.is_foreign(array.dtype) else array
    return Stored(key, array.dtype.name)


def job_members(name: str, job: RecordedJob, cases: bytes, arrays: dict[str, Any]) -> dict[str, bytes]:
    answers = BytesIO()
    np.savez(answers, **arrays)
    members = {"job.json": _JOB.dump_json(job), "cases.npz": cases, "answers.npz": answers.getvalue()}
    return {f"{name}/{member}": content for member, content in members.items()}


class Recording:
    """Nothing in it is run, and nothing is unpacked to the disk."""

    def __init__(self, path: Path):
        self._path = path
        with self.reading():
            data = from_json(self._member(HEADER))
            if data["format"] != FORMAT:
                raise UsageError(f"this recording has format {data['format']!r}; this version reads {FORMAT}")
            self.header = _HEADER.validate_python(data)

    def job(self, op: str, dtype: str) -> RecordedJob:
        return _JOB.validate_json(self._member(f"{op}/{dtype}/job.json"))

    def cases(self, op: str, dtype: str) -> bytes:
        return self._member(f"{op}/{dtype}/cases.npz")

    def arrays(self, op: str, dtype: str) -> dict[str, Array]:
        content = self._member(f"{op}/{dtype}/answers.npz")
        _check_size(sum(member.file_size for member in zipfile.ZipFile(BytesIO(content)).infolist()))
        with np.lib.npyio.NpzFile(BytesIO(content), allow_pickle=False) as arrays:
            return dict(arrays)

    def _member(self, name: str) -> bytes:
        with zipfile.ZipFile(self._path) as archive:
            _check_size(archive.getinfo(name).file_size)
            return archive.read(name)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            raise UsageError(f"{self._path}: {error}") from None
        except Exception as error:  # zipfile, zlib, NumPy and pydantic each have errors of their own
            raise UsageError(f"{self._path}: not a recording, or damaged ({describe(error)[:200]})") from None


def _check_size(size: int) -> None:
    if size > _MAX_BYTES:
        raise UsageError(f"a job in a recording may unpack to {_MAX_BYTES >> 30} GiB at most")
