"""A fast part of the detection benchmark."""

import pytest

from detection.faults import FAULTS
from detection.score import failures, false_alarms
from detection.styles import STYLES

KINDS = list(dict.fromkeys(fault.kind for fault in FAULTS))
ONE_OF_EACH_KIND = [next(fault for fault in FAULTS if fault.kind == kind) for kind in KINDS]
# Where each style strays furthest, if that is not float32. `make benchmark` runs more dtypes.
DTYPES = {
    "plain": "float64,int8,bool",
    "half_intermediates": "float16,bfloat16",
    "blocked": "float16",
    "other_choices": "bfloat16",
}


@pytest.mark.parametrize("fault", ONE_OF_EACH_KIND, ids=lambda fault: fault.name)
def test_a_default_run_catches_the_fault(fault):
    assert failures(fault)


@pytest.mark.parametrize("style", STYLES)
def test_right_kernels_raise_no_alarm(style):
    alarms, judged = false_alarms(style, budget="quick", dtypes=DTYPES.get(style, "float32"), workers=1)
    assert [f"{r.op} {r.dtype} {r.check}: {r.failure.message}" for r in alarms] == []
    assert judged
