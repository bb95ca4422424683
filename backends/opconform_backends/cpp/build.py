"""Compiles a folder of C++ into a shared library, once for each version of what goes into it."""

import fcntl
import hashlib
import os
import platform
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from opconform.backend.native import include_dir
from opconform.errors import BackendError

# Without contraction into fused multiply-adds, processors agree on the results.
FLAGS = ("-std=c++17", "-O2", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off")


def cached_library(folder: Path) -> Path:
    compiler = shlex.split(os.environ.get("CXX", "")) or ["c++"]
    command = [*compiler, *FLAGS, *shlex.split(os.environ.get("CXXFLAGS", ""))]
    cache = Path(platformdirs.user_cache_dir("opconform"))
    library = cache / _fingerprint(command, folder) / "cpp.so"
    if _is_intact(library):
        return library
    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        with library.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _is_intact(library):  # or another process built it while this one waited
                _build(command, folder, library)
                library.with_suffix(".sha256").write_bytes(_compute_checksum(library))
    except OSError as error:
        raise BackendError(f"cannot build the cpp backend in {cache}: {error}") from error
    return library


def _compute_checksum(library: Path) -> bytes:
    return hashlib.sha256(library.read_bytes()).hexdigest().encode()


def _is_intact(library: Path) -> bool:
    """Return whether `library` has the checksum recorded by its build. Loading a damaged one may crash."""
    try:
        return library.with_suffix(".sha256").read_bytes() == _compute_checksum(library)
    except OSError:
        return False


def _fingerprint(command: list[str], folder: Path) -> str:
    files = [path for root in (folder, include_dir()) for path in sorted(root.rglob("*.[ch]*"))]
    contents = [(path.name, path.read_bytes()) for path in files]
    ingredients = (command, _run([*command, "--version"]), platform.machine(), contents)
    return hashlib.sha256(repr(ingredients).encode()).hexdigest()[:16]


def _build(command: list[str], folder: Path, library: Path) -> None:
    with TemporaryDirectory(dir=library.parent) as scratch:

        def compile_one(source: Path) -> str:
            target = f"{scratch}/{source.stem}.o"
            _run([*command, f"-I{include_dir()}", "-c", str(source), "-o", target])
            return target

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_one, sorted(folder.glob("*.cpp"))))
        linked = Path(scratch, library.name)
        _run([*command, "-shared", *objects, "-o", str(linked)])
        linked.replace(library)  # in one step, so that nobody loads half a file


def _run(command: list[str]) -> str:
    try:
        process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BackendError(
            f"the cpp backend needs a C++17 compiler, and cannot run {command[0]!r} ({error.strerror}); "
            "install one, or set CXX"
        ) from error
    if process.returncode != 0:
        lines = process.stderr.splitlines() or [f"exit status {process.returncode}"]
        cause = next((line for line in lines if "error:" in line), lines[-1])
        raise BackendError(f"{command[0]} failed to build the cpp backend: {cause}")
    return process.stdout
