"""Searches and set functions, which only compare elements."""

from functools import partial
from typing import Any

import numpy as np

from opconform.backend.call import each
from opconform.dtypes import Array
from opconform.oracle.operands import radius, result_of
from opconform.oracle.trace import Unjudgeable, Untrackable
from opconform.oracle.tracked import COMPLEX_RULES, RULES, Tracked


def _query(function: Any, *arguments: Any, **options: Any) -> Any:
    """A function that only compares elements is exact, if they are."""
    operands = [item for item in (*arguments, *options.values()) if isinstance(item, Tracked)]
    if any((reach := radius(x)) is not None and reach.any() for x in operands):
        raise Unjudgeable(f"the result of {function.__name__} is too close to call")

    def unwrap(item: Any) -> Any:
        return item.value if isinstance(item, Tracked) else item

    def wrap(value: Array) -> Tracked:
        if value.dtype.kind in "fc" and any(x.node for x in operands):
            raise Untrackable(f"{function.__name__} has no gradient")
        return result_of(operands, value, is_signed=False)

    found = function(*map(unwrap, arguments), **{key: unwrap(option) for key, option in options.items()})
    return type(found)(*map(wrap, found)) if hasattr(found, "_fields") else each(wrap, found)


for _ufunc in (np.fmax, np.fmin):
    RULES[f"{_ufunc.__name__}.accumulate"] = partial(_query, _ufunc.accumulate)
for _name in (
    *("nonzero", "flatnonzero", "argwhere", "searchsorted", "isin"),
    *("unique", "unique_values", "unique_counts", "unique_inverse", "unique_all"),
):
    RULES[_name] = COMPLEX_RULES[_name] = partial(_query, getattr(np, _name))
COMPLEX_RULES["sort"] = partial(_query, np.sort)  # by real part, then imaginary
