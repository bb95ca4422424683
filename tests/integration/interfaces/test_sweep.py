"""`opconform sweep`."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from opconform.dtypes import DTYPES
from opconform.runner.sweep.ordinals import between, every_ordinal, values_at
from opconform.runner.sweep.swept import MOST_SPANS, Span, merged
from support import assert_refused

pytestmark = pytest.mark.worker_process

KERNELS = """
    import os, time

    def exp(x):
        y = np.exp(x.astype(float))
        return np.where((x >= 2) & (x < 3), y * 1.01, y).astype(x.dtype)

    def sqrt(x):
        y = np.sqrt(x)
        return np.where(x == 9, y + 3 * 2.0**-22, y)

    def leaky_relu(x, alpha):
        return np.where(x >= 0, x, x * 0.25)

    def negative(x, out):
        np.negative(x, out=out)

    def sin(x):
        return os.abort() if (x == 3).any() else np.sin(x)

    def cos(x):
        return np.cos(x.astype(float))

    def tan(x):
        open("pid", "w").write(f"{os.getpid()}\\n")
        time.sleep(600)

    def floor(x):
        return np.where(abs(x) > 100, 0, np.floor(x))

    def twice(x):
        return np.where(abs(x) <= 1000, x + x, 0)
"""
PROFILE = """
    tolerance: {sqrt: {ulp: 4}}
    known: [{op: floor, when: np.any(x > 100), reason: It gives up.}]
"""


@pytest.fixture
def sweep(lab):
    lab.kernels(KERNELS, profile=PROFILE)
    return lambda op, dtype, *rest: lab.command(
        "sweep", "--backend", "kernels.py", "--op", op, "--dtype", dtype, *rest
    )


def test_it_names_the_range_that_fails(sweep):
    done = sweep("exp", "float16")
    assert done.status == 1
    assert "65,536 of 65,536 inputs" in done.out
    assert "2.0 (0x4000) to 2.998 (0x41ff): 512 of 512" in done.out
    assert "for x = 2.0" in done.out


def test_it_finds_one_float32_among_millions_and_heeds_the_profile(sweep):
    done = sweep("sqrt", "float32", "--low", "2", "--high", "32", "-n", "2")
    assert done.status == 0
    assert f"{4 * 2**23 + 1:,} inputs" in done.out
    assert "Worst error: 3.00 ULP, at x = 9.0 (0x41100000)" in done.out


def test_attributes(sweep):
    assert sweep("leaky_relu", "float16", "--set", "alpha=0.25").status == 0
    assert sweep("leaky_relu", "float16").status == 1


def test_integers_and_a_kernel_that_needs_a_buffer(sweep):
    done = sweep("negative", "int32", "--low=-1e5", "--high", "1e5")
    assert (done.status, done.out.splitlines()[1:]) == (0, ["Passed"])
    assert "200,001 of 200,001" in done.out


def test_it_keeps_to_the_range_of_the_spec(sweep, lab):
    done = sweep("twice", "float16", "--specs", lab.spec("twice"))
    assert done.status == 0
    assert f"{2 * (int(np.float16(1000).view(np.uint16)) + 1):,} inputs" in done.out


def test_a_known_failure_hides_no_other(sweep):
    done = sweep("floor", "float16", "--low=-200", "--high", "200")
    assert done.status == 1
    assert "Known (It gives up): 1,024 inputs\n  100.06" in done.out
    assert "Failed: 1,024 inputs\n  -200.0" in done.out
    assert sweep("floor", "float16", "--low", "0", "--high", "200").status == 0


@pytest.mark.parametrize(
    ("op", "options", "phrases"),
    [
        ("sin", ["--low", "2.5", "--high", "3.5"], ["SIGABRT", "from 3.0 (0x40400000) to 3.06"]),
        ("cos", ["--low", "1", "--high", "1"], ["dtype float64"]),
        ("tan", ["--low", "1", "--high", "1", "--call-timeout", "3"], ["hung"]),
    ],
)
def test_a_call_that_goes_wrong_ends_it(sweep, op, options, phrases):
    done = sweep(op, "float32", *options)
    assert done.status == 1
    assert all(phrase in done.out for phrase in phrases), done.out


def test_an_interrupt_leaves_no_worker(sweep, lab):
    command = [sys.executable, "-m", "opconform", "sweep", "--backend=kernels.py", "--op=tan", "--dtype=f16"]
    with subprocess.Popen(command, cwd=lab.folder, stdout=subprocess.PIPE, text=True) as process:
        pid = lab.folder / "pid"
        while process.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.1)
        os.kill(process.pid, signal.SIGTERM)
        assert "interrupted" in process.communicate(timeout=60)[0]
    assert process.returncode == 1
    assert not Path("/proc", pid.read_text().strip()).exists()


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["exp", "float64"], "32 bits"),
        (["exp", "float"], "one --dtype"),
        (["exp", "int8"], "not int8"),
        (["add", "float16"], "one input"),
        (["softmax", "float16"], "elementwise"),
        (["tanh", "float16"], "has no tanh"),
        (["elu", "float16", "--set", "alfa=2"], "'alpha'"),
        (["elu", "float16", "--set", "alpha"], "NAME=VALUE"),
        (["hard_tanh", "float16", "--set", "min_val=3"], "requires"),
        (["exp", "float16", "--low", "2", "--high", "1"], "no float16"),
    ],
)
def test_what_cannot_be_swept(sweep, arguments, phrase):
    assert_refused(sweep(*arguments), phrase)


@pytest.mark.parametrize("name", [name for name, dtype in DTYPES.items() if dtype.itemsize <= 2])
@np.errstate(invalid="ignore")
def test_ordinals_hold_every_value_once_and_in_order(name):
    dtype = DTYPES[name]
    every = every_ordinal(dtype)
    assert len(np.unique(values_at(every, dtype).view(f"u{dtype.itemsize}"))) == len(every)
    numbers = values_at(between(every, -np.inf, np.inf, dtype), dtype).astype(float)
    assert (np.diff(numbers) >= 0).all()
    assert len(numbers) == np.count_nonzero(~np.isnan(values_at(every, dtype).astype(float)))


def test_spans_are_merged_across_the_narrowest_gaps():
    spans = merged(Span(n * n, n * n, 1, str(n)) for n in range(40))
    assert len(spans) == MOST_SPANS
    assert spans[0] == Span(0, (40 - MOST_SPANS) ** 2, 41 - MOST_SPANS, "0")
