"""Runs a spec's reference on a call."""

import linecache
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from opconform.backend.call import Call, each, members
from opconform.dtypes import (
    DTYPES,
    Array,
    complex_type,
    float_limits,
    is_complex,
    is_float,
    is_inexact,
    part_type,
)
from opconform.errors import describe
from opconform.oracle.allowance import expect
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.results import as_complex
from opconform.oracle.expected import Expected
from opconform.oracle.library import LIBRARY
from opconform.oracle.operands import as_float, given, mark_nonfinite_unspecified, plus, track
from opconform.oracle.precision import Accuracy, precision_for
from opconform.oracle.rules.casts import astype, holds_all_of, widened
from opconform.oracle.rules.regrouping import slack_of_extremes
from opconform.oracle.trace import ACTIVE, Trace, Unjudgeable, Untrackable, current
from opconform.oracle.tracked import Tracked
from opconform.spec.operator import Operator

# Errors in quadrature cover the worst case of four roundings. This covers that of nine, which a longer
# formula may have, and two uses of one value, whose errors are not independent.
FORMULA_MARGIN = 1.5
_WORK_PER_ELEMENT, _GROWTH = 400, 16  # of the reference, against the limit on a case's tensors


class BrokenReference(Exception):
    """A spec's reference or property cannot be evaluated on a valid case."""

    def format_with_subject(self, subject: str) -> str:
        """Return the message, with `subject` in place of "the reference" if that is its subject."""
        return str(self)


class ReferenceExecutionError(BrokenReference):
    """Running a spec's code failed. `predicate` says how, as in "returns nothing"."""

    def __init__(self, predicate: str):
        super().__init__(predicate)
        self.predicate = predicate

    def format_with_subject(self, subject: str) -> str:
        return f"{subject} {self.predicate}"

    def __str__(self) -> str:
        return self.format_with_subject("the reference")


@dataclass(frozen=True)
class Truth:
    outputs: list[Expected]
    is_tuple: bool  # several outputs, or a variadic one
    is_elementwise: bool
    is_one_operation: bool
    narrowest: np.dtype  # the float type that set the allowances
    note: str | None = None


def output_names(operator: Operator, count: int, is_tuple: bool) -> list[str]:
    names = operator.output_names
    is_variadic = len(names) != count or (count == 1 and is_tuple)
    return [f"{names[0]}[{index}]" for index in range(count)] if is_variadic else list(names)


def narrowest_float(dtypes: Iterable[np.dtype]) -> np.dtype:
    """Float maths inside an integer operator is float32. No kernel computes in float8."""
    return _narrowest_float(frozenset(dtypes))


@cache
def _narrowest_float(dtypes: frozenset[np.dtype]) -> np.dtype:
    floats = [part_type(dtype) for dtype in dtypes if is_inexact(dtype) and dtype.itemsize > 1]
    return max(floats, key=lambda dtype: float_limits(dtype).eps, default=DTYPES["float32"])


@contextmanager
def tracing(dtype: np.dtype, narrowest: np.dtype, accuracy: Accuracy, **modes: Any) -> Iterator[Trace]:
    narrowest = narrowest_float([narrowest])
    precision = precision_for(narrowest, accuracy.is_strict, accuracy.shortcuts, accuracy.may_regroup)
    default_float = narrowest_float([dtype]) if is_inexact(dtype) else DTYPES["float64"]
    trace = Trace(precision, dtype, default_float, **modes)
    if accuracy.max_elements:
        elements = max(accuracy.max_elements, 2**18)
        trace.largest_tensor = max(_GROWTH * min(elements, 2**19), 2 * elements)
        trace.work_left = _WORK_PER_ELEMENT * elements
    token = ACTIVE.set(trace)
    try:
        with np.errstate(all="ignore"):
            yield trace
    except Unjudgeable, BrokenReference:
        raise
    except Untrackable as error:
        raise ReferenceExecutionError(f"cannot be followed{_line_of(error)}: {error}") from error
    except (Exception, SystemExit) as error:
        if isinstance(error, np.linalg.LinAlgError) and "converge" in str(error):
            raise Unjudgeable("LAPACK did not converge on the true answer") from error
        frames = traceback.extract_tb(error.__traceback__)
        is_own = _line_of(error) or any(frame.filename == "<spec>" for frame in frames)
        predicate = f"raised {describe(error)}{_line_of(error)}"
        if is_own:
            raise ReferenceExecutionError(predicate) from error
        raise BrokenReference(f"the oracle {predicate}") from error
    finally:
        ACTIVE.reset(token)


def _line_of(error: BaseException) -> str:
    """The last line of the spec's own code that was running."""
    found = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "<run_path>":
            found = linecache.getline(frame.f_code.co_filename, number)
        elif (source := frame.f_globals.get("__source__")) and "_function" not in source:
            found = source.split("\n")[number - 1]
    return f" at `{found.strip()}`" if found else ""


