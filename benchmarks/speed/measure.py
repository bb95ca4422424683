"""Clocks, and the figures that they give."""

import os
import subprocess
import sys
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

KERNELS = str(Path(__file__).with_name("kernels.py"))


class Scale(Enum):
    TINY, USUAL, FULL = range(3)  # the first only shows that a row runs

    def pick(self, tiny, usual, full=None):
        return (tiny, usual, usual if full is None else full)[self.value]


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    value: float
    unit: str = "×"
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        target = ""
        if self.at_least:
            target = f"≥ {self.at_least:g}{self.unit}" + ", missed" * (self.value < self.at_least)
        if self.at_most:
            target = f"≤ {self.at_most:g}{self.unit}" + ", missed" * (self.value > self.at_most)
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{self.work} | {self.measured} | {value}{self.unit} | {target}"


def seconds(function, *arguments, tries=1, **keywords):
    """The best of some tries."""

    def once():
        started = perf_counter()
        function(*arguments, **keywords)
        return perf_counter() - started

    return min(once() for _ in range(tries))


class Cost(NamedTuple):
    seconds: float
    gibibytes: float  # the peak of its largest process


def python(*arguments, tries=1):
    """A new interpreter in an empty folder. A failure is raised, since its time would mean nothing."""
    return min(_python([sys.executable, *map(str, arguments)]) for _ in range(tries))


# A process starts with its parent's peak of memory, so a small one stands between.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
sys.exit(status)
"""


def _python(command):
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "PYTHONDONTWRITEBYTECODE": "",  # an installed package has its bytecode
    }
    with TemporaryDirectory() as folder:
        timed = [sys.executable, "-S", "-c", _STOPWATCH, *command]
        done = subprocess.run(timed, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 5):  # some rows time composite operators, which exit 5
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


def command(*arguments, tries=1):
    return python("-m", "opconform", *arguments, tries=tries)
