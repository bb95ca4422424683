"""Inferred shapes and dtypes are the real ones, and invalid input is given none."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from opconform.backend.conduct import Fault, Raised
from opconform.backend.inferred import is_slot, slots_in
from opconform.checks.bench import Bench
from opconform.checks.comparing import check_metadata
from opconform.checks.finding import Finding, combine_findings, fail_call
from opconform.checks.indices import narrowed
from opconform.checks.trial import Trial
from opconform.dtypes import is_inexact
from opconform.oracle.truth import output_names
from opconform.results import FailureCode


def applies(bench: Bench) -> bool:
    return True


def lacks(bench: Bench) -> str | None:
    backend, operator = bench.side.backend, bench.operator
    has_any = backend.kernel(operator, "_infer") or _infers_gradients(bench)
    return None if has_any else f"{backend.name} has no {operator.op}_infer"


def _infers_gradients(bench: Bench) -> bool:
    return bench.has_gradient and bool(bench.side.backend.kernel(bench.operator, "_grad_infer"))


def judge(trial: Trial) -> Finding | None:
    if not trial.invalid:
        return combine_findings(trial.case, chain(_of_outputs(trial), _of_gradients(trial)))
    # What is invalid for its values, inference need not read.
    if trial.invalid.inputs or not trial.bench.side.backend.kernel(trial.operator, "_infer"):
        return None
    try:
        answer = trial.bench.side.backend.infer(trial.case)
    except Raised:
        return Finding(is_telling=False)
    return fail_call(
        trial.case, FailureCode.ACCEPTED_INVALID, f"it inferred {answer} though {trial.invalid.reason}"
    )


def _of_outputs(trial: Trial) -> Iterator[Finding]:
    backend, real = trial.bench.side.backend, trial.slot_list
    if not backend.kernel(trial.operator, "_infer"):
        return
    inferred = [slot for _, slot in slots_in("", backend.infer(trial.case))]
    if len(inferred) != len(real):
        raise Fault(f"it inferred {len(inferred)} outputs, expected {len(real)}")
    if inferred == (narrow := narrowed(trial.case, trial.bench.side.terms.index_dtype, real)):
        real = narrow
    names = output_names(trial.operator, len(real), isinstance(trial.slots, list))
    yield from map(partial(_compare, trial), names, inferred, real, strict=True)


def _of_gradients(trial: Trial) -> Iterator[Finding]:
    if not _infers_gradients(trial.bench) or not any(is_inexact(dtype) for _, dtype in trial.slot_list):
        return
    answer = trial.bench.side.backend.infer(trial.case, trial.dy)
    parts = zip(trial.operator.inputs, [answer] if is_slot(answer) else answer or (), strict=False)
    inferred = {label: slot for name, part in parts for label, slot in slots_in(name, part)}
    for label, tensor in trial.case.tensors.items():
        if trial.operator.gradient.is_needed(label) and is_inexact(tensor.values.dtype):
            real = tensor.values.shape, tensor.values.dtype
            yield _compare(trial, f"d{label}", inferred.get(label, (None, None)), real)


def _compare(trial: Trial, name: str, inferred: tuple[Any, Any], real: tuple[Any, np.dtype]) -> Finding:
    failure = check_metadata(trial.case, name, inferred, real)
    return failure.update_violations(context="the inferred ") if failure else Finding()
