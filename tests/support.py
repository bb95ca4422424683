"""Writes specs and kernels into a folder, and runs them through the public doors."""

import ast
import json
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from textwrap import dedent

import opconform
from opconform.cli import main

PROJECT_ROOT = Path(__file__).parents[1]
# A spec without its `op`. Doubling is exact, so that any error in a kernel is a fault.
DOUBLING = """
dtypes: [float]
inputs:
  x: {range: [-1000, 1000]}
reference: x + x
"""
QUICK = ("--dtype", "float32", "--budget", "quick", "-n", "1")


@dataclass(frozen=True)
class Finished:
    status: int
    out: str
    err: str


@dataclass(frozen=True)
class Verdicts:
    report: opconform.Report

    def of(self, op, check=None, dtype=None):
        """The one result that fits."""
        found = [
            result
            for result in self.report.results
            if result.op == op and check in (None, result.check) and dtype in (None, result.dtype)
        ]
        assert len(found) == 1, found or self.report.results
        return found[0]


class Lab:
    def __init__(self, folder: Path):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"))
        return path

    def spec(self, op, body=DOUBLING):
        """Writes specs/OP.yaml. The body starts on its second line."""
        return self.write(f"specs/{op}.yaml", f"op: {op}\n" + dedent(body).lstrip("\n"))

    def kernels(self, source, name="kernels", profile=None):
        """Writes a backend that has `np` in scope, and its profile."""
        if profile:
            self.write(f"{name}.profile.yaml", profile)
        return self.write(f"{name}.py", "import numpy as np\n" + dedent(source))

    def run(self, backend, specs, **options):
        """A quick run in float32 of some specs, given by their operators' names."""
        paths = [self.spec(op, body) for op, body in specs.items()]
        defaults = {"ops": list(specs), "dtypes": ["float32"], "budget": "quick", "workers": 1}
        return Verdicts(opconform.run(backend=backend, specs=paths, **defaults | options))

    def run_variants(self, spec, source, profile=None, **options):
        """Holds every public function of `source` to the same spec, as an operator of its own name."""
        specs = dict.fromkeys(operators_in(source), spec)
        return self.run(self.kernels(source, profile=profile), specs, **options)

    def command(self, *arguments):
        """The `opconform` command, in this process."""
        out, err, handler = StringIO(), StringIO(), signal.getsignal(signal.SIGTERM)
        try:
            with chdir(self.folder), redirect_stdout(out), redirect_stderr(err):
                status = main(list(map(str, arguments)))
        finally:
            signal.signal(signal.SIGTERM, handler)
        return Finished(status, out.getvalue(), err.getvalue())

    def python(self, *arguments):
        """A new interpreter."""
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300)
        return Finished(done.returncode, done.stdout, done.stderr)

    def report(self, out="reports"):
        """A run's report.json, which must be strict JSON."""
        return json.loads((self.folder / out / "report.json").read_text(), parse_constant=_refuse)


def _refuse(constant):
    raise ValueError(f"{constant} is not JSON")


def operators_in(source):
    names = [node.name for node in ast.parse(dedent(source)).body if isinstance(node, ast.FunctionDef)]
    hooks = ("vjp", "to_device", "to_host", "configure")
    return [
        n for n in names if not n.startswith("_") and not n.endswith(("_grad", "_infer")) and n not in hooks
    ]


def untimed(report):
    """The results in a report.json, without what differs from run to run."""
    return [result | {"seconds": None} for result in report["results"]]


def assert_passed(result):
    assert result.status == "passed", result
    assert result.cases > 0
    assert result.failure is None


def assert_failed(result, *phrases, status="failed"):
    assert result.status == status, result
    assert "\n" not in result.failure.message
    for phrase in phrases:
        assert phrase in result.failure.message


def assert_refused(finished, *phrases):
    """Exit status 2, with one line that holds each phrase."""
    assert finished.status == 2, finished
    assert len(finished.err.splitlines()) == 1, finished.err
    for phrase in phrases:
        assert phrase in finished.err
