"""For tests of backends: a judge in this process, a mock of CuPy, and a shell that follows a page."""

import ctypes
import json
import os
import re
import subprocess
import sys
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from opconform.cases.generator import planned_cases
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.oracle.trace import Unjudgeable
from opconform.runner.options import Options
from opconform.runner.workshop import Workshop


def first_fault(backend, spec, check="reference", dtype="float32", cases=40):
    """The message of the first case that fails, or None if several are judged and all pass."""
    workshop = Workshop(Options(backend=str(backend), max_elements=2048))
    bench, judged = workshop.bench(workshop.operator(spec), dtype), 0
    for case in islice(planned_cases(workshop.subject(bench), 0), cases):
        try:
            finding = judge(check, Trial(bench, case))
        except NotImplementedError, Unjudgeable:
            continue
        if finding and finding.fault:
            return finding.fault
        judged += bool(finding)
    assert judged > cases // 8, f"only {judged} cases were judged"
    return None


class Pointer:
    """CuPy's MemoryPointer, into host memory that nothing else shares."""

    device_id = 0

    def __init__(self, buffer, offset):
        self.buffer, self.offset, self.ptr = buffer, offset, buffer.ctypes.data + offset

    def __add__(self, offset):
        return Pointer(self.buffer, self.offset + offset)

    def __sub__(self, offset):
        return self + -offset

    def copy_from_host(self, address, size):
        assert 0 <= self.offset <= self.buffer.size - size
        ctypes.memmove(self.ptr, address, size)

    def copy_to_host(self, address, size):
        assert 0 <= self.offset <= self.buffer.size - size
        ctypes.memmove(address, self.ptr, size)


class DeviceArray(np.ndarray):
    data = None


def mock_cupy(synchronize=lambda: None):
    """The few calls of CuPy that move tensors, with host memory for the device's."""

    class Device(nullcontext):
        def use(self):
            pass

    def ndarray(shape, dtype, pointer, strides):
        array = DeviceArray(shape, dtype, pointer.buffer, pointer.offset, strides)
        array.data = pointer
        return array

    runtime = SimpleNamespace(getDeviceCount=lambda: 1, deviceSynchronize=synchronize)
    return SimpleNamespace(
        cuda=SimpleNamespace(
            runtime=runtime, Device=Device, alloc=lambda size: Pointer(np.zeros(size, np.uint8), 0)
        ),
        arange=lambda stop: SimpleNamespace(get=list),
        ndarray=ndarray,
        asnumpy=np.array,
    )


def shell_blocks(markdown):
    return re.findall(r"```sh\n(.*?)```", markdown, re.DOTALL)


def follow(blocks, folder):
    """Runs a page's commands in one shell. Each must succeed, unless a comment says how it exits."""
    script = re.sub(
        r"(?m)^(.*)  # exits (\d)$", r'status=0; \1 || status=$?; test "$status" = \2', "".join(blocks)
    )
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-exc", script], cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def statuses(folder):
    """Of the last run in a folder, by operator, dtype and check, without what is unsupported."""
    results = json.loads((folder / "reports/report.json").read_bytes())["results"]
    return {(r["op"], r["dtype"], r["check"]): r["status"] for r in results if r["status"] != "unsupported"}
