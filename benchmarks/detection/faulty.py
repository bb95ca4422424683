"""A backend with one faulty kernel: `--backend benchmarks/detection/faulty.py:fault=NAME`."""

import sys
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parents[1]))

from detection.faults import FAULTS


def configure(fault):
    chosen = next((each for each in FAULTS if each.name == fault), None)
    if chosen is None:
        raise ValueError(f"no fault is named {fault!r}")
    kernels = chosen.build()
    return SimpleNamespace(**kernels, __all__=list(kernels), DTYPES=(chosen.dtype,))
