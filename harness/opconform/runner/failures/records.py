"""Small summaries of failing cases, from which a baseline is derived after the tensors are gone."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from opconform.backend.call import Tensor, members
from opconform.backend.input_classes import InputClass, classify_elements
from opconform.backend.profile import Shortcut
from opconform.cases.case import Case
from opconform.checks.known_failures import CaseFailure
from opconform.dtypes import Array, is_complex, is_float
from opconform.results import Severity

_SAMPLE_SIZE = 256
FlagSet = frozenset[Shortcut]


@dataclass(frozen=True)
class ValueRange:
    """The values of one input of an elementwise operator."""

    extremes: Array  # among the wrong elements: the minimum, the maximum and the smallest magnitude
    sample: Array  # of all ordinary elements


@dataclass(frozen=True)
class FailureRecord:
    case_number: int | None  # None for a shrunk case
    share: float  # of the output
    peaks: dict[str, float]  # the largest finite magnitude of each real floating-point input
    shapes: dict[str, tuple[int, ...]]  # of the inputs that are single tensors
    is_contiguous: bool
    attributes: dict[str, Any]
    output: str | None
    has_elements: bool  # false for a violation of a whole call
    element_count: int
    errors: dict[InputClass, float]  # the largest relative error for each combination of input classes
    finite_error: float  # the largest of those that are finite
    has_nonfinite_values: bool  # some wrong value is NaN or infinite
    error_ratio: float
    flag_sets: list[FlagSet]  # each of them explains all its wrong elements; the smallest come first
    value_ranges: dict[str, ValueRange]

    @property
    def error(self) -> float:
        return max(self.errors.values())

    def has_class(self, input_class: InputClass) -> bool:
        return any(input_class in classes for classes in self.errors)


def record_failure(failure: CaseFailure, case_number: int | None = None) -> FailureRecord:
    case, errors = failure.analysis.case, failure.errors
    is_detailed = failure.known is None
    tensors = {name: each.values for name, each in case.inputs.items() if isinstance(each, Tensor)}
    return FailureRecord(
        case_number=case_number,
        share=failure.share,
        peaks={
            name: _get_peak(values)
            for name, values in tensors.items()
            if is_float(values.dtype) and is_detailed
        },
        has_elements=failure.violation.evidence is not None,
        shapes={name: values.shape for name, values in tensors.items()},
        is_contiguous=all(
            not tensor.strides or all(v.flags.c_contiguous for _, v in members("", case.strided_scope[name]))
            for name, argument in case.inputs.items()
            for _, tensor in members(name, argument)
        ),
        attributes=case.operator.defaults | case.attributes,
        output=failure.violation.output,
        element_count=errors.indices.size,
        errors={
            InputClass(int(bits)): float(errors.relative[errors.input_classes == bits].max())
            for bits in np.unique(errors.input_classes)
        },
        finite_error=float(errors.relative.max(initial=0, where=np.isfinite(errors.relative))),
        has_nonfinite_values=not np.isfinite(errors.actual).all(),
        error_ratio=float(errors.ratio.max()),
        flag_sets=_find_flag_sets(failure) if is_detailed else [],
        value_ranges=_get_value_ranges(failure, case) if is_detailed else {},
    )


def _get_peak(values: Array) -> float:
    magnitudes = np.abs(values.astype(float))
    return float(magnitudes.max(initial=0, where=np.isfinite(magnitudes)))


def _find_flag_sets(failure: CaseFailure) -> list[FlagSet]:
    """Flags only widen tolerances, so if all of them together explain nothing, no subset is tried."""
    flags = failure.analysis.applicable_flags
    if not failure.is_explained_by(flags):
        return []
    singles = (frozenset(each) for each in combinations(sorted(flags), 1))
    return list(dict.fromkeys([*filter(failure.is_explained_by, singles), flags]))


def _get_value_ranges(failure: CaseFailure, case: Case) -> dict[str, ValueRange]:
    evidence = failure.violation.evidence
    if evidence is None or failure.severity != Severity.WRONG or not failure.analysis.bench.is_pointwise:
        return {}
    ranges = {}
    for name, tensor in case.tensors.items():
        shape = evidence.actual.shape
        if not is_complex(tensor.values.dtype) and np.broadcast_shapes(tensor.values.shape, shape) == shape:
            values = np.broadcast_to(tensor.values, shape).reshape(-1)
            wrong = values[failure.errors.indices].astype(float)
            sample = np.append(values[:: values.size // _SAMPLE_SIZE + 1], values[failure.errors.indices[0]])
            extremes = np.array([wrong.min(), wrong.max(), np.abs(wrong).min()])
            ranges[name] = ValueRange(extremes, sample[classify_elements(sample) == 0].astype(float))
    return ranges
