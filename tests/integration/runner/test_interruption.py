"""Ctrl-C and SIGTERM end a run with what it has found so far, and leave no process behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.worker_process

# It hangs without ever letting go of the interpreter, and has a process of its own.
KERNELS = """
import ctypes, os, subprocess

def finishes(x):
    return x + x

def waits(x):
    helper = subprocess.Popen(["sleep", "600"])
    with open("pids.partial", "w") as file:
        file.write(f"{os.getpid()} {helper.pid}")
    os.rename("pids.partial", "pids")
    ctypes.PyDLL(None).sleep(600)
"""
OPTIONS = ["--backend", "kernels.py", "--dtype", "f32", "--budget", "quick", "-n", "1"]
DOORS = {
    "command": ["opconform", "run", "--specs", "specs", "--op", "finishes,waits", *OPTIONS],
    "xdist": ["pytest", "-p", "opconform.pytest_plugin", "-p", "no:hypothesispytest", "specs", *OPTIONS],
}


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def interrupt(lab, door, number):
    """The exit status and the output, once the backend's processes are gone."""
    lab.kernels(KERNELS)
    lab.spec("finishes")
    lab.spec("waits")
    pids = lab.folder / "pids"
    with subprocess.Popen(
        [sys.executable, "-m", *DOORS[door]],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    ) as process:
        try:
            while not pids.exists() and process.poll() is None:
                time.sleep(0.05)
            time.sleep(1)  # for the first job's results to arrive
            (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)  # as a terminal does
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    deadline = time.monotonic() + 20
    while any(map(is_running, pids.read_text().split())):
        assert time.monotonic() < deadline, "a process was left behind"
        time.sleep(0.05)
    return process.returncode, output


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_an_interrupted_run_reports_what_it_found(lab, door, number):
    status, output = interrupt(lab, door, number)
    assert status > 0
    assert "Traceback" not in output
    report = lab.report()
    assert report["complete"] is False
    assert [r["op"] for r in report["results"] if r["status"] != "unsupported"] == ["finishes"]


def test_a_run_that_is_killed_leaves_no_process_either(lab):
    assert interrupt(lab, "command", signal.SIGKILL)[0] == -signal.SIGKILL
