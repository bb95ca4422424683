"""Finds the truths of many small cases of a pointwise operator at once. The oracle's cost is by the call."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import prod

from opconform.backend.call import Tensor
from opconform.cases.case import Case
from opconform.checks.bench import Bench
from opconform.checks.trial import Trial
from opconform.oracle.gradients import GradientTruth, find_gradients
from opconform.oracle.pointwise import end_to_end, has_one_shape, joined, parted, shape_of
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth, find_truth

_SMALL, _MOST_ELEMENTS = 2**11, 2**13  # of a case; of a pool, whose arrays then stay in the cache
_MOST_CASES = 64


def pooled_trials(bench: Bench, cases: Iterator[Case], needs_gradients: bool) -> Iterator[Trial]:
    if not bench.is_pointwise:
        yield from (Trial(bench, case) for case in cases)
        return
    pool: list[Trial] = []
    elements = 0
    try:
        for case in cases:
            pool.append(Trial(bench, case))
            elements += prod(shape_of(case))
            if elements > _MOST_ELEMENTS or len(pool) == _MOST_CASES:
                full, pool, elements = pool, [], 0
                yield from _foreseen(full, needs_gradients)
    except Exception:  # what was drawn before is still judged
        yield from pool
        raise
    yield from _foreseen(pool, needs_gradients)


def _foreseen(pool: list[Trial], needs_gradients: bool) -> list[Trial]:
    alike: dict[tuple, list[Trial]] = defaultdict(list)
    for trial in pool:
        case = trial.case
        if not case.recipe.example and 0 < prod(shape_of(case)) <= _SMALL:
            dtypes = [(name, tensor.values.dtype) for name, tensor in case.tensors.items()]
            alike[repr(case.operator.defaults | case.attributes), *dtypes].append(trial)
    for group in alike.values():
        # Whatever goes wrong here goes wrong again for the case that causes it, and is told then.
        with suppress(Unjudgeable, BrokenReference):
            if len(group) > 1 and (truth := _foresee_outputs(group)) and needs_gradients:
                _foresee_gradients([trial for trial in group if has_one_shape(trial.case)], truth)
    return pool


def _foresee_outputs(group: list[Trial]) -> Truth | None:
    bench, shapes = group[0].bench, [shape_of(trial.case) for trial in group]
    truth = find_truth(joined([trial.case for trial in group], shapes), bench.dtype, bench.side.accuracy)
    if not truth.is_elementwise or any(y.value.shape != (sum(map(prod, shapes)),) for y in truth.outputs):
        return None
    for trial, *outputs in zip(group, *(parted(y, shapes) for y in truth.outputs), strict=True):
        trial.foreseen_truth = Truth(outputs, truth.is_tuple, True, truth.is_one_operation, truth.narrowest)
    return truth


def _foresee_gradients(group: list[Trial], truth: Truth) -> None:
    if len(group) < 2 or truth.is_tuple:
        return
    bench, shapes = group[0].bench, [shape_of(trial.case) for trial in group]
    call, dy = joined([trial.case for trial in group], shapes), end_to_end((t.dy for t in group), shapes)
    found = find_gradients(call, Tensor(dy), bench.dtype, truth.narrowest, bench.side.accuracy)
    if found.ties is None:  # whose shares add up case by case
        parts = [parted(gradient, shapes) for gradient in found.gradients.values()]
        for trial, *own in zip(group, *parts, strict=True):
            trial.foreseen_gradients = GradientTruth(dict(zip(found.gradients, own, strict=True)))
