"""Tensors lie between guard zones, so that stray reads and writes show."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

from opconform.backend.memory import Guarded, is_unwritten
from opconform.dtypes import DTYPES

VALUES = np.arange(6).reshape(2, 3)
# Strides and offset, in elements.
LAYOUTS = {
    "contiguous": (None, 0),
    "offset": (None, 3),
    "permuted": ((1, 2), 0),
    "stepped": ((6, 2), 0),
    "reversed": ((-3, -1), 0),
    "padded": ((5, 1), 1),
}


@pytest.fixture(params=["int8", "float16", "float64", "complex128"])
def dtype(request):
    return np.dtype(request.param)


@pytest.fixture(params=LAYOUTS)
def guarded(request, dtype):
    return Guarded.holding(VALUES.astype(dtype), *LAYOUTS[request.param])


def write_at(array, distance):
    """Writes a zero some elements from the lowest address of the array."""
    lowest = array[tuple(slice(None, None, -1 if stride < 0 else 1) for stride in array.strides)]
    as_strided(lowest, (2,), (distance * array.itemsize,))[1] = 0


def span(array):
    low, high = np.lib.array_utils.byte_bounds(array)
    return (high - low) // array.itemsize


def test_writing_the_elements_is_no_overrun(guarded):
    assert (guarded.array == VALUES).all()
    guarded.array[...] = 9
    assert not guarded.overrun()


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_write_just_outside_is_seen(guarded, side):
    write_at(guarded.array, -1 if side == "before" else span(guarded.array))
    assert guarded.overrun() == {"before": "before the start of", "after": "past the end of"}[side]


def test_a_write_between_the_elements_of_a_view_is_seen(dtype):
    guarded = Guarded.holding(VALUES.astype(dtype), *LAYOUTS["stepped"])
    write_at(guarded.array, 1)
    assert guarded.overrun() == "between the elements of"


def test_a_write_to_an_empty_tensor_is_seen(dtype):
    guarded = Guarded.holding(np.empty(0, dtype))
    as_strided(guarded.array, (1,))[0] = 0
    assert guarded.overrun()


def test_a_loop_that_copies_one_element_too_many_is_seen(dtype):
    source, target = Guarded.holding(np.ones(4, dtype)), Guarded.poisoned((4,), dtype)
    as_strided(target.array, (5,))[:] = as_strided(source.array, (5,))
    assert target.overrun()


@pytest.mark.parametrize("name", [name for name, dtype in DTYPES.items() if dtype.kind not in "biu"])
def test_a_float_output_starts_as_nan(name):
    array = Guarded.poisoned((2, 3), DTYPES[name]).array
    assert np.isnan(array).all()
    assert is_unwritten(array[0, 0, ...])
