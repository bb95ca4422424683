"""The classes of input that are not ordinary. Severities and the conditions of `known` entries share them."""

from enum import IntFlag
from functools import reduce
from typing import Any

import numpy as np

from opconform.backend.call import flat
from opconform.dtypes import Array, compute_type, float_limits, is_complex, is_inexact

_MIN_ORDINARY, _MAX_ORDINARY = 1e-6, 1e4
_MAX_ORDINARY_INTEGER = 2**24  # float32 holds every integer up to this


class InputClass(IntFlag):
    """No flag is set for an ordinary input."""

    NAN = 1
    INF = 2
    HUGE = 4
    TINY = 8
    EMPTY = 16
    ATTRIBUTE = 32  # an attribute is degenerate
    RESULT = 64  # the inputs are ordinary, but the expected value is not

    @property
    def names(self) -> list[str]:
        return [str(member.name).lower() for member in self]


def _get_magnitudes(values: Array) -> Array:
    """Return absolute values in float64, with a leading axis for the parts of a complex number."""
    parts = (values.real, values.imag) if is_complex(values.dtype) else (values,)
    return np.abs(np.array(parts, np.float64))


def _get_ordinary_range(dtype: np.dtype) -> tuple[float, float]:
    if not is_inexact(dtype):
        return 0, _MAX_ORDINARY_INTEGER
    limits = float_limits(dtype)
    return max(_MIN_ORDINARY, limits.smallest_normal), min(_MAX_ORDINARY, limits.largest / 2)


@np.errstate(all="ignore")
def classify_elements(values: Array) -> Array:
    """Return the `InputClass` bits of each element."""
    magnitudes, (low, high) = _get_magnitudes(values), _get_ordinary_range(values.dtype)
    masks = np.isnan(magnitudes), np.isinf(magnitudes), magnitudes > high, magnitudes < low
    bits = np.select([magnitudes == 0, *masks], np.uint8([0, 1, 2, 4, 8]), np.uint8(0))
    return np.asarray(np.bitwise_or.reduce(bits, 0))


@np.errstate(all="ignore")
def classify_tensor(values: Array) -> InputClass:
    """Return the classes of a whole tensor.

    A large ordinary tensor holds a few small values by chance, so it is tiny only if its largest value is, or
    if the square of some value underflows.
    """
    if not values.size:
        return InputClass.EMPTY
    magnitudes, (low, high) = _get_magnitudes(values), _get_ordinary_range(values.dtype)
    peak = magnitudes.max(initial=0, where=np.isfinite(magnitudes))
    underflow_limit = float_limits(compute_type(values.dtype)).smallest_normal ** 0.5 if low else 0
    is_tiny = 0 < peak < low or np.any((magnitudes < underflow_limit) & (magnitudes > 0))
    tests = np.isnan(magnitudes).any(), np.isinf(magnitudes).any(), peak > high, is_tiny
    return InputClass(sum(int(bit) for bit, is_set in zip(InputClass, tests, strict=False) if is_set))


def _make_element_test(input_class: InputClass) -> Any:
    def test_elements(*tensors: Any) -> Array:
        masks = (classify_elements(np.asarray(values)) & int(input_class) != 0 for values in flat(tensors))
        return np.asarray(reduce(np.logical_or, masks, np.array(False)))

    return test_elements


def _make_tensor_test(input_class: InputClass) -> Any:
    return lambda *tensors: any(input_class in classify_tensor(np.asarray(each)) for each in flat(tensors))


VALUE_CLASSES = InputClass.NAN | InputClass.INF | InputClass.HUGE | InputClass.TINY
# Each takes any number of inputs, and ignores an absent one.
CONDITION_FUNCTIONS = {
    **{f"is_{each.names[0]}": _make_element_test(each) for each in VALUE_CLASSES},
    **{f"has_{each.names[0]}": _make_tensor_test(each) for each in VALUE_CLASSES},
    "is_ordinary": lambda *tensors: ~_make_element_test(VALUE_CLASSES)(*tensors),
    "all_ordinary": lambda *tensors: not any(classify_tensor(np.asarray(each)) for each in flat(tensors)),
    "is_empty": lambda *tensors: any(not each.size for each in flat(tensors)),
    "is_contiguous": lambda *tensors: all(each.flags.c_contiguous for each in flat(tensors)),
}
