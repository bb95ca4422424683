"""Derives the `known` entries that `opconform accept` stores, from all the failing cases of a check.

A baseline must hold under another seed or budget, so its bounds have a margin. It must also reject a new or a
worse failure, so it is no wider than the evidence requires.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import isfinite

import numpy as np

from opconform.backend.input_classes import VALUE_CLASSES, InputClass
from opconform.checks.bench import Bench
from opconform.checks.error_measurement import MAX_SMALL_ERROR
from opconform.dtypes import float_limits, is_inexact
from opconform.results import Baseline, FailureCode, Predicate, Severity
from opconform.runner.failures.predicates import (
    choose_input_classes,
    describe_input_class,
    find_magnitude_predicates,
    find_structural_predicates,
    find_value_predicates,
)
from opconform.runner.failures.records import FailureRecord

_MARGIN = 4
# For errors that vary much from case to case, so that another seed may find far larger ones.
_WIDE_MARGINS = {Severity.WRONG: 1000, Severity.PRECISION: 16, Severity.EDGE: 1000}
_MIN_EDGE_BOUND = 1e-5  # above every tiny input, whose errors span dozens of orders of magnitude
_CANCELLATION_MARGIN = 100
_MIN_RECORDS_FOR_SPREAD, _MIN_RECORDS_FOR_OUTPUTS = 4, 8


def derive_baselines(
    bench: Bench,
    severity: Severity,
    code: FailureCode,
    records: Sequence[FailureRecord],
    is_universal: bool = False,
) -> list[Baseline]:
    """Return the entries that cover `records`, of one severity and code. `is_universal`: no case passed."""
    operator, is_about_values = bench.operator, code == FailureCode.VALUE
    if severity == Severity.VALIDATION:
        return [Baseline(severity)]
    if severity == Severity.EDGE:
        return _derive_edge_baselines(bench, code, records)
    predicates = [] if is_universal else find_structural_predicates(operator, records, is_about_values)
    if severity == Severity.CRASH:
        shared = (
            each for each in VALUE_CLASSES | InputClass.EMPTY if all(r.has_class(each) for r in records)
        )
        return [Baseline(severity, predicates + [describe_input_class(operator, c, False) for c in shared])]
    if severity == Severity.PRECISION:  # rounding errors grow with size, and have no threshold
        predicates = [each for each in predicates if each.test != "size_above"]
    baseline = Baseline(severity, predicates, outputs=_get_outputs(bench, records))
    if not is_about_values:
        return [baseline]
    baseline = _add_bounds(bench, baseline, records)
    if severity == Severity.WRONG and not predicates and not bench.is_pointwise:
        predicates = list(find_magnitude_predicates(records))
    elif severity == Severity.WRONG and predicates:
        # The same code path gives NaN and infinities errors that no bound covers.
        return [baseline, Baseline(Severity.EDGE, predicates, outputs=baseline.outputs)]
    nonempty = [Predicate("is_nonempty", list(operator.inputs))] if operator.inputs else []
    return [replace(baseline, all_of=predicates or list(find_value_predicates(records)) or nonempty)]


def _derive_edge_baselines(
    bench: Bench, code: FailureCode, records: Sequence[FailureRecord]
) -> list[Baseline]:
    """Return one entry for the input classes whose error has a bound, and one for the others."""
    is_per_element = bench.is_pointwise and all(record.has_elements for record in records)
    errors = [(classes, error) for record in records for classes, error in record.errors.items()]
    chosen = choose_input_classes({classes for classes, _ in errors})
    largest = {each: max(error for classes, error in errors if each in classes) for each in chosen}
    margin = _WIDE_MARGINS[Severity.EDGE]
    bounds = {each: round_up(max(error * margin, _MIN_EDGE_BOUND)) for each, error in largest.items()}
    baselines = []
    for members in ([c for c in chosen if bounds[c] is None], [c for c in chosen if bounds[c] is not None]):
        if members:
            predicates = [describe_input_class(bench.operator, each, is_per_element) for each in members]
            max_error = max(bounds[each] or 0 for each in members) if bounds[members[0]] is not None else None
            baselines.append(Baseline(Severity.EDGE, any_of=predicates, max_error=max_error))
    return baselines


def _get_outputs(bench: Bench, records: Sequence[FailureRecord]) -> list[str]:
    names = {str(record.output).partition("[")[0] for record in records}
    is_evident = len(records) >= _MIN_RECORDS_FOR_OUTPUTS and all(record.output for record in records)
    has_several = len(bench.operator.outputs) > 1 or len(bench.operator.gradient.inputs) > 1
    return sorted(names) if is_evident and has_several else []


def _add_bounds(bench: Bench, baseline: Baseline, records: Sequence[FailureRecord]) -> Baseline:
    shared_flags = [flags for flags in records[0].flag_sets if all(flags in r.flag_sets for r in records)]
    if shared_flags and baseline.severity == Severity.PRECISION:  # such a bound grows with the size
        return replace(baseline, passes_with=sorted(shared_flags[0]))
    errors = [record.finite_error for record in records]
    is_stable = (
        len(errors) >= _MIN_RECORDS_FOR_SPREAD and 0 < max(errors) <= 2 * sorted(errors)[len(errors) * 3 // 4]
    )
    margin = _MARGIN if is_stable else _WIDE_MARGINS[baseline.severity]
    if not is_stable and not is_inexact(bench.dtype):
        return baseline  # a wrong integer has no scale
    if baseline.severity == Severity.PRECISION:
        margin = margin if is_stable or bench.is_pointwise else _CANCELLATION_MARGIN
        max_error = round_up(max(record.error for record in records) * margin)
        return replace(
            baseline, max_error=max_error, worst=_bound_error_ratio(bench, records) if is_stable else None
        )
    if any(each.test == "noncontiguous" for each in baseline.all_of):
        return baseline  # a misplaced element may have any value
    # A gross fault also replaces the NaNs and infinities that other cases expect.
    gives = ["nan", "inf"] * any(record.has_nonfinite_values for record in records) + ["finite"]
    if max(errors) <= MAX_SMALL_ERROR and "nan" in gives:  # an overflow, which may also end in a zero
        return replace(baseline, max_error=MAX_SMALL_ERROR * _MARGIN, gives=[*gives, "zero"])
    return replace(baseline, max_error=round_up(max(*errors, MAX_SMALL_ERROR) * margin), gives=gives)


def _bound_error_ratio(bench: Bench, records: Sequence[FailureRecord]) -> float | None:
    """Return a `worst` if the error is relative: its ratio to the tolerance then bounds small outputs too."""
    eps = float_limits(bench.dtype).eps if is_inexact(bench.dtype) else np.nan
    ratio = max(record.error_ratio for record in records)
    is_relative = ratio * eps <= _MARGIN * max(record.finite_error for record in records)
    return round_up(ratio * _WIDE_MARGINS[Severity.PRECISION]) if is_relative else None


def round_up(bound: float) -> float | None:
    """Return `bound` with two digits, or None if it is infinite."""
    rounded = float(f"{bound * 1.05:.1e}")
    return rounded if isfinite(rounded) else None
