"""Reads what `op_infer` returns."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from opconform.backend.conduct import Fault


def is_slot(answer: Any) -> bool:
    if hasattr(answer, "shape") and hasattr(answer, "dtype"):
        return True
    is_pair = isinstance(answer, tuple | list) and len(answer) == 2 and isinstance(answer[0], tuple | list)
    return (
        is_pair
        and all(isinstance(size, Integral) for size in answer[0])
        and answer[1] is not None
        and not isinstance(answer[1], tuple | list)
    )


def slots_in(name: str, answer: Any) -> Iterator[tuple[str, Any]]:
    """Each (shape, dtype) pair in an answer; anything with a `shape` and a `dtype` will do as one."""
    if is_slot(answer):
        shape, dtype = (answer.shape, answer.dtype) if hasattr(answer, "shape") else answer
        try:
            yield name, (tuple(map(int, shape)), np.dtype(dtype))
        except TypeError:
            raise Fault(f"it inferred {answer!r}, which is not a shape and a dtype") from None
    elif isinstance(answer, tuple | list):
        for index, part in enumerate(answer):
            yield from slots_in(f"{name}[{index}]", part)
    elif answer is not None:
        raise Fault(f"it inferred {answer!r}, where a (shape, dtype) pair belongs")
