"""One case on the bench. Its checks share the truths and the backend's answers, each found once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any

import numpy as np

from opconform.backend.backend import Slot
from opconform.backend.call import flat, members
from opconform.backend.conduct import Fault, Raised
from opconform.backend.inferred import is_slot, slots_in
from opconform.backend.overwriting import overwritten
from opconform.cases.case import Case
from opconform.cases.upstream import draw_dy
from opconform.checks.bench import Bench, Side
from opconform.checks.comparing import judge_outputs
from opconform.checks.differences import by_differences
from opconform.checks.finding import Finding
from opconform.checks.indices import narrowed, widened
from opconform.dtypes import Array, is_inexact
from opconform.oracle.gradients import GradientTruth, find_gradients
from opconform.oracle.matched import matched_gradients, meaningful_part, where_defined
from opconform.oracle.pointwise import gradients_by_period, truth_by_period
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth, find_truth
from opconform.spec.operator import Invalid

_MOST_FENCED_ELEMENTS = 2**22
_UNKNOWN = object()


def _once[F: Callable[..., Any]](method: F) -> F:
    """Remembers a method's result, or what it raised."""

    @wraps(method)
    def remembered(trial: Trial, key: Any) -> Any:
        if (found := trial.memory.get((method, key), _UNKNOWN)) is _UNKNOWN:
            try:
                found = method(trial, key)
            except (Fault, NotImplementedError, Unjudgeable) as error:
                found = error
            trial.memory[method, key] = found
        if isinstance(found, Exception):
            raise found
        return found

    return remembered  # type: ignore[return-value]


