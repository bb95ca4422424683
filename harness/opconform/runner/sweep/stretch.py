"""A worker's part of a sweep: it calls the backend on a stretch of values, and judges every result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opconform.backend.backend import Slot
from opconform.backend.call import flat
from opconform.backend.conduct import Fault
from opconform.backend.profile import Known
from opconform.cases.case import Case
from opconform.checks.bench import Bench
from opconform.checks.blocks import Block, in_doubt
from opconform.checks.comparing import compare, misfit, word_element
from opconform.checks.evidence import Evidence
from opconform.checks.finding import Finding, Violation
from opconform.checks.known_failures import apply_bounds
from opconform.checks.severity import ViolationAnalysis
from opconform.checks.trial import Trial
from opconform.dtypes import Array, float_limits, is_float
from opconform.errors import SpecError
from opconform.oracle.expected import Expected
from opconform.oracle.screening.screen import Look, Screen
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, find_truth, output_names
from opconform.results import FailureCode
from opconform.runner.jobs import Job
from opconform.runner.processes.beacon import Beacon
from opconform.runner.sweep.ordinals import every_ordinal, show_at, value_at, values_at
from opconform.runner.sweep.swept import Error, Span, Swept, groups
from opconform.spec.operator import Operator

CALL = 2**18  # elements
_SAMPLE = 256
_EXPONENT_BITS = np.uint64(0x7FF << 52)


@dataclass(frozen=True)
class Stretch(Job):
    ordinals: range = range(0)
    attributes: dict[str, Any] = field(default_factory=dict, compare=False)
    least_ulp: float = 0.5  # errors up to this are not looked for: correct rounding's, or one found elsewhere

    def call(self, number: int) -> range:
        return self.ordinals[number * CALL : (number + 1) * CALL]


def case_on(operator: Operator, values: Array, attributes: dict[str, Any]) -> Case:
    return Case.of(operator, {next(iter(operator.inputs)): values}, attributes)


def word_inputs(ordinals: range, dtype: np.dtype) -> str:
    return f"for the inputs from {show_at(ordinals[0], dtype)} to {show_at(ordinals[-1], dtype)}"


def sweep_stretch(bench: Bench, stretch: Stretch, beacon: Beacon) -> Swept:
    try:
        with np.errstate(all="ignore"):
            return _Sweeper(bench, stretch, beacon).run()
    except (BrokenReference, Unjudgeable) as error:
        raise SpecError(f"{bench.operator.signature} cannot be evaluated: {error}") from None


class _Sweeper:
    def __init__(self, bench: Bench, stretch: Stretch, beacon: Beacon):
        self._bench, self._stretch, self._beacon, self._swept = bench, stretch, beacon, Swept()
        self._side, self._dtype, self._name = bench.side, bench.dtype, next(iter(bench.operator.inputs))
        self._like = self._case(values_at(stretch.ordinals[:_SAMPLE], bench.dtype))
        self._truth = find_truth(self._like, bench.dtype, bench.side.accuracy)
        self._names = output_names(bench.operator, len(self._truth.outputs), self._truth.is_tuple)

    def run(self) -> Swept:
        screen = Screen.of(self._like, self._truth, self._dtype, self._side.accuracy)
        for block in in_doubt(self._answers(), self._like, screen, self._watch):
            truth = find_truth(block.as_call(self._like), self._dtype, self._side.accuracy)
            is_noted = np.zeros(len(block), bool)
            for place, (expected, actual) in enumerate(zip(truth.outputs, block.outputs, strict=True)):
                if not screen:
                    self._measure(
                        block, actual, np.where(np.isinf(expected.allowance), np.nan, expected.value)
                    )
                if (wrong := expected.compare(actual).wrong) is not None:
                    self._note_faults(block, place, expected, np.flatnonzero(wrong & ~is_noted))
                    is_noted |= wrong
        return self._swept

    def _case(self, values: Array) -> Case:
        return case_on(self._bench.operator, values, self._stretch.attributes)

    def _answers(self) -> Iterator[Block]:
        """Every call has one size, so that a kernel compiles once, and all or none meet its limits."""
        size = min(CALL, len(every_ordinal(self._dtype)))
        for number in range(-(-len(self._stretch.ordinals) // CALL)):
            ordinals = self._stretch.call(number)
            values = values_at(ordinals, self._dtype)
            self._beacon.show("reference", number)
            try:
                outputs = self._outputs(
                    self._case(values if len(values) == size else np.resize(values, size))
                )
            except NotImplementedError, Unjudgeable:
                self._swept.declined += len(ordinals)
            except Fault as fault:
                self._swept.end = f"{fault}, {word_inputs(ordinals, self._dtype)}"
                return
            else:
                self._swept.answered += len(ordinals)
                self._swept.has_floats = any(is_float(y.dtype) for y in outputs)
                yield Block(ordinals, {self._name: values}, [y[: len(values)] for y in outputs])

    def _outputs(self, case: Case) -> list[Array]:
        is_valid = all(np.all(condition(case.scope())) for condition in case.operator.require)
        if not is_valid or not self._side.admits(case):
            raise NotImplementedError
        slots: list[Slot] = [((case.elements,), y.dtype) for y in self._truth.outputs]
        self._side.backend.forget()
        trial = Trial(self._bench, case)
        trial.slots = slots if self._truth.is_tuple else slots[0]
        outputs = flat(trial.call(self._side, case))
        if len(outputs) != len(slots):
            raise Fault(f"it returned {len(outputs)} outputs, expected {len(slots)}")
        for name, y, slot in zip(self._names, outputs, slots, strict=True):
            if problem := misfit(name, y.shape, y.dtype, *slot):
                raise Fault(problem)
        return outputs

    def _watch(self, block: Block, looks: list[Look]) -> None:
        for look, actual in zip(looks, block.outputs, strict=True):
            if look.most_ulp > self._worst_ulp:
                self._measure(block, actual, look.value)

    @property
    def _worst_ulp(self) -> float:
        return self._swept.worst.get(False, Error(self._stretch.least_ulp, 0)).ulp

    def _measure(self, block: Block, actual: Array, value: Array) -> None:
        if not is_float(actual.dtype):
            return
        limits = float_limits(actual.dtype)
        binade = (value.astype(np.float64, copy=False).view(np.uint64) & _EXPONENT_BITS).view(np.float64)
        gap = actual.astype(value.dtype)
        gap -= value
        gap = np.abs(gap, out=gap)
        gap /= np.clip(binade, limits.smallest_normal, np.inf, out=binade)
        places = np.flatnonzero(gap > self._worst_ulp * limits.eps)
        places = places[np.isfinite(gap[places])]
        if not places.size:
            return
        is_subnormal = np.abs(value[places]) < limits.smallest_normal
        if is_float(self._dtype):
            size = np.abs(block.inputs[self._name][places].astype(np.float64))
            is_subnormal |= (size > 0) & (size < float_limits(self._dtype).smallest_normal)
        for kind in (False, True):
            if (among := places[is_subnormal == kind]).size:
                place = among[np.argmax(gap[among])]
                self._swept.note_error(
                    kind, Error(float(gap[place]) / limits.eps, int(block.positions[place]))
                )

    def _note_faults(self, block: Block, output: int, expected: Expected, places: Array) -> None:
        def fault(place: int) -> str:
            case, actual = self._case(block.inputs[self._name][place, ...]), block.outputs[output][place, ...]
            return word_element(self._names[output], actual, (), expected.describe((place,)), case, True)

        for reason, its in self._by_reason(block, output, expected, places).items():
            at = block.positions_of(its)
            spans = [Span(int(at[a]), int(at[b - 1]), b - a, fault(its[a])) for a, b in groups(at, at)]
            self._swept.note_spans(reason, spans)

    def _by_reason(
        self, block: Block, output: int, expected: Expected, indices: Array
    ) -> dict[str | None, Array]:
        """Group the wrong elements at `indices` by the reason of the `known` entry that excuses them."""
        name = self._names[output]
        entries = [
            entry
            for entry in self._side.terms.known
            if "reference" in entry.check and entry.applies_to(FailureCode.VALUE, name)
        ]
        found: dict[str | None, Array] = {}
        is_unexcused = np.ones(indices.size, bool)
        if entries and indices.size:
            case, actual = self._case(block.inputs[self._name][indices]), block.outputs[output][indices]

            def recheck(flags: frozenset[Any]) -> Finding:
                truth = find_truth(case, self._dtype, self._side.add_flags(flags).accuracy)
                return compare(name, actual, truth.outputs[output], case, True)

            evidence = Evidence(
                name, actual, expected.part(indices, indices.shape), True, is_unexcused.copy(), str
            )
            violation = Violation(FailureCode.VALUE, evidence=evidence, output=name, recheck=recheck)
            analysis = ViolationAnalysis(self._bench, case, violation)
            for entry in entries:
                meets = is_unexcused & self._evaluate_when(entry, case, block.positions_of(indices))
                if (is_excused := apply_bounds(entry, analysis, meets)).any():
                    found[entry.reason] = np.union1d(
                        found.get(entry.reason, indices[:0]), indices[is_excused]
                    )
                    is_unexcused &= ~is_excused
        return found | ({None: indices[is_unexcused]} if is_unexcused.any() else {})

    def _evaluate_when(self, entry: Known, case: Case, ordinals: Array) -> Array:
        """Return a mask over `ordinals`. A condition on a whole call is asked of calls that repeat one value.

        Among 32-bit values, it is asked at both ends of each run that shares its upper half.
        """
        if (mask := entry.evaluate_when(case.scope())).shape == ordinals.shape or not entry.when:
            return mask
        edges = np.flatnonzero(np.diff(ordinals >> max(8 * self._dtype.itemsize - 16, 0))) + 1
        parts = []
        for run in np.split(ordinals, edges):
            ends = [np.tile(value_at(end, self._dtype), _SAMPLE) for end in {int(run[0]), int(run[-1])}]
            parts.append(
                np.full(run.size, all(entry.evaluate_when(self._case(v).scope()).any() for v in ends))
            )
        return np.concatenate(parts)
