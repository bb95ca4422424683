"""Judges the outputs of a call of any size, with the verdict and the words of the whole oracle."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.backend.call import Call, each, flat
from opconform.checks.blocks import BLOCK, Walk, in_doubt
from opconform.checks.comparing import judge_outputs, misfit, word_element
from opconform.checks.finding import fail_call
from opconform.checks.pieces import IN_CACHE, IN_MEMORY, Piece, Plan, Planner
from opconform.checks.wrong_elements import Misfit, WrongElements
from opconform.dtypes import Array
from opconform.oracle.cuts import thinned
from opconform.oracle.pointwise import is_pointwise, shape_of, with_inputs
from opconform.oracle.precision import Accuracy
from opconform.oracle.properties import broken_property
from opconform.oracle.screening.screen import Screen
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth, find_truth, output_names
from opconform.results import FailureCode

_WORTH_CUTTING = 2**20  # elements; with fewer, finding the cuts costs more than it saves
_SAMPLE = 1024
_THIN, _MOST_THIN = 16, 2**20  # units of each dimension in a thin copy, and its elements
_MOST_UNCUT = 2**24  # elements of a tensor, for the screen's values alone
_MISSES, _RETRY = 3, 32  # pieces in a row that the screen could not pass: it then rests, and is tried again


@dataclass(frozen=True)
class Verdict:
    fault: str | None = None
    wrong: tuple[int, int] | None = None  # how many of the faulty tensor's elements, and of how many
    is_open: bool = False  # any result would have passed


def judge_any_size(call: Call, returned: Any, dtype: np.dtype, accuracy: Accuracy) -> Verdict:
    return _Judge(call, returned, dtype, accuracy).verdict()


class _Judge:
    def __init__(self, call: Call, returned: Any, dtype: np.dtype, accuracy: Accuracy):
        self._call, self._returned, self._dtype, self._accuracy = call, returned, dtype, accuracy
        self._outputs = flat(each(np.asarray, returned))
        self._screen: Screen | None = None
        self._misses = 0

    def verdict(self) -> Verdict:
        call, operator = self._call, self._call.operator
        if not operator.reference or operator.matched_reference or operator.random or not self._outputs:
            return self._whole()
        if self._outputs[0].size > BLOCK // 2 and is_pointwise(operator, self._dtype):
            with suppress(Misfit, BrokenReference, Unjudgeable):
                return self._by_blocks()
        if call.elements + sum(y.size for y in self._outputs) <= _WORTH_CUTTING:
            with suppress(Unjudgeable):
                return self._whole(largest_tensor=_WORTH_CUTTING)
        with suppress(Misfit, BrokenReference, Unjudgeable):
            return self._by_pieces()
        return self._whole()

    def _truth(self, call: Call, **limits: float) -> Truth:
        return find_truth(call, self._dtype, self._accuracy, **limits)

    def _whole(self, **limits: float) -> Verdict:
        return self._against(self._truth(self._call, **limits) if self._call.operator.reference else None)

    def _against(self, truth: Truth | None) -> Verdict:
        finding = judge_outputs(self._call, self._returned, truth, self._dtype, self._accuracy)
        wrong = None if finding.wrong is None else (int(np.count_nonzero(finding.wrong)), finding.wrong.size)
        return Verdict(finding.fault, wrong, bool(finding.unjudged and not finding.judged))

    def _by_blocks(self) -> Verdict:
        call, shape = self._call, self._outputs[0].shape
        try:
            if any(y.shape != shape_of(call) for y in self._outputs):
                raise Misfit
        except ValueError:  # the inputs do not broadcast
            raise Misfit from None
        side = max(2, int(_SAMPLE ** (1 / len(shape))))

        def corner(array: Array) -> Array:
            key: Any = (*[slice(side)] * array.ndim, ...)
            return array[key]

        sample = with_inputs(call, lambda name: corner(call.tensors[name].values))
        tally, walk = WrongElements(self._truth(sample)), Walk(call, self._outputs)
        if verdict := self._misfit(tally.sample, list(map(corner, self._outputs))):
            return verdict
        self._screen = self._screen_for(sample, tally.sample)
        for block in in_doubt(walk, call, self._screen):
            truth = self._truth(block.as_call(call))
            if not truth.is_elementwise:
                raise Misfit
            for place, (expected, actual) in enumerate(zip(truth.outputs, block.outputs, strict=True)):
                if (wrong := tally.compare(place, expected, actual)) is not None:
                    places = np.flatnonzero(wrong)
                    first, index = walk.first_of(block.positions_of(places))
                    tally.note(place, index, expected, (places[first],))
        return self._worded(tally)

    def _by_pieces(self) -> Verdict:
        whole = Piece.whole(self._call, self._outputs)
        planner, sample = Planner(whole, self._dtype, self._accuracy), self._screen_by_a_thin_copy()
        plan, truth = planner.plan(IN_CACHE, self._examine)
        if truth and not plan:
            return self._against(truth)
        if truth:
            first = next(whole.cut_by(plan))
            if verdict := self._misfit(truth, first.outputs):
                return verdict
            self._screen = self._screen or self._screen_for(first.call, truth)
        sample = truth or sample
        assert sample
        tally = self._tally(whole, plan, truth, sample)
        if not tally.firsts or self._has_its_value_in_the_whole(tally):
            return self._worded(tally)

        # A cut is a guess. A fault stands only if larger pieces, with other edges, show just the same.
        larger, truth = planner.plan(IN_MEMORY, self._examine)
        if truth and not larger:
            return self._against(truth)
        if larger == plan:
            larger = [(cut, step + step // 2) for cut, step in plan]
            truth = truth if larger == plan else self._examine(next(whole.cut_by(larger)))
        again = tally if larger == plan else self._tally(whole, larger, truth, sample)
        if (again.counts, again.firsts) != (tally.counts, tally.firsts):
            raise Misfit
        return self._worded(tally)

    def _screen_by_a_thin_copy(self) -> Truth | None:
        """Then no piece needs the oracle. But a few long sums may be all open, as no thin copy shows."""
        if self._outputs[0].size > _SAMPLE and (thin := thinned(self._call, _THIN)).elements <= _MOST_THIN:
            with suppress(BrokenReference, Unjudgeable):
                truth = self._truth(thin, largest_tensor=_MOST_THIN)
                if [y.dtype for y in truth.outputs] == [y.dtype for y in self._outputs]:
                    self._screen = self._screen_for(thin, truth)
                return truth
        return None

    def _examine(self, piece: Piece, **limits: float) -> Truth | None:
        """None if the screen passes it."""
        screen = self._screen if self._misses % _RETRY < _MISSES else None
        looks = screen.look(piece.call, piece.outputs, **limits) if screen else None
        if looks and all(look.doubtful is None for look in looks):
            self._misses = 0
            return None
        truth = self._truth(piece.call, **limits)
        self._misses += 1
        return truth

    def _tally(self, whole: Piece, plan: Plan, first_truth: Truth | None, sample: Truth) -> WrongElements:
        tally = WrongElements(sample)
        for number, piece in enumerate(whole.cut_by(plan)):
            if truth := self._examine(piece) if number else first_truth:
                tally.add(piece, truth)
            if piece.call.operator.properties and not tally.breaks_property:
                broken = broken_property(piece.call, piece.outputs, self._dtype, self._accuracy)
                tally.breaks_property = broken is not None
        return tally

    def _has_its_value_in_the_whole(self, tally: WrongElements) -> bool:
        """Whether the first fault was held against what the uncut call gives there."""
        fault = tally.firsts[place := min(tally.firsts)]
        with suppress(Unjudgeable):
            if self._screen and self._call.elements <= 2 * _MOST_UNCUT:
                value = self._screen.value(self._call, place, largest_tensor=_MOST_UNCUT)
                if value is not None and value.shape == self._outputs[place].shape:
                    return bool(np.isclose(value[fault.at], fault.value, rtol=1e-11, atol=0) and fault.value)
        return False

    def _screen_for(self, sample: Call, truth: Truth) -> Screen | None:
        """What it passes counts as judged, so there is none if the sample is all open."""
        if not any(y.compare(np.zeros(y.value.shape, y.dtype)).judged for y in truth.outputs):
            return None
        return Screen.of(sample, truth, self._dtype, self._accuracy)

    def _misfit(self, truth: Truth, parts: Sequence[Array]) -> Verdict | None:
        """A wrong dtype of the first output needs no look at the whole."""
        if [y.shape for y in parts] != [y.value.shape for y in truth.outputs]:
            raise Misfit
        if problem := misfit(self._names(truth)[0], (), parts[0].dtype, (), truth.outputs[0].dtype):
            return Verdict(fail_call(self._call, FailureCode.DTYPE, problem).fault)
        if [y.dtype for y in parts] != [y.dtype for y in truth.outputs]:
            raise Misfit
        return None

    def _names(self, truth: Truth) -> list[str]:
        return output_names(self._call.operator, len(truth.outputs), truth.is_tuple)

    def _worded(self, tally: WrongElements) -> Verdict:
        if not tally.firsts:
            verdict = self._against(None) if tally.breaks_property else Verdict()
            return replace(verdict, is_open=bool(tally.unjudged and not tally.judged and not self._screen))
        place, sample = min(tally.firsts), tally.sample
        name, actual = self._names(sample)[place], self._outputs[place]
        first = tally.firsts[place]
        fault = word_element(name, actual, first.at, first.expected, self._call, sample.is_elementwise)
        return Verdict(fault, (tally.counts[place], actual.size))
