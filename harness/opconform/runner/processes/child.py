"""The parent's hold on one worker process. Importing this is cheap."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from opconform.runner.processes import beacon
from opconform.runner.processes.last_words import LastWords
from opconform.runner.processes.memory import MemoryWatch

_POLL_SECONDS = 0.1
_EXIT_SECONDS = 1.0
# Its input closes when the parent ends, however that ends. A thread in the worker could be starved by a hang.
_WATCHDOG = ("sh", "-c", 'read line; kill -s KILL -- "-$0"')
_DEFAULTS = {"OPENBLAS_NUM_THREADS": "1"}  # the workers already fill the cores
_MALLOC_DEFAULTS = {
    # So that glibc reuses the memory of temporary arrays, and does not fault in fresh pages for each.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_TOP_PAD_": str(2**24),
}


class Died(Exception):
    """A worker is lost. The text says how, as a predicate: "died of SIGSEGV"."""

    def __init__(self, how: str, is_hang: bool = False, is_poisoning: bool = False):
        super().__init__(how)
        self.is_hang, self.is_poisoning = is_hang, is_poisoning


class Child:
    """A new interpreter, never a fork: CUDA does not survive one."""

    def __init__(self, variables: dict[str, str]):
        self._folder = TemporaryDirectory(prefix="opconform-")
        folder = Path(self._folder.name)
        self.last_words = LastWords(folder)
        self.slowest_call = 0.0  # in seconds, of those that ended
        self._memory: MemoryWatch | None = None
        self._was_asked = False
        (folder / "beacon").write_bytes(bytes(beacon.SIZE))
        ours, theirs = socket.socketpair()
        python_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        environment = {**_MALLOC_DEFAULTS, **_DEFAULTS, **os.environ, **variables, "PYTHONPATH": python_path}
        # These are read only at start-up. The worker then restores the user's values, for the backend.
        user_values = json.dumps({name: os.environ.get(name) for name in (*_MALLOC_DEFAULTS, "PYTHONPATH")})
        with theirs, (folder / "beacon").open("r+b") as shared, self.last_words.log.open("ab") as log:
            self.beacon = beacon.Beacon(shared.fileno())
            descriptors = theirs.fileno(), shared.fileno()
            arguments = map(str, (*descriptors, self.last_words.stack, user_values))
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-P", "-m", "opconform.runner.processes.worker", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment,
                pass_fds=descriptors,
                start_new_session=True,
            )
        self._watchdog = subprocess.Popen(
            [*_WATCHDOG, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._connection = Connection(ours.detach())

    def watch_memory(self, gibibytes: float | None) -> None:
        """From now on, so that what loading took is not counted."""
        self._memory = MemoryWatch(self._process.pid, gibibytes)

    def ask(self, request: str, *arguments: Any, call_timeout: float) -> Any:
        self.last_words.clear()
        self._was_asked = True
        try:
            self._connection.send((request, arguments))
            self._wait(call_timeout)
            answer = self._connection.recv()
        except EOFError, OSError:
            raise Died(self._cause_of_death()) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _wait(self, call_timeout: float) -> None:
        call, seconds = None, 0.0
        while not self._connection.poll(_POLL_SECONDS):
            if (since := self.beacon.in_call_since) != call:
                call, self.slowest_call = since, max(self.slowest_call, seconds)
            seconds = monotonic() - call if call else 0.0
            if self._process.poll() is not None:  # and a process of its own still holds the pipe
                raise EOFError
            if seconds > call_timeout:
                self.kill()
                raise Died(f"hung for more than {call_timeout:g} s", is_hang=True)
            if complaint := self._memory and self._memory.complaint(call):
                self.kill()
                raise Died(complaint)
            self.last_words.trim()

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self.kill()
        status = self._process.returncode
        if status >= 0:
            return f"exited with status {status}"
        names = {number.value: number.name for number in signal.Signals}
        return f"died of {names.get(-status, f'signal {-status}')}"

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def close(self) -> None:
        """Lets the backend's exit handlers run, if they are quick."""
        self._connection.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS if self._was_asked and not self.beacon.in_call_since else 0)
        self.kill()
        with self._watchdog:
            self._watchdog.kill()
        self._folder.cleanup()


_EARLY: list[Child] = []


@contextmanager
def head_start() -> Iterator[None]:
    """Starts the first worker at once, so that it imports NumPy while this process does."""
    _EARLY.append(Child({}))
    try:
        yield
    finally:
        while _EARLY:
            _EARLY.pop().close()


def next_child(variables: dict[str, str]) -> Child:
    return _EARLY.pop() if _EARLY and not variables else Child(variables)
