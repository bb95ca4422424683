"""Failures are made small, and the message says what mattered."""

import re
from math import prod

import pytest

from support import DOUBLING, assert_failed

KERNELS = """
from itertools import count

def always_wrong(x):
    return x + x + 1

def wrong_when_large_in_value(x):
    return np.where(x > 500, x, x + x)

def wrong_when_strided(x):
    return x + x if x.flags.c_contiguous else x + x + 1

def wrong_when_long(x):
    return x + x if x.size <= 1024 else x + x + 1

def drops_its_tail(x):
    y = np.array(x + x, order="C")
    if y.size > 16:
        y.reshape(-1)[-3:] = np.nan
    return y

_last_size = [0]

def wrong_after_a_long_call(x):
    before, _last_size[0] = _last_size[0], x.size
    return x + x + 1 if before > 100 >= x.size else x + x

_calls = count(1)

def wrong_now_and_then(x):
    return x + x if next(_calls) % 5 else x + x + 1
"""


@pytest.fixture(scope="module")
def verdicts(module_lab):
    return module_lab.run_variants(DOUBLING, KERNELS, checks=["reference"], out=module_lab.folder / "reports")


@pytest.mark.parametrize(
    ("op", "elements"),
    [
        ("always_wrong", 1),
        ("wrong_when_large_in_value", 1),
        ("wrong_when_strided", 4),
        ("wrong_when_long", 1025),
    ],
)
def test_the_failing_case_is_as_small_as_can_be(verdicts, op, elements):
    (shape,) = verdicts.of(op).failure.input_shapes
    assert prod(shape) <= elements


def test_values_are_simplified_to_zero(verdicts):
    assert verdicts.of("always_wrong").failure.message.endswith("= 0.0")


def test_values_that_must_stay_large_lose_their_digits(lab):
    spec = DOUBLING.replace("[-1000, 1000]", "[-1e30, 1e30]")
    kernel = "def rough(x): return np.where((1e9 < x) & (x < 1e29), x, x + x)"
    verdicts = lab.run_variants(spec, kernel, checks=["reference"], budget="standard")
    message = verdicts.of("rough").failure.message
    assert re.search(r"for x\S* = \d(\.\d)?e\+\d+", message), message


@pytest.mark.parametrize(
    ("op", "remark"),
    [
        ("wrong_when_strided", "passes when contiguous"),
        ("wrong_when_long", "passes up to 1,024 elements"),
        ("drops_its_tail", "only the last 3 elements are wrong"),
        ("wrong_after_a_long_call", "before it"),
        ("wrong_now_and_then", "only sometimes"),
    ],
)
def test_the_message_says_what_mattered(verdicts, op, remark):
    assert_failed(verdicts.of(op), remark)


def test_a_failure_that_needs_an_earlier_call_is_saved_with_it(verdicts, module_lab):
    saved = f"reports/{verdicts.of('wrong_after_a_long_call').failure.case_file}"
    assert module_lab.command("replay", saved, "--backend", "kernels.py", "--specs", "specs").status == 1
