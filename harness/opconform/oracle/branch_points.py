"""Finds where a reference branches, so that cases can sit on those points."""

from dataclasses import replace

import numpy as np

from opconform.backend.call import Call, Tensor
from opconform.dtypes import DTYPES
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, run_reference, tracing, tracked_scope


def branch_points(ones: Call, name: str, dtype: np.dtype) -> list[float]:
    """The values of an input at which the reference's comparisons turn, if they are linear in it."""
    tensor = ones.inputs[name]
    if not ones.operator.reference or not isinstance(tensor, Tensor):
        return []
    twos = replace(ones, inputs=ones.inputs | {name: Tensor(tensor.values + tensor.values)})

    def gaps_in(call: Call) -> list[float]:
        gaps: list[float] = []
        with tracing(dtype, DTYPES["float32"], Accuracy(max_elements=1), gaps=gaps):
            run_reference(call, tracked_scope(call))
        return gaps

    try:
        at_one = gaps_in(ones)
        at_two = gaps_in(twos) if at_one else []
    except Unjudgeable, BrokenReference:  # ones need not be a valid input
        return []
    roots = [1 - a / (b - a) for a, b in zip(at_one, at_two, strict=False) if a != b]
    return sorted({root for root in roots if np.isfinite(root)})
