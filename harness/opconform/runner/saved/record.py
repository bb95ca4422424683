"""Makes a recording: shares the jobs among workers, and writes what they give into one file."""

import uuid
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from opconform.errors import UsageError
from opconform.runner.jobs import Job
from opconform.runner.options import Options
from opconform.runner.processes.keeper import Crashed
from opconform.runner.processes.supervisor import Supervisor
from opconform.runner.saved.recorder import Take
from opconform.runner.saved.recording import HEADER, header_member
from opconform.runner.session import Crew


def record(options: Options, path: Path) -> list[Take]:
    """Each recorded job's take, without its members. The file is replaced only once the new one is whole."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists() and not _is_recording(path):
            raise UsageError(f"{path} is there already, and is no recording")
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            takes = _record_into(archive, options)
        if any(take.calls for take in takes):
            draft.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write the recording to {path}: {error.strerror}") from None
    finally:
        if draft.is_file():
            draft.unlink()
    return takes


def _is_recording(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, HEADER).exists()


def _record_into(archive: zipfile.ZipFile, options: Options) -> list[Take]:
    takes: list[Take] = []
    jobs: dict[str, list[str]] = {}
    with Crew(options) as crew:
        crew.gather()
        with closing(crew.share_out(_take)) as ended:
            for job, take in ended:
                for name, content in take.members.items():
                    archive.writestr(name, content)
                if take.calls:
                    jobs.setdefault(job.op, []).append(job.dtype)
                if take.calls or take.unknown_fault:
                    takes.append(replace(take, members={}))
    archive.writestr(HEADER, header_member(crew.description.backend, jobs))
    return takes


def _take(supervisor: Supervisor, job: Job) -> tuple[Job, Take]:
    try:
        take = supervisor.keeper.ask("record", job)
    except Crashed as death:
        try:
            take = supervisor.keeper.ask("record", replace(job, crashes=(death.crash,)))
        except Crashed as second:
            take = Take(unknown_fault=f"{job.op} {job.dtype}: not recorded: {second}")
    if take.has_faults:
        supervisor.keeper.close()  # it may be poisoned
    return job, take