class Trial:
    # Found with those of other cases, for the backend under test.
    foreseen_truth: Truth | None = None
    foreseen_gradients: GradientTruth | None = None
    last_judged: tuple[Side, Any, Finding] | None = None  # outputs of the same bits need no second look

    def __init__(self, bench: Bench, case: Case):
        self.bench, self.case, self.operator = bench, case, bench.operator
        self.memory: dict[Any, Any] = {}
        example = case.recipe.example
        self.invalid = example if isinstance(example, Invalid) else None

    def truth(self, side: Side) -> Truth:
        if self.foreseen_truth and self._is_foreseen(side):
            return self.foreseen_truth
        return self._truth(self._accuracy(side))

    def drops_foresight(self) -> bool:
        """Whether there was any. A fault is found by the case's own truth, as it will be on replay."""
        had_any, self.foreseen_truth, self.foreseen_gradients = bool(self.foreseen_truth), None, None
        return had_any

    def _is_foreseen(self, side: Side) -> bool:
        return side is self.bench.side or side.accuracy == self.bench.side.accuracy

    def _accuracy(self, side: Side) -> Accuracy:
        """An example may be larger than the run's cases, and is judged all the same."""
        limit = side.accuracy.max_elements
        is_outsized = limit and self.case.recipe.example and self.case.elements > limit
        return replace(side.accuracy, max_elements=self.case.elements) if is_outsized else side.accuracy

    @_once
    def _truth(self, accuracy: Accuracy) -> Truth:
        try:
            truth = (
                truth_by_period(self.case, self.bench.dtype, accuracy) if self.bench.is_pointwise else None
            )
            truth = truth or find_truth(self.case, self.bench.dtype, accuracy)
        except BrokenReference as error:
            is_empty = any(not tensor.values.size for tensor in self.case.tensors.values())
            if is_empty and isinstance(error.__cause__, ValueError | IndexError | ZeroDivisionError):
                raise Unjudgeable("the reference has no result for an empty tensor") from None
            raise
        is_too_large = any(y.value.size > (accuracy.max_elements or np.inf) for y in truth.outputs)
        if is_too_large and not self.case.recipe.example:
            raise Unjudgeable("an output is over the limit on elements")
        return truth

    @property
    def is_elementwise(self) -> bool:
        return bool(self.operator.reference) and self.truth(self.bench.side).is_elementwise

    @cached_property
    def slots(self) -> Slot | list[Slot]:
        """The shape and dtype of the output, or a list for several: the spec's, or else the backend's."""
        if self.operator.reference:
            truth = self.truth(self.bench.side)
            slots = [(y.value.shape, y.dtype) for y in truth.outputs]
            return slots if truth.is_tuple else slots[0]
        kernel = self.bench.side.backend.kernel(self.operator)
        if kernel and kernel.needs_out:
            return self._inferred_slots()
        outputs = self.outputs(self.bench.side)
        slots = [(y.shape, y.dtype) for y in flat(outputs)]
        return slots if isinstance(outputs, tuple | list) or not slots else slots[0]

    def _inferred_slots(self) -> Slot | list[Slot]:
        backend = self.bench.side.backend
        if not backend.kernel(self.operator, "_infer"):
            raise NotImplementedError(
                f"it needs `out`, and no reference or {self.operator.op}_infer sizes it"
            )
        answer = backend.infer(self.case)
        slots = [slot for _, slot in slots_in("", answer)]
        return slots[0] if is_slot(answer) else slots

    @property
    def slot_list(self) -> list[Slot]:
        return self.slots if isinstance(self.slots, list) else [self.slots]

    @_once
    def outputs(self, side: Side) -> Any:
        if self.operator.into and self.operator.reference and not self.invalid:
            self._expect_room()
        outputs = self.call(side, self.case)
        if self._is_fenced(side):
            side.backend.run_between_fences(self.case)
        return outputs

    def _expect_room(self) -> None:
        """Broadcasting can make an output larger than the input that it is to overwrite."""
        for place, name in overwritten(self.case).items():
            room = [(t.values.shape, t.values.dtype) for _, t in members(name, self.case.inputs[name])]
            if self.slot_list[place : place + len(room)] != room:
                raise Unjudgeable(f"the output does not fit into {name}")

    def _is_fenced(self, side: Side) -> bool:
        """Every other case is. A saved one has no seed, and so always is."""
        if not side.backend.namespace.fences or side is not self.bench.side:
            return False
        return (
            self.case.recipe.choices.get("seed", 0) % 2 == 0 and self.case.elements <= _MOST_FENCED_ELEMENTS
        )

    def call(self, side: Side, case: Case) -> Any:
        """The backend's outputs for a case of this one's shapes."""
        kernel = side.backend.kernel(self.operator)
        if kernel is None:
            return side.backend.composite(case, [dtype for _, dtype in self.slot_list])
        try:
            index_dtype = side.terms.index_dtype
            if kernel.needs_out:
                slots = narrowed(case, index_dtype, self.slots)
                return widened(case, index_dtype, side.backend.forward_into(case, slots))
            return widened(case, index_dtype, side.backend.forward(case))
        except Raised:
            if not self.invalid and self._is_undefined(side):
                raise Unjudgeable("it may refuse what has no defined result") from None
            raise

    def _is_undefined(self, side: Side) -> bool:
        """Whether the spec says so, or integers overflow or are divided by zero."""
        if any(np.any(condition(self.case.scope())) for condition in self.operator.may_refuse):
            return True
        if not self.operator.reference or is_inexact(self.bench.dtype) or self.operator.properties:
            return False
        return any(not is_inexact(y.dtype) and np.isinf(y.allowance).any() for y in self.truth(side).outputs)

    @cached_property
    def dy(self) -> Any:
        if self.case.dy is not None:
            return self.case.dy
        drawn = where_defined(self.case, draw_dy(self.case, self.slot_list))
        if not any(drawn):
            raise Unjudgeable("no output is a float")
        return tuple(drawn) if isinstance(self.slots, list) else drawn[0]

    def gradient_truth(self, side: Side) -> GradientTruth:
        if self.foreseen_gradients and self._is_foreseen(side):
            return self.foreseen_gradients
        if self.operator.matched_reference:
            return self._matched_gradients(side)
        is_derived = self.operator.reference or self.operator.gradient.reference
        return self._derived_gradients(self._accuracy(side)) if is_derived else self._differences(side)

    @_once
    def _derived_gradients(self, accuracy: Accuracy) -> GradientTruth:
        if not self.operator.reference:
            return find_gradients(self.case, self.dy, self.bench.dtype, self.bench.dtype, accuracy)
        truth = self.foreseen_truth or self._truth(accuracy)
        if found := gradients_by_period(self.case, self.dy, self.bench.dtype, truth, accuracy):
            return found
        # The backward kernel of a formula with sums in it is derived anew, not step by step as the tape is.
        accuracy = replace(accuracy, may_regroup=not truth.is_elementwise and not truth.is_one_operation)
        return find_gradients(self.case, self.dy, self.bench.dtype, truth.narrowest, accuracy)

    @_once
    def _matched_gradients(self, side: Side) -> GradientTruth:
        # A side with additional precision flags shares the calls of the original.
        against = self.bench.against
        original = against if against and side.backend is against.backend else self.bench.side
        truth, outputs = self.truth(side), self.choices(original)
        return matched_gradients(self.case, outputs, self.dy, truth, self.bench.dtype, self._accuracy(side))

    @_once
    def choices(self, side: Side) -> list[Array]:
        """The outputs whose free choices the gradient follows.

        Under autograd a call may choose anew: LAPACK orders eigenvalues otherwise if it finds vectors too.
        """
        plain, backend = flat(self.outputs(side)), side.backend
        by_autograd = backend.namespace.vjp and not backend.kernel(self.operator, "_grad")
        if by_autograd and not self.operator.random and all(is_inexact(y.dtype) for y in plain):
            with suppress(Fault, NotImplementedError):
                chosen = tuple(backend.forward_under_vjp(self.case, self.slot_list))
                if not judge_outputs(
                    self.case, chosen, self.truth(side), self.bench.dtype, side.accuracy
                ).violations:
                    return list(chosen)
        return plain

    @_once
    def _differences(self, side: Side) -> GradientTruth:
        return by_differences(
            self.case, self.dy, lambda case: flat(self.call(side, case)), self.bench.tolerance(side)
        )

    @_once
    def gradients(self, side: Side) -> dict[str, Array]:
        gradients = self.call_gradients(side)
        if self._is_fenced(side):
            side.backend.run_between_fences(self.case, self.dy)
        return gradients

    def call_gradients(self, side: Side) -> dict[str, Array]:
        """The backend's gradients, by each tensor's name in messages."""
        return self.name_gradients(side.backend.gradients(self.case, self.dy))

    def name_gradients(self, returned: Any) -> dict[str, Array]:
        inputs = self.operator.inputs
        is_one_list = isinstance(returned, list) and len(inputs) == 1 and next(iter(inputs.values())).count
        parts = returned if isinstance(returned, tuple | list) and not is_one_list else [returned]
        if len(parts) > len(inputs) or any(self._needs_gradient(name) for name in list(inputs)[len(parts) :]):
            raise Fault(
                f"it returned {len(parts)} gradients; expected an entry for each of {', '.join(inputs)}"
            )
        return {
            label: meaningful_part(self.case, label, g)
            for name, part in zip(inputs, parts, strict=False)
            for label, g in members(name, part)
        }

    def _needs_gradient(self, name: str) -> bool:
        return self.operator.gradient.is_needed(name) and self.case.inputs[name] is not None

    def is_answered(self) -> bool:
        """Whether the backend under test gives this case an answer, right or wrong."""
        try:
            self.outputs(self.bench.side)
        except Raised, NotImplementedError, Unjudgeable, BrokenReference:
            return False
        except Fault:
            pass
        return True

    def saved_form(self) -> Case:
        """The case with its dy, if a check drew one."""
        return replace(self.case, dy=self.dy) if "dy" in vars(self) else self.case
