"""The watch on a worker's memory, where the machine itself runs short."""

import os
import subprocess
import sys

import pytest

from opconform.runner.processes import memory
from opconform.runner.processes.memory import GIB, MemoryWatch

pytestmark = pytest.mark.worker_process


def test_the_memory_of_a_backends_own_processes_counts():
    hoarder = "hoard = b'x' * 2**27; print(flush=True); input()"
    command = ["sh", "-c", '"$0" -c "$1"; true', sys.executable, hoarder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as shell:
        shell.stdout.readline()
        held = memory.held_by(shell.pid)
        shell.communicate(b"\n")
    assert 2**27 < held < 2**28


def test_a_leak_is_stopped_only_when_the_machine_runs_short(monkeypatch):
    state = {"held": GIB, "available": 15 * GIB}
    monkeypatch.setattr(memory, "held_by", lambda _: state["held"])
    monkeypatch.setattr(memory, "machine_memory", lambda: (16 * GIB, state["available"]))
    watch = MemoryWatch(os.getpid(), None)
    state["available"] = GIB
    assert watch.complaint(1.0) is None  # others took it
    state.update(held=9 * GIB, available=7 * GIB)
    assert watch.complaint(2.0) is None
    state.update(held=15 * GIB, available=GIB)
    assert "out of memory" in watch.complaint(None)
