"""Two backends' outputs and gradients differ by no more than both may err."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from opconform.backend.call import flat
from opconform.backend.conduct import Fault
from opconform.cases.matrices import as_double
from opconform.checks import gradient, reference
from opconform.checks.bench import Bench, Side
from opconform.checks.comparing import check_metadata
from opconform.checks.evidence import Evidence
from opconform.checks.finding import Finding, Violation, combine_findings, fail_call
from opconform.checks.messages import show_inputs
from opconform.checks.trial import Trial
from opconform.dtypes import Array, compute_type, element_name, float_limits, is_inexact, show
from opconform.oracle.allowance import declared_allowance
from opconform.oracle.expected import Expected
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import output_names
from opconform.results import FailureCode, OmissionCode


@dataclass(frozen=True)
class _Answer:
    """One side's tensor, and what is expected of that side."""

    side: Side
    tensor: Array
    expected: Expected
    recheck: Callable[[str, frozenset[Any]], Finding] | None = None

    @cached_property
    def wrong(self) -> Array:
        wrong = self.expected.compare(self.tensor).wrong
        return np.zeros(self.tensor.shape, bool) if wrong is None else wrong

    def remoteness(self, index: tuple[Any, ...]) -> tuple[bool, float]:
        gap = abs(complex(self.tensor[index]) - complex(self.expected.value[index]))
        return bool(self.wrong[index]), np.inf if np.isnan(gap) else gap


def applies(bench: Bench) -> bool:
    operator = bench.operator
    has_one_answer = not operator.random and bool(operator.reference or not operator.properties)
    return bench.against is not None and has_one_answer


def lacks(bench: Bench) -> str | None:
    return bench.lacks_operator(bench.against) if bench.against else None


def judge(trial: Trial) -> Finding | None:
    bench = trial.bench
    if trial.invalid or bench.against is None:
        return None
    if not bench.against.admits(trial.case):
        raise NotImplementedError(f"it is outside the limits of {bench.against.backend.name}")
    return combine_findings(trial.case, _findings(trial, (bench.side, bench.against)))


def _findings(trial: Trial, sides: Sequence[Side]) -> Iterator[Finding]:
    if trial.operator.reference:
        trial.truth(sides[0])  # first, so that a case too large to judge is not run
    if refusals := list(_refusals(trial, sides, trial.outputs, "reference")):
        yield from refusals
        return
    if trial.operator.matched_reference:
        yield from _each_conforms(trial, sides, "reference", reference.conforms, trial.outputs)
    else:
        yield agree(trial, sides, [trial.outputs(side) for side in sides])
    if not trial.bench.has_gradient:
        return
    if lacking := [side.backend.name for side in sides if not side.backend.has_gradient(trial.operator)]:
        note = f"gradients were not compared: {lacking[0]} has none"
        yield Finding(is_telling=False, note=note, omission=OmissionCode.GRADIENTS_NOT_COMPARED)
        return
    try:
        truths = [trial.gradient_truth(side).gradients for side in sides]
        refusals = list(_refusals(trial, sides, trial.gradients, "gradient"))
    except NotImplementedError, Unjudgeable:
        return
    if refusals:
        yield from refusals
        return
    if trial.operator.matched_reference:
        yield from _each_conforms(trial, sides, "gradient", gradient.conforms, trial.gradients)
        return
    given = trial.gradients(sides[0]).keys() & trial.gradients(sides[1]).keys()
    for name in (name for name in truths[0] if name in given or trial.operator.gradient.is_needed(name)):
        tensors = [trial.gradients(side).get(name, np.array(None)) for side in sides]
        rechecks = [partial(gradient.recheck, trial, side, trial.gradients(side)) for side in sides]
        answers = list(map(_Answer, sides, tensors, [truth[name] for truth in truths], rechecks, strict=True))
        yield _agree_on(trial, f"d{name}", answers, "gradient")


def _blame(finding: Finding, side: Side, check: str) -> Finding:
    return finding.update_violations(context=f"on {side.backend.name}, ", owners=((side, check),))


def _refusals(
    trial: Trial, sides: Sequence[Side], call: Callable[[Side], Any], check: str
) -> Iterator[Finding]:
    for side in sides:
        try:
            call(side)
        except Fault as fault:
            yield _blame(fail_call(trial.case, fault.code, fault), side, check)


def _each_conforms(
    trial: Trial,
    sides: Sequence[Side],
    check: str,
    conforms: Callable[..., Finding],
    call: Callable[..., Any],
) -> Iterator[Finding]:
    """The sides may make different free choices, such as signs. They agree if each is right for its own."""
    for side in sides:
        yield _blame(conforms(trial, side, call(side)), side, check)


