"""The reference is numerically stable: its allowance is not far above what the function itself demands.

Any kernel may be off by as much as the result moves when the inputs move by a few units in the last place.
That is the function's conditioning, and no fault of the formula. Nor is an error that is small beside the
inputs, or beside 1, as in the tail of 1 + erf(x). A formula is unstable where its allowance is far
above both, and so is the error that it really makes when NumPy runs it as a kernel would.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np

from opconform.cases.case import Case, Rejected
from opconform.cases.choices import simplest
from opconform.cases.draft import Subject, make_case
from opconform.cases.samples import PLAIN
from opconform.checks.comparing import first_of
from opconform.checks.messages import show_inputs
from opconform.dtypes import DTYPES, Array, element_name, float_limits, is_float
from opconform.lint.specimen import Specimen, as_a_kernel, truth_of, with_values
from opconform.oracle.expected import Expected
from opconform.oracle.truth import BrokenReference, output_names
from opconform.spec.document import Mistake

_EXCESS = 300  # times what the conditioning demands
_REAL_EXCESS = 20  # the same, for a real error, which is well under its bound
_USELESS = 0.05  # of the value
_CASES_PER_PROBE, _NUDGES, _SHARE = 6, 4, 0.3


@dataclass(frozen=True)
class _Probe:
    """Values that show one kind of instability."""

    centre: float
    spread: float
    advice: str

    @property
    def is_tiny(self) -> bool:
        return not self.centre and self.spread < 1

    def floor(self, typical: float) -> float:
        """In units of eps, the error that no formula is blamed for, among results of a typical size."""
        lost_to_the_offset = typical * abs(self.centre) / self.spread
        return 4 * self.spread if self.is_tiny else 1 + lost_to_the_offset


def _probes(dtype: np.dtype, largest: float) -> list[_Probe]:
    eps, overflows = float_limits(dtype).eps, log(float_limits(dtype).largest) + 6
    cancels, subtracts = "it subtracts nearly equal numbers", "subtract the mean first"
    probes = [
        _Probe(0, 8 * eps, f"{cancels}; use expm1, log1p or the like"),
        _Probe(overflows, 1, "an intermediate overflows; subtract the maximum, or use logaddexp or expit"),
        _Probe(
            -overflows - 20, 1, "an intermediate leaves the range; subtract the maximum, or use log_expit"
        ),
        *(_Probe(size, size * eps ** (2 / 3), f"{cancels}; {subtracts}") for size in (90, 900, 9e3, 3e5)),
        _Probe(0, 1 / eps, f"{cancels}, or an intermediate overflows"),
    ]
    return [probe for probe in probes if abs(probe.centre) + probe.spread < largest]


@dataclass(frozen=True, eq=False)
class _Closed(Case):
    """What the spec leaves open on purpose is no instability."""

    def scope(self, *view: Any) -> dict[str, Any]:
        return super().scope(*view) | {"open_where": lambda mask, result: result}


def findings(specimen: Specimen) -> Iterator[Mistake]:
    listed = specimen.kinds[0]
    if not specimen.operator.reference or not is_float(listed):
        return
    dtype = listed if listed.itemsize > 2 else DTYPES["float32"]  # in which kernels compute
    cases, random = list(specimen.cases(listed, 3 * _CASES_PER_PROBE)), np.random.default_rng(0)
    subject = Subject(specimen.operator, listed, PLAIN)

    def attempt(probe: _Probe, turn: int, alone: int | None) -> str | None:
        case = _probed(subject, cases[turn % len(cases)], probe, alone, random)
        return _instability(case, dtype, probe, random)

    for number, probe in enumerate(_probes(dtype, float_limits(listed).largest) if cases else ()):
        for turn in range(number * _CASES_PER_PROBE, (number + 1) * _CASES_PER_PROBE):
            alone = turn // 2 if turn % 2 and len(specimen.operator.inputs) > 1 else None
            if not (problem := attempt(probe, turn, alone)):
                continue
            # It must show again, to be no accident of one draw. Among ordinary inputs, a small one is lost
            # in any sum, as in a + (b - a) * t where t is 1, so there it must show in other cases too.
            again = range(turn + 1, turn + 5) if alone is not None and probe.is_tiny else [turn] * 4
            if sum(bool(attempt(probe, other, alone)) for other in again) >= 3:
                yield ("reference",), f"it is numerically unstable, since {probe.advice}: {problem}"
                return


def _probed(
    subject: Subject, case: Case, probe: _Probe, alone: int | None, random: np.random.Generator
) -> Case | None:
    """The probe goes into all float inputs, or into one. The generator holds it to ranges and conditions."""
    draws = case.recipe.draws
    labels = [label for label in case.tensors if label in draws and is_float(draws[label].dtype)]
    for label in labels if alone is None or not labels else [labels[alone % len(labels)]]:
        values = probe.centre + probe.spread * random.normal(size=draws[label].shape)
        draws = draws | {label: np.asarray(values).astype(draws[label].dtype)}
    with suppress(Rejected):
        made = make_case(subject, simplest, replace(case.recipe, draws=draws))
        return _Closed(made.operator, made.inputs, made.attributes, made.sizes)
    return None


def _instability(
    case: Case | None, dtype: np.dtype, probe: _Probe, random: np.random.Generator
) -> str | None:
    if case is None or not (truth := truth_of(case := _widened(case, dtype, probe), dtype)):
        return None
    names = output_names(case.operator, len(truth.outputs), truth.is_tuple)
    for place, y in enumerate(truth.outputs):
        if not is_float(y.dtype) or y.dtype.itemsize != dtype.itemsize:  # then it is computed in another
            continue
        size, limits = np.abs(y.value), float_limits(y.dtype)
        counts = (size > limits.smallest_normal**0.5) & (size < limits.largest**0.5)
        is_declared = dtype.name in case.operator.tolerance
        is_wide = counts & (np.isinf(y.allowance) if is_declared else y.allowance > _USELESS * size)
        if not _is_common(is_wide, counts) or not (outputs := as_a_kernel(case, truth)):
            continue
        demanded = _conditioning(case, dtype, place, y, random) + size * limits.eps
        excused = demanded + limits.eps * probe.floor(np.median(size[counts]))
        errs = ~(np.abs(outputs[place] - y.value) <= _REAL_EXCESS * excused)
        is_unstable = is_wide & errs & (y.allowance > _EXCESS * excused) & (demanded < size / 4)
        if _is_common(is_unstable, counts):
            index = first_of(is_unstable)
            room = "anything" if np.isinf(y.allowance[index]) else f"off by {float(y.allowance[index]):.1g}"
            inputs = show_inputs(case, at=(index, y.value.shape) if truth.is_elementwise else None)
            return (
                f"{element_name(names[place], index)} = {float(y.value[index]):.3g} may be {room}, "
                f"where the function itself demands {float(demanded[index]):.1g}, in {dtype} {inputs}"
            )
    return None


def _floats(case: Case) -> dict[str, Array]:
    return {label: t.values for label, t in case.tensors.items() if is_float(t.values.dtype)}


def _widened(case: Case, dtype: np.dtype, probe: _Probe) -> Case:
    """A tiny float16 has so few bits that float32 would add it exactly, so it is given more."""
    scale = 0.97 if probe.is_tiny else 1
    return with_values(
        case, {n: x.astype(dtype) * scale for n, x in _floats(case).items() if x.itemsize <= 2}
    )


def _is_common(mask: Array, among: Array) -> bool:
    return bool(mask.any() and mask.sum() >= _SHARE * among.sum())


def _conditioning(case: Case, dtype: np.dtype, place: int, y: Expected, random: np.random.Generator) -> Array:
    """How far an output moves when each input does by a few units in the last place."""

    def nudged(x: Array) -> Array:
        return (x * (1 + random.choice([-2, 2], x.shape) * float_limits(x.dtype).eps)).astype(x.dtype)

    moves = []
    for _ in range(_NUDGES):
        truth = None
        with suppress(BrokenReference):
            truth = truth_of(with_values(case, {n: nudged(x) for n, x in _floats(case).items()}), dtype)
        fits = truth and [each.value.shape for each in truth.outputs[place : place + 1]] == [y.value.shape]
        moves.append(np.abs(truth.outputs[place].value - y.value) if truth and fits else y.value + np.inf)
    return np.max(moves, axis=0)
