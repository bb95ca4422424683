"""A declared tolerance is one that a right kernel can meet."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases.case import Case
from opconform.checks.comparing import first_of
from opconform.checks.messages import show_inputs
from opconform.dtypes import Array, compute_type, element_name, float_limits, is_float, is_inexact, show
from opconform.lint.specimen import Specimen, as_a_kernel, rounded, truth_of
from opconform.oracle.expected import Expected
from opconform.oracle.truth import BrokenReference, output_names
from opconform.spec.document import Mistake
from opconform.spec.fields import Tolerance

_CASES = 8


def findings(specimen: Specimen) -> Iterator[Mistake]:
    declared = specimen.operator.tolerance
    dtypes = [dtype for dtype in specimen.dtypes if is_inexact(dtype) and dtype.name in declared]
    too_tight = {
        dtype.name: why for dtype in dtypes if (why := _below_rounding(specimen, dtype, declared[dtype.name]))
    }
    if too_tight:
        first, why = next(iter(too_tight.items()))
        which = f"in {first}, " if len(too_tight) > 1 else ""
        yield (
            ("tolerance",),
            f"it would fail a correctly rounded kernel in {', '.join(too_tight)}: {which}{why}",
        )
    elif problem := next(
        filter(None, (_fails_own_formula(specimen, d) for d in dtypes if is_float(d))), None
    ):
        yield ("tolerance",), f"it would fail a kernel that rounds each step of the reference: {problem}"


def _stated(tolerance: Tolerance, size: Any, dtype: np.dtype) -> Any:
    """As written, before the harness widens it to correct rounding."""
    unit = float_limits(dtype).eps * 2.0 ** np.floor(np.log2(size))
    return np.maximum(tolerance.ulp * unit, tolerance.atol + tolerance.rtol * size)


def _below_rounding(specimen: Specimen, dtype: np.dtype, tolerance: Tolerance) -> str | None:
    if tolerance == Tolerance() or tolerance.ulp >= 0.5:
        return None
    if not specimen.operator.reference:
        half, allowed = float_limits(dtype).eps / 2, _stated(tolerance, 1.0, dtype)
        return (
            f"rounding moves a result near 1 by {half:.2g}, and it allows {allowed:.2g}"
            if allowed < half
            else None
        )
    for _, truth in specimen.truths(dtype, _CASES):
        for y in (y for y in truth.outputs if is_inexact(y.dtype)):
            size, limits = np.abs(y.value), float_limits(y.dtype)
            moved = np.abs(rounded(y).astype(y.value.dtype) - y.value)
            allowed = _stated(tolerance, size, y.dtype)
            fails = (moved > allowed) & (size >= limits.smallest_normal) & (size <= limits.largest)
            if fails.any():
                result, move, room = (float(part[first_of(fails)]) for part in (size, moved, allowed))
                return f"rounding moves a result of {result:.4g} by {move:.2g}, and it allows {room:.2g}"
    return None


def _fails_own_formula(specimen: Specimen, dtype: np.dtype) -> str | None:
    """One library function can be correctly rounded, so only formulas and sums are tried."""
    if dtype != compute_type(dtype) and "float32" in specimen.operator.dtypes and _is_shared(specimen, dtype):
        return None
    for case, truth in specimen.truths(dtype, _CASES):
        if truth.is_elementwise and truth.is_one_operation:
            return None
        names = output_names(case.operator, len(truth.outputs), truth.is_tuple)
        for place, got in enumerate(as_a_kernel(case, truth)):
            y = truth.outputs[place]
            if (wrong := _faults(y, got)) is not None and _passes_if_derived(case, dtype, place, got):
                index = first_of(wrong)
                element = f"{element_name(names[place], index)} = {show(got[index])}"
                return f"in {dtype}, {element}, expected {y.describe(index)}, {show_inputs(case)}"
    return None


def _is_shared(specimen: Specimen, dtype: np.dtype) -> bool:
    """With float32, which then is the harder to meet."""
    return specimen.operator.tolerance[dtype.name] == specimen.operator.tolerance.get("float32")


def _faults(y: Expected, got: Array) -> Array | None:
    return y.compare(got).wrong if is_float(y.dtype) and got.shape == y.value.shape else None


def _passes_if_derived(case: Case, dtype: np.dtype, place: int, got: Array) -> bool:
    """Whether the declared tolerance alone is to blame."""
    try:
        truth = truth_of(replace(case, operator=case.operator.model_copy(update={"tolerance": {}})), dtype)
    except BrokenReference:  # a PyTorch reference that is not traced has no other allowance
        return True
    return truth is not None and _faults(truth.outputs[place], got) is None
