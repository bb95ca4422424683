"""A spec under lint: the cases that its checks share, and the truth of a case."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any

import numpy as np

from opconform.backend.call import Call, Tensor, each, members
from opconform.cases.case import Case
from opconform.cases.samples import ordinary_cases
from opconform.checks.messages import show_inputs
from opconform.dtypes import DTYPES, Array, is_complex, is_float
from opconform.oracle.expected import Expected
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth, find_truth
from opconform.spec.operator import Operator

STRICT = Accuracy(is_strict=True, max_elements=2**16)


class Specimen:
    def __init__(self, operator: Operator):
        self.operator = operator
        self.dtypes = [DTYPES[name] for name in operator.dtypes]
        self._cases: dict[np.dtype, tuple[Iterator[Case], list[Case]]] = {}

    @property
    def kinds(self) -> list[np.dtype]:
        """One dtype of each kind that it has, a real float first."""
        groups = (
            ["float32", "float64", "bfloat16", "float16"],
            ["complex64", "complex128"],
            ["int32"],
            ["uint8"],
        )
        chosen = [next((name for name in group if name in self.operator.dtypes), None) for group in groups]
        return [DTYPES[name] for name in chosen if name] or self.dtypes[-1:]

    def cases(self, dtype: np.dtype, most: int) -> Iterator[Case]:
        """Small ones, of ordinary values."""
        source, made = self._cases.setdefault(dtype, (ordinary_cases(self.operator, dtype), []))
        for index in islice(count(), most):
            made += islice(source, index + 1 - len(made)) if index >= len(made) else ()
            if index >= len(made):
                return
            yield made[index]

    def truths(self, dtype: np.dtype, most: int) -> Iterator[tuple[Case, Truth]]:
        for case in self.cases(dtype, most) if self.operator.reference else ():
            if truth := truth_of(case, dtype):
                yield case, truth


def truth_of(call: Call, dtype: np.dtype) -> Truth | None:
    try:
        with suppress(Unjudgeable):
            return find_truth(call, dtype, STRICT)
    except BrokenReference as error:
        raise BrokenReference(f"{error}, in {dtype} {show_inputs(call)}") from None
    return None


def rounded(y: Expected) -> Array:
    """What a correctly rounded kernel returns."""
    return y.value.astype(y.dtype)


class _Single(np.ndarray):
    """Stays float32, though a NumPy constant or a cast would make it float64."""

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return (array.astype(np.float32) if array.dtype == np.float64 else array).view(_Single)


def as_a_kernel(case: Case, truth: Truth) -> list[Array]:
    """The outputs of the reference, run by NumPy in the compute type. None at all if it cannot be."""

    def held(tensor: Tensor) -> Array:
        x = tensor.values
        return x.astype(np.float32).view(_Single) if is_float(x.dtype) and x.itemsize < 8 else x.copy()

    with suppress(Exception):
        assert case.operator.reference
        returned = [np.asarray(got) for _, got in members("", case.operator.reference(case.scope(held)))]
        pairs = zip(returned, truth.outputs, strict=True)
        return [got.astype(y.dtype).reshape(y.value.shape) for got, y in pairs]
    return []


def with_values(case: Case, values: dict[str, Array]) -> Case:
    """With other values in some of its tensors, by their names in messages."""
    new = {id(case.tensors[label]): Tensor(np.asarray(array)) for label, array in values.items()}
    return replace(
        case, inputs={name: each(lambda t: new.get(id(t), t), own) for name, own in case.inputs.items()}
    )


def widest(dtype: np.dtype) -> np.dtype:
    return DTYPES["complex128"] if is_complex(dtype) else DTYPES["float64"] if is_float(dtype) else dtype
