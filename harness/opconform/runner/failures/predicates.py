"""Finds conditions on the inputs that a group of failures has in common."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, isqrt, log, log2, prod

import numpy as np

from opconform.backend.input_classes import VALUE_CLASSES, InputClass
from opconform.dtypes import Array
from opconform.results import Predicate
from opconform.runner.failures.records import FailureRecord
from opconform.spec.operator import Operator

# Below these sizes, a shrinker may have stopped by chance. A wrong value depends on the data too.
_MIN_SIZE, _MIN_UNCERTAIN_SIZE = 3, 9
_MIN_RECORDS_FOR_ATTRIBUTES = 6
_VALUE_MARGIN, _LARGE_MAGNITUDE = 4, 16
_SIGNIFICANCE, _MAX_INDEPENDENT_ELEMENTS = 1e-4, 3  # the elements of one case are correlated
STRUCTURAL_TESTS = (
    "size_above",
    "rank_above",
    "scalar",
    "shapes_differ",
    "noncontiguous",
    "not_equal",
    "peak_at_least",
)


def holds_for(predicate: Predicate, record: FailureRecord) -> bool:
    """Return whether the recorded case meets a predicate of `find_structural_predicates`."""
    name = predicate.names[0]
    match predicate.test:
        case "size_above":
            return bool(_get_largest(prod, predicate.names, record) > predicate.value)
        case "rank_above":
            return bool(_get_largest(len, predicate.names, record) > predicate.value)
        case "scalar":
            return all(record.shapes.get(each) == () for each in predicate.names)
        case "shapes_differ":
            shapes = [record.shapes.get(each) for each in predicate.names]
            return None not in shapes and shapes[0] != shapes[1]
        case "peak_at_least":
            return bool(record.peaks.get(name, 0) >= predicate.value)
        case "noncontiguous":
            return not record.is_contiguous
        case "not_equal":
            return bool(record.attributes[name] != predicate.value)
    return False


def _get_largest(measure: Callable[[tuple[int, ...]], int], names: list[str], record: FailureRecord) -> int:
    """Return the largest `measure` of the named inputs' shapes, or 0 if one is absent."""
    return max(measure(record.shapes[name]) for name in names) if record.shapes.keys() >= set(names) else 0


def find_structural_predicates(
    operator: Operator, records: Sequence[FailureRecord], is_about_values: bool
) -> list[Predicate]:
    """Return what holds for all `records`. With a shrunk case among them, that is what the failure needs."""
    candidates = [Predicate("noncontiguous", list(operator.inputs))] if operator.inputs else []
    # Each layout or broadcast has its own smallest size and rank, which are no threshold of the failure.
    is_uncertain = is_about_values or not any(record.is_contiguous for record in records)
    broadcast = [name for name, entry in operator.inputs.items() if not entry.shape]
    shapes_differ = Predicate("shapes_differ", broadcast)
    if len(broadcast) == 2 and all(holds_for(shapes_differ, record) for record in records):
        candidates.append(shapes_differ)
        is_uncertain = True
    # Which input a shrinker leaves large is chance, so sizes and ranks are those of the largest.
    if names := [name for name in operator.inputs if all(name in record.shapes for record in records)]:
        size, rank = (
            min(_get_largest(measure, names, record) for record in records) for measure in (prod, len)
        )
        has_shapes = all(operator.inputs[name].shape for name in names)
        if len(names) > 1 and has_shapes and records[-1].element_count / records[-1].share >= size:
            size = (
                isqrt(size) + 1
            )  # the output may be what must be large, and two small inputs can make it so
        if size >= (_MIN_UNCERTAIN_SIZE if is_uncertain else _MIN_SIZE):
            candidates.append(Predicate("size_above", names, 2 ** ((size - 1).bit_length() - 1)))
        if rank > 1 and not is_uncertain:
            candidates.append(Predicate("rank_above", names, rank - 1))
        candidates.append(Predicate("scalar", names))
    # An attribute may only make a wrong value more likely, so a few cases are no evidence.
    has_evidence = not is_about_values or len(records) >= _MIN_RECORDS_FOR_ATTRIBUTES
    for name, default in operator.defaults.items() if has_evidence else ():
        if (
            default is None
            or type(default) in (bool, int, str)
            or (type(default) is float and np.isfinite(default))
        ):
            candidates.append(Predicate("not_equal", [name], default))
    return [each for each in candidates if all(holds_for(each, record) for record in records)]


def find_magnitude_predicates(records: Sequence[FailureRecord]) -> Iterator[Predicate]:
    """Yield the inputs that hold a large value in every record, even after shrinking."""
    for name in records[0].peaks:
        if (peak := min(record.peaks.get(name, 0) for record in records)) >= _LARGE_MAGNITUDE:
            yield Predicate("peak_at_least", [name], min(_LARGE_MAGNITUDE, int(peak / _VALUE_MARGIN)))


def find_value_predicates(records: Sequence[FailureRecord]) -> Iterator[Predicate]:
    """Yield the signs and ranges that the wrong elements share, if that is unlikely to be chance."""
    for name in records[0].value_ranges:
        if not all(name in record.value_ranges for record in records):
            continue
        extremes = np.array([record.value_ranges[name].extremes for record in records])
        low, high, smallest = extremes[:, 0].min(), extremes[:, 1].max(), extremes[:, 2].min()
        upper = 2.0 ** ceil(log2(max(-low, high, 2.0**-20) * _VALUE_MARGIN))
        lower = 2.0 ** floor(log2(smallest / _VALUE_MARGIN)) if smallest else 0
        lower = min(lower, _LARGE_MAGNITUDE if name in records[0].peaks else 1)
        candidates: list[tuple[bool, str, float, Callable[[Array, float], Array]]] = [
            (high <= 0, "at_most", 0, np.less_equal),
            (low >= 0, "at_least", 0, np.greater_equal),
            (True, "magnitude_at_most", upper, lambda values, bound: np.abs(values) <= bound),
            (lower > 0, "magnitude_at_least", lower, lambda values, bound: np.abs(values) >= bound),
        ]
        for holds, test, bound, evaluate in candidates:
            log_probabilities = (
                log(evaluate(record.value_ranges[name].sample, bound).mean())
                * min(record.element_count, _MAX_INDEPENDENT_ELEMENTS)
                for record in records
            )
            is_large = test == "magnitude_at_least" and bound >= _LARGE_MAGNITUDE  # as shrinking left it
            if holds and (is_large or sum(log_probabilities) < log(_SIGNIFICANCE)):
                yield Predicate(test, [name], bound)


def choose_input_classes(combinations: set[InputClass]) -> list[InputClass]:
    """Return few single classes, such that each combination has one of them."""
    chosen = InputClass(0)
    for combination in sorted(combinations, key=lambda each: (each.bit_count(), each)):
        if not combination & chosen:
            chosen |= InputClass.EMPTY if InputClass.EMPTY in combination else combination
    return list(chosen)


def describe_input_class(operator: Operator, input_class: InputClass, is_per_element: bool) -> Predicate:
    """Return the predicate for one class. A degenerate attribute or result has ordinary inputs."""
    prefix, names = "is" if is_per_element else "has", list(operator.inputs)
    if input_class == InputClass.EMPTY:
        return Predicate("is_empty", names)
    if input_class in VALUE_CLASSES:
        return Predicate(f"{prefix}_{input_class.names[0]}", names)
    return Predicate("is_ordinary" if is_per_element else "all_ordinary", names)
