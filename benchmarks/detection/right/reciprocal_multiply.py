"""Multiplies by the reciprocal of a count or a norm in place of dividing by it."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import FLOATS, backend


def quotient(a, b):
    return a * (1 / np.asarray(b, a.dtype))


globals().update(backend(dtypes=FLOATS, quotient=quotient))
