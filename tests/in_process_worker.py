"""A stand-in for the worker process, which takes longer to start than most tests take to run."""

import sys
from collections import Counter
from contextlib import ExitStack, chdir
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock

from opconform.backend import neighbours
from opconform.runner.processes import beacon
from opconform.runner.processes.pulse import Poisoned
from opconform.runner.processes.worker import Worker

_LOCK = Lock()  # the working directory and the import system belong to the whole process


class InProcessChild:
    """Has the interface of `Child`. A kernel that crashes, hangs or poisons needs the real one."""

    slowest_call = 0.0

    def __init__(self, variables):
        with TemporaryFile() as shared:
            shared.truncate(beacon.SIZE)
            self.beacon = beacon.Beacon(shared.fileno())
        self._worker, self._directory, self._cleanup = Worker(self.beacon), Path.cwd(), ExitStack()

    def ask(self, request, *arguments, call_timeout):
        with _LOCK, chdir(self._directory):
            if request == "load":
                return self._load(*arguments)
            try:
                return getattr(self._worker, request)(*arguments)
            except Poisoned as cause:
                raise AssertionError("this module needs `pytest.mark.worker_process`") from cause

    def _load(self, options):
        """Load the backends, and have `close` remove what that adds to the import system."""
        neighbours.sources.clear()
        finders, path = list(sys.meta_path), Counter(sys.path)
        try:
            self._worker.load(options)
        finally:
            for finder in sys.meta_path:
                if finder not in finders and isinstance(finder, neighbours._Package):
                    self._cleanup.callback(sys.meta_path.remove, finder)
            for entry in (Counter(sys.path) - path).elements():
                self._cleanup.callback(sys.path.remove, entry)

    def watch_memory(self, gibibytes):
        pass

    def kill(self):
        pass

    def close(self):
        with _LOCK:
            self._cleanup.close()