def tracked_scope(call: Call) -> dict[str, Any]:
    scope = LIBRARY | call.scope(lambda tensor: given(tensor.values))
    if current().precision.is_finite_only:
        scope |= {name: each(mark_nonfinite_unspecified, scope[name]) for name in call.operator.inputs}
    # A kernel holds a real attribute in its own type too, so arithmetic on it has errors.
    scope |= {name: track(scope[name]) for name in call.operator.attributes if type(scope[name]) is float}
    return scope


def run_reference(call: Call, scope: dict[str, Any]) -> tuple[list[Tracked], bool]:
    """The outputs, in their declared dtypes, and whether they come as a tuple."""
    operator = call.operator
    assert operator.reference
    if operator.torch_reference:  # importing torch takes seconds
        returned = import_module("opconform.oracle.pytorch").run_torch_reference(call, scope)
    else:
        returned = operator.reference(scope)
    if returned is None:
        raise ReferenceExecutionError("returns nothing")
    outputs = [_as_output(output) for _, output in members("", returned)]
    if len(operator.outputs) > 1 and len(operator.outputs) != len(outputs):
        raise ReferenceExecutionError(
            f"returns {len(outputs)} outputs, not the {len(operator.outputs)} named"
        )
    outputs = [
        _stored(y, call.declared_dtype(place) or _undone_upcast(call, y)) for place, y in enumerate(outputs)
    ]
    return outputs, isinstance(returned, tuple | list)


def _as_output(item: Any) -> Tracked:
    if not isinstance(item, Tracked | np.ndarray | np.generic | int | float | complex):
        kind = "function" if callable(item) else type(item).__name__
        raise ReferenceExecutionError(f"returns a {kind}, not a tensor")
    return track(item)


def _undone_upcast(call: Call, y: Tracked) -> np.dtype | None:
    """A float64 that no input or attribute asks for is the reference's own care, not the kernel's type."""
    own, tested = y.parts[0].dtype, current().default_float
    if not y.is_float or own.itemsize < 8 or own == tested:
        return None
    named = [
        value for value in (call.operator.defaults | call.attributes).values() if isinstance(value, np.dtype)
    ]
    if own in map(part_type, [*named, *(tensor.values.dtype for tensor in call.tensors.values())]):
        return None
    return complex_type(tested) if y.is_complex else tested


def _stored(output: Tracked, dtype: np.dtype | None) -> Tracked:
    """The final rounding is allowed for anyway, so a float only changes its name."""
    if dtype is None:
        return output
    if is_complex(dtype):
        return Complex(*(_stored(part, part_type(dtype)) for part in as_complex(output).parts))
    if not is_float(dtype) or dtype.itemsize == 1 or output.is_complex:
        return astype(output, dtype)
    y = as_float(output)
    return widened(y, dtype) if holds_all_of(dtype, y.dtype) else replace(y, dtype=dtype, is_weak=False)


def _with_slack(y: Tracked, slack: Array | None) -> Tracked:
    if isinstance(y, Complex):
        return Complex(_with_slack(y.re, slack), _with_slack(y.im, slack))
    fits = slack is not None and np.broadcast_shapes(slack.shape, y.shape) == y.shape
    return replace(y, slack=np.broadcast_to(plus(y.slack, slack), y.shape), is_tame=False) if fits else y


def find_truth(call: Call, dtype: np.dtype, accuracy: Accuracy, **limits: float) -> Truth:
    """What each output may be. `dtype` is the one under test, and `limits` are those of a Trace."""
    operator = call.operator
    floats = [tensor.values.dtype for tensor in call.tensors.values()]
    narrowest, opens_made_nan = narrowest_float(floats), True
    while True:
        with tracing(dtype, narrowest, accuracy, opens_made_nan=opens_made_nan, **limits) as trace:
            outputs, is_tuple = run_reference(call, tracked_scope(call))
            # Only a run shows the outputs' types, and whether the reference is a single operation.
            floats += [*trace.narrow_casts, *(y.dtype for y in outputs if not y.is_weak)]
            needed = narrowest_float(floats)
            judges_nan = opens_made_nan and trace.has_made_nan and trace.steps == 1
            restricted = accuracy.restrict_to_outputs(y.dtype for y in outputs)
            if judges_nan or needed != narrowest or restricted is not accuracy:
                narrowest, opens_made_nan, accuracy = needed, opens_made_nan and not judges_nan, restricted
                continue
            tolerance = accuracy.tolerance or (
                operator.tolerance.get(dtype.name) if operator.tolerance else None
            )
            inputs = [tensor.values for tensor in call.tensors.values() if is_inexact(tensor.values.dtype)]
            if trace.is_elementwise and trace.steps > 2 and len(inputs) > 1:
                outputs = [_with_slack(y, slack_of_extremes(inputs)) for y in outputs]
            margin = FORMULA_MARGIN if trace.steps > 2 else 1
            expected = [expect(y, trace.precision, tolerance, trace.steps, margin) for y in outputs]
        return Truth(expected, is_tuple, trace.is_elementwise, trace.steps <= 1, narrowest, trace.note)
