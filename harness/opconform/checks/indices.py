"""A backend whose profile has an `index_dtype` may give its indices in that dtype, as it takes them."""

from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from opconform.backend.call import each
from opconform.cases.case import Case, Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import example_cases
from opconform.dtypes import DTYPES
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import find_truth
from opconform.spec.operator import Example, Operator

_INDEX = np.dtype(np.int64)


class _Same:
    """An operator as the key of a cache."""

    def __init__(self, operator: Operator):
        self.operator = operator

    def __hash__(self) -> int:
        return id(self.operator)

    def __eq__(self, other: Any) -> bool:
        return self.operator is other.operator


@cache
def _are_indices(key: _Same) -> list[bool]:
    """Those outputs are indices that are int64 even for floats. So a sum of int32 is none."""
    operator = key.operator
    dtype = DTYPES[max(operator.dtypes, key=lambda name: ("float" in name, name != _INDEX.name))]
    for case in example_cases(Subject(operator, dtype, Limits()), [Example()]):
        if not operator.reference:
            return [case.declared_dtype(place) == _INDEX for place in range(len(operator.outputs))]
        with suppress(Unjudgeable):
            return [y.dtype == _INDEX != dtype for y in find_truth(case, dtype, Accuracy()).outputs]
    return []


def is_index(case: Case, place: int) -> bool:
    """Whether the output at this place is an index or a count. One whose dtype the call asks for is not."""
    asks = any(isinstance(value, np.dtype) and value == _INDEX for value in case.attributes.values())
    places = _are_indices(_Same(case.operator))
    return bool(places) and not asks and places[min(place, len(places) - 1)]


def widened(case: Case, index_dtype: str | None, outputs: Any) -> Any:
    """The outputs, with those that are indices in `index_dtype` as int64."""
    if index_dtype is None:
        return outputs
    places = iter(range(2**31))
    return each(
        lambda y: y.astype(_INDEX) if is_index(case, next(places)) and y.dtype == index_dtype else y, outputs
    )


def narrowed(case: Case, index_dtype: str | None, slots: Any) -> Any:
    """The outputs' shapes and dtypes, one pair or a list of them, with indices in `index_dtype`."""
    if index_dtype is None:
        return slots
    listed = slots if isinstance(slots, list) else [slots]
    narrow = [
        (shape, DTYPES[index_dtype] if dtype == _INDEX and is_index(case, place) else dtype)
        for place, (shape, dtype) in enumerate(listed)
    ]
    return narrow if isinstance(slots, list) else narrow[0]
