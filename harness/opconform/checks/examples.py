"""The outputs that a spec's examples state: a test of the reference, or the truth where there is none."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from opconform.backend.call import members
from opconform.cases.case import Case, Limits
from opconform.cases.draft import Subject
from opconform.cases.examples import Pins, as_numbers
from opconform.cases.generator import example_cases
from opconform.checks.bench import Side
from opconform.checks.comparing import first_of
from opconform.checks.messages import show_inputs
from opconform.checks.trial import Trial
from opconform.dtypes import DTYPES, Array, element_name, from_parts, is_complex, is_inexact, names_foreign
from opconform.oracle.allowance import declared_allowance
from opconform.oracle.expected import Expected
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference, Truth, find_truth, output_names
from opconform.spec.operator import Example, Operator


def _stated(operator: Operator, written: Any) -> dict[int, Array]:
    """The stated outputs, by their place."""
    if isinstance(written, dict):
        return {operator.output_names.index(name): as_numbers(y, operator) for name, y in written.items()}
    return dict(enumerate(as_numbers(y, operator) for y in written))


def _last_digit(stated: Array) -> Array:
    """How far a number may be from what its author wrote: a unit in the last of at least three digits."""

    def unit(number: float) -> float:
        if not np.isfinite(number) or not number:
            return 0.0
        digits, exponent = np.format_float_scientific(abs(number), min_digits=2).split("e")
        return max(10.0 ** (int(exponent) - (len(digits) - 2)), abs(number) * 2e-7)

    return np.array([unit(float(number)) for number in stated.flat]).reshape(stated.shape)


def _as_written(stated: Array, dtype: np.dtype) -> tuple[Array, Array]:
    """The numbers of a float output, and how far each may be off."""
    if not is_complex(dtype):
        return stated.astype(float), _last_digit(stated)
    numbers = stated.astype(complex)
    return numbers, from_parts(_last_digit(numbers.real), _last_digit(numbers.imag))


def check_reference(operator: Operator) -> None:
    """Holds the reference to each example's outputs, in the widest dtype that the example is for."""
    for index, example in enumerate(operator.examples):
        if mismatch := find_example_mismatch(operator, example):
            raise BrokenReference(f"the reference disagrees with examples.{index}: {mismatch}")


def find_example_mismatch(operator: Operator, example: Example) -> str | None:
    """Describe the first difference between the reference and the outputs of `example`, if it has any."""
    if operator.reference and example.outputs is not None:
        with suppress(Unjudgeable):
            return _disagreement(operator, example)
    return None


def _width(name: str) -> tuple[bool, bool, int]:
    """NumPy's real floats count as widest, and the types that need an import as narrowest."""
    return not names_foreign(name), "float" in name, int(next(iter(re.findall(r"\d+", name)), 8))


def _disagreement(operator: Operator, example: Example) -> str | None:
    names = [name for name in operator.dtypes if name in (example.dtypes or operator.dtypes)]
    for dtype in map(DTYPES.__getitem__, sorted(names, key=_width)[::-1]):
        for case in example_cases(Subject(operator, dtype, Limits()), [example]):
            truth, stated = find_truth(case, dtype, Accuracy()), _stated(operator, example.outputs)
            if isinstance(example.outputs, list) and len(stated) != len(truth.outputs):
                return f"it returns {len(truth.outputs)} outputs, and the example lists {len(stated)}"
            names = output_names(operator, len(truth.outputs), truth.is_tuple)
            problems = (_difference(names[place], truth.outputs[place], y) for place, y in stated.items())
            return next((f"{problem}, {show_inputs(case)}" for problem in problems if problem), None)
    return None


def _difference(name: str, expected: Expected, stated: Array) -> str | None:
    if stated.shape != expected.value.shape:
        is_empty = not stated.size and not expected.value.size  # YAML cannot write a shape like (0, 3)
        return None if is_empty else f"{name} has shape {expected.value.shape}, not {stated.shape}"
    if not is_complex(expected.dtype) and any(isinstance(number, complex) for number in stated.flat):
        return f"{name} is real, not complex"
    if is_inexact(expected.dtype):
        numbers, digit = _as_written(stated, expected.dtype)
        wrong = Expected(expected.value, expected.allowance + digit, expected.dtype).compare(numbers).wrong
    else:
        wrong = np.asarray(stated != expected.value.astype(object), bool) & (expected.allowance == 0)
    if wrong is None or not wrong.any():
        return None
    index = first_of(wrong)
    return f"{element_name(name, index)} = {expected.value[index]:.9g}, not {stated[index]}"


def truth_of_example(trial: Trial, side: Side) -> Truth | None:
    """For a spec with no reference: the stated outputs, if this dtype holds the inputs as written."""
    case, operator = trial.case, trial.operator
    example = case.recipe.example
    if example is None or example.outputs is None or not _is_as_written(case, example):
        return None
    stated = _stated(operator, example.outputs)
    if len(stated) < len(operator.outputs):
        return None
    outputs = []
    for place, numbers in sorted(stated.items()):
        dtype = case.declared_dtype(place) or trial.bench.dtype
        value, digit = _as_written(numbers, dtype) if is_inexact(dtype) else (numbers.astype(dtype), 0)
        allowance = declared_allowance(value, dtype, trial.bench.tolerance(side))
        outputs.append(Expected(value, allowance + digit, dtype))
    return Truth(
        outputs, len(outputs) > 1, is_elementwise=False, is_one_operation=False, narrowest=trial.bench.dtype
    )


def _is_as_written(case: Case, example: Example) -> bool:
    written = Pins(case.operator, example).values
    return all(
        np.array_equal(case.tensors[label].values.astype(complex), numbers.astype(complex), equal_nan=True)
        for name, argument in written.items()
        for label, numbers in members(name, argument)
    )
