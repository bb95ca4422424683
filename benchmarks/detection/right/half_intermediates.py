"""Intermediates rounded to the 16-bit type's precision; accumulators and range stay float32."""

import functools
import sys
from pathlib import Path

import ml_dtypes

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import backend, tensors_in
from detection.kernels.primitives import HALF_TYPES
from detection.kernels.rounding import to_bits

HALF_NAMES = tuple(dtype.name for dtype in HALF_TYPES)
BACKENDS = {
    dtype: backend(dtypes=HALF_NAMES, stage=functools.partial(to_bits, bits=ml_dtypes.finfo(dtype).nmant + 1))
    for dtype in HALF_TYPES
}
ANY_BACKEND = BACKENDS[HALF_TYPES[0]]


def _by_dtype(name):
    @functools.wraps(ANY_BACKEND[name])
    def kernel(*tensors, **attributes):
        dtype = tensors_in(tensors)[0].dtype
        if dtype not in BACKENDS:
            raise NotImplementedError(f"{dtype} is not a 16-bit type")
        return BACKENDS[dtype][name](*tensors, **attributes)

    return kernel


globals().update(ANY_BACKEND | {name: _by_dtype(name) for name in ANY_BACKEND["__all__"]})
