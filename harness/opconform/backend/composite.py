"""Runs a spec's reference on a backend's own arrays, for an operator that the backend lacks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.backend.call import Call, each
from opconform.dtypes import compute_type, is_float
from opconform.errors import describe


def run_composite(call: Call, tensors: Sequence[Any], output_dtypes: Sequence[np.dtype]) -> Any:
    """The arrays take NumPy's functions through NumPy's dispatch protocols."""

    def widened(tensor: Any) -> Any:
        is_computed_in = is_float(tensor.dtype) and tensor.dtype.itemsize > 1  # float8 is only for storage
        return tensor.astype(compute_type(tensor.dtype) if is_computed_in else tensor.dtype)

    def narrowed(output: Any) -> Any:
        return (output if hasattr(output, "astype") else np.asarray(output)).astype(next(remaining))

    assert call.operator.reference
    remaining = iter(output_dtypes)
    scope = call.scope() | dict(zip(call.inputs, each(widened, list(tensors)), strict=True))
    try:
        return each(narrowed, call.operator.reference(scope))
    except Exception as error:
        raise NotImplementedError(f"its arrays cannot run the reference: {describe(error)}") from None
