"""Turns the failure groups of a check into what the report shows and saves."""

from collections.abc import Callable
from dataclasses import replace

from opconform.cases.case import Case
from opconform.cases.saved import SavedCase, encode
from opconform.checks.bench import Bench
from opconform.checks.known_failures import CaseFailure
from opconform.results import Failure, Severity
from opconform.runner.failures.baseline_builder import BaselineBuilder
from opconform.runner.failures.causes import what_matters
from opconform.runner.failures.failure_log import FailingCase, FailureGroup
from opconform.runner.failures.records import record_failure
from opconform.runner.failures.retrial import Retrial
from opconform.runner.failures.shrink import shrink
from opconform.runner.jobs import Counterexample
from opconform.runner.picture import picture

_RERUNS, _PATIENT_RERUNS = 4, 20


def make_counterexample(
    summary: Failure,
    check: str,
    calls: list[Case],
    failure: CaseFailure,
    remarks: tuple[str, ...],
    first: CaseFailure | None = None,
) -> Counterexample:
    """Return `summary` with the details of one failing case. `first` is the failure before shrinking."""
    bench = failure.analysis.bench
    detailed = replace(
        summary,
        message=failure.message,
        input_shapes=[list(tensor.values.shape) for tensor in calls[-1].tensors.values()],
        case_file=f"cases/{bench.operator.op}-{bench.dtype.name}-{check}.npz",
        picture=picture(calls[-1], failure, first or failure),
    )
    return Counterexample(detailed, remarks, encode(SavedCase(bench.dtype.name, check, calls)))


def describe_failures(
    bench: Bench,
    check: str,
    groups: list[FailureGroup],
    case_count: int,
    make_retrial: Callable[[FailingCase], Retrial | None],
) -> tuple[list[Failure], list[Counterexample]]:
    """Return a summary of each group, and the forms of the first group from the smallest to the surest."""
    summaries: list[Failure] = []
    forms: list[Counterexample] = []
    builder = BaselineBuilder(bench, groups, case_count)
    for group in groups:
        summary = group.summarize()
        if group.known:
            smallest = group.smallest
            forms = forms or [make_counterexample(summary, check, [smallest.case], smallest.failure, ())]
            summaries.append(summary)
            continue
        records = builder.get_uncovered_records(group)
        if not summaries or (records and group.severity.rank <= Severity.PRECISION.rank):
            own_forms, shrunk = _shrink_group(summary, check, group.first, make_retrial(group.first))
            forms = forms or own_forms
            if shrunk:
                records.append(record_failure(shrunk))
                input_shapes = own_forms[0].failure.input_shapes
                summary = replace(summary, message=shrunk.message, input_shapes=input_shapes)
        summaries.append(replace(summary, baselines=builder.cover(group, records)))
    return summaries, [
        replace(f, failure=replace(f.failure, baselines=summaries[0].baselines)) for f in forms
    ]


def _shrink_group(
    summary: Failure, check: str, first: FailingCase, retrial: Retrial | None
) -> tuple[list[Counterexample], CaseFailure | None]:
    """Return the forms of a failure, and the shrunk one if there is any."""

    def make_form(calls: list[Case], failure: CaseFailure, *remarks: str) -> Counterexample:
        return make_counterexample(summary, check, calls, failure, remarks, first.failure)

    case, failure = first.case, first.failure
    earlier = "the call" if len(first.earlier) == 1 else "the calls"
    with_earlier = make_form([*first.earlier, case], failure, f"it needs {earlier} before it, saved with it")
    if retrial is None or not retrial.has_time:
        return [make_form([case], failure), with_earlier], None
    reruns = [bool(retrial.fails(case)) for turn in range(_RERUNS) if not turn or retrial.has_time]
    if all(reruns):
        smallest, shrunk = shrink(retrial, case, failure)
        remarks = what_matters(retrial, smallest, shrunk)
        return [make_form([smallest], shrunk, *remarks), make_form([case], failure), with_earlier], shrunk
    reruns += [bool(retrial.fails(case)) for _ in range(_PATIENT_RERUNS) if retrial.has_time]
    if not any(reruns):
        return [with_earlier], None
    remark = f"it shows only sometimes: in {sum(reruns)} of {len(reruns)} reruns"
    return [replace(make_form([case], failure, remark), is_sure=False)], None
