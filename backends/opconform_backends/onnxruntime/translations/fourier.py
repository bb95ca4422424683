"""Fourier transforms. ONNX has a complex number's parts along a last axis, as they lie in memory."""

from functools import partial

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node, scalar

offer = Family()


def _parts(x: Array) -> Array:
    return x[..., None].view(x.real.dtype)


def _numbers(parts: Array) -> Array:
    return (parts.view(np.result_type(parts, 1j)) if parts.shape[-1] == 2 else parts)[..., 0]


def _transform(inverse: bool, onesided: bool, x: Array, n: int | None, axis: int) -> Node:
    inputs = _parts(x), scalar(n), scalar(normalize_axis_index(axis, x.ndim))
    return Node("DFT", *inputs, inverse=inverse, onesided=onesided).viewed(_numbers)


offer.update(
    fft=partial(_transform, False, False),
    ifft=partial(_transform, True, False),
    rfft=partial(_transform, False, True),
    irfft=partial(_transform, True, True),
)
