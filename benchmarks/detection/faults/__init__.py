"""The faulty kernels, one module for each kind. The kinds are model-labelled."""

from detection.faults import (
    aliasing,
    attributes,
    cancellation,
    cpu_features,
    empty,
    exact_points,
    huge_sizes,
    integer_edges,
    layout,
    mistakes,
    mutants,
    narrow_accumulators,
    overflow,
    races,
    size_paths,
    special_values,
    state,
)
from detection.faults.fault import Fault

_MODULES = (
    special_values,
    layout,
    overflow,
    attributes,
    cancellation,
    size_paths,
    narrow_accumulators,
    huge_sizes,
    empty,
    integer_edges,
    state,
    races,
    aliasing,
    cpu_features,
    exact_points,
    mistakes,
    mutants,
)

FAULTS: list[Fault] = [fault for module in _MODULES for fault in module.FAULTS]
