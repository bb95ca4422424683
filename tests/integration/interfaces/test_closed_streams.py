"""A command whose output nobody reads still writes its files, and exits with its true status."""

import os
import subprocess
import sys

import pytest

COMMAND = (sys.executable, "-m", "opconform")
OPTIONS = ("--backend", "kernels.py", "--op", "relu", "--dtype", "float32", "--cases", "4", "-n", "1")


@pytest.fixture
def workspace(lab):
    lab.kernels("def relu(x): return np.maximum(x, 0)", profile="limits: {no_such_operator: {}}")
    return lab


@pytest.mark.parametrize(
    ("arguments", "file", "status"),
    [
        (("run", *OPTIONS), "reports/report.json", 0),
        (("record", *OPTIONS), "recording.zip", 0),
        (("merge", "absent", "--out", "merged"), None, 2),
    ],
)
def test_broken_pipe(workspace, arguments, file, status):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=pipe).returncode == status
    assert file is None or (workspace.folder / file).is_file()


def test_closed_descriptors(workspace):
    assert subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND, "run", *OPTIONS]).returncode == 0
    assert workspace.report()["results"]
