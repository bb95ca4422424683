"""The tensors of a failed comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.oracle.expected import Expected


@dataclass(frozen=True, eq=False)
class Evidence:
    name: str
    actual: Array
    expected: Expected
    is_elementwise: bool
    wrong: Array  # a mask of the elements that fail
    format_element: Callable[[tuple[Any, ...]], str]  # the failure message for the element at an index

    def shares(self, wrong: Array) -> Array:
        """Each element's error as a share of its allowance: above 1 just where it is wrong."""
        value = np.asarray(self.expected.value)
        with np.errstate(all="ignore"):
            gap = np.abs(self.actual.astype(np.result_type(value, np.float64)) - value)
            shares = np.asarray(gap / np.abs(self.expected.allowance), float)
        return np.where(wrong, np.where(shares > 1, shares, np.inf), np.where(shares <= 1, shares, 0))