def agree(trial: Trial, sides: Sequence[Side], returned: Sequence[Any]) -> Finding:
    """Whether two sets of outputs are near enough to each other."""
    outputs = list(map(flat, returned))
    if trial.operator.reference:
        expected = [trial.truth(side).outputs for side in sides]
    else:
        _skip_extremes(trial)
        expected = [[_as_truth(trial, side, output) for output in outputs[1]] for side in sides]
    count = len(expected[0])
    for side, own in zip(sides, outputs, strict=True):
        if len(own) != count:
            problem = f"it returned {len(own)} outputs, expected {count}"
            return _blame(fail_call(trial.case, FailureCode.OUTPUT_COUNT, problem), side, "reference")
    answers = [
        [
            _Answer(
                side,
                *pair,
                partial(reference.recheck, trial, side, own) if trial.operator.reference else None,
            )
            for pair in zip(own, truths, strict=True)
        ]
        for side, own, truths in zip(sides, outputs, expected, strict=True)
    ]
    names = output_names(trial.operator, count, isinstance(trial.slots, list))
    findings = (
        _agree_on(trial, name, pair, "reference") for name, *pair in zip(names, *answers, strict=True)
    )
    return combine_findings(trial.case, findings)


def _skip_extremes(trial: Trial) -> None:
    """With no reference, nothing says what is right where an intermediate may leave the range."""
    for values in (
        tensor.values for tensor in trial.case.tensors.values() if is_inexact(tensor.values.dtype)
    ):
        size, bound = np.abs(as_double(values)), float_limits(compute_type(values.dtype)).largest ** 0.2
        if ((size > bound) | ((size < 1 / bound) & (size > 0))).any():
            raise Unjudgeable("the values are too extreme to compare without a reference")


def _as_truth(trial: Trial, side: Side, output: Array) -> Expected:
    value = as_double(output) if is_inexact(output.dtype) else output
    return Expected(value, declared_allowance(value, output.dtype, trial.bench.tolerance(side)), output.dtype)


def _agree_on(trial: Trial, name: str, answers: Sequence[_Answer], check: str) -> Finding:
    first, second = answers
    truth = first.expected
    for answer in answers:
        actual = answer.tensor.shape, answer.tensor.dtype
        if failure := check_metadata(trial.case, name, actual, (truth.value.shape, truth.dtype)):
            return _blame(failure, answer.side, check)
    both_may_err = truth.allowance + second.expected.allowance
    other = Expected(second.tensor.astype(truth.value.dtype), both_may_err, truth.dtype)
    result = other.compare(first.tensor)
    finding = Finding((), result.worst, result.judged, result.unjudged, result.is_telling)
    if result.wrong is None:
        return finding
    # Two conforming answers may still be far apart: an infinity, and the largest finite value.
    wrong = result.wrong & (first.wrong | second.wrong)
    if not wrong.any():
        return replace(finding, worst=0.0)

    has_reference = bool(trial.operator.reference) or check == "gradient"

    def format_element(index: tuple[Any, ...]) -> str:
        values = " but ".join(f"{show(each.tensor[index])} on {each.side.backend.name}" for each in answers)
        verdict = "no reference says which is right"
        if has_reference:
            further = max(answers, key=lambda answer: answer.remoteness(index))
            verdict = f"{further.side.backend.name} is further from the truth, {truth.describe(index)}"
        at = (index, wrong.shape) if trial.is_elementwise else None
        inputs = show_inputs(trial.case, trial.dy if check == "gradient" else None, at)
        return f"{element_name(name, index)} = {values}; {verdict}, {inputs}"

    def make_violation(answer: _Answer, expected: Expected, mask: Array, *owners: _Answer) -> Violation:
        return Violation(
            FailureCode.VALUE,
            evidence=Evidence(name, answer.tensor, expected, trial.is_elementwise, mask, format_element),
            output=name,
            is_gradient=check == "gradient",
            owners=tuple((each.side, check) for each in owners),
            recheck=partial(answer.recheck, name) if answer.recheck else None,
        )

    if not has_reference:
        return replace(finding, violations=(make_violation(first, other, wrong, *answers),))
    # Each side answers for its own error, so that a known failure of one does not excuse the other.
    masks = [(answer, answer.wrong & wrong) for answer in answers]
    violations = (make_violation(each, each.expected, mask, each) for each, mask in masks if mask.any())
    return replace(finding, violations=tuple(violations))
