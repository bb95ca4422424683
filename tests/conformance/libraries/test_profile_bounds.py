"""No `known` entry of a built-in profile excuses a gross fault that is planted inside its condition."""

from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain, islice, tee
from types import SimpleNamespace

import numpy as np
import pytest

from bugs.proofs import profiles
from opconform.backend.profile import Known, Profile
from opconform.cases.case import Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import planned_cases
from opconform.checks import gradient, reference
from opconform.checks.bench import Bench, Side
from opconform.checks.error_measurement import classify_case
from opconform.checks.known_failures import classify_failures, matches_case
from opconform.checks.masks import project_mask
from opconform.checks.trial import Trial
from opconform.dtypes import DTYPES, float_limits, integer_limits, is_inexact
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.results import FailureCode
from opconform.spec.catalogue import Catalogue

PROFILES, CATALOGUE = profiles(), Catalogue()
MAX_JOBS, MAX_CASES_PER_JOB, MAX_FAULTS_PER_JOB = 2, 60, 12
MAX_ELEMENTS, MAX_ELEMENTS_OF_LONG_SUMS = 2**11, 2**17


def is_about_values(entry):
    has_values = not {"reference", "gradient"}.isdisjoint(entry.check)
    return has_values and entry.applies_to(FailureCode.VALUE, next(iter(entry.output), None))


def is_unbounded(entry):
    """Return whether `entry` declares that the elements in its condition may hold any value."""
    return entry.max_error == np.inf


def must_reject_zeros(entry):
    """Return whether `entry` can excuse errors on ordinary inputs, but declares none as large as a zero."""
    declares_zero = "zero" in entry.gives or (entry.max_error or 0) >= 1
    return is_about_values(entry) and not declares_zero and entry.severity not in ("edge", "validation")


def parametrize_entries(predicate):
    parameters = [
        pytest.param(profile, entry, id=f"{library}-{index}-{entry.op[0]}")
        for library, profile in PROFILES.items()
        for index, entry in enumerate(profile.known)
        if predicate(entry)
    ]
    return pytest.mark.parametrize(("profile", "entry"), parameters)


@cache
def get_plan(op, dtype, max_elements):
    """Return a `tee` of the job's first cases, so that its entries share the cost of generating them."""
    subject = Subject(CATALOGUE[op], DTYPES[dtype], Limits(max_elements))
    return tee(islice(planned_cases(subject, seed=0, laps=1), MAX_CASES_PER_JOB), 1)[0]


def iterate_benches(profile, entry):
    """Yield a bench under the whole profile for each job that `entry` applies to."""
    for op in (op for op in CATALOGUE if any(fnmatchcase(op, glob) for glob in entry.op)):
        operator = CATALOGUE[op]
        for dtype in (name for name in operator.dtypes if name in entry.dtype and operator.reference):
            terms = profile.terms(op, dtype, entry.device or "cpu").about(operator)
            if entry in terms.known:
                accuracy = Accuracy(shortcuts=terms.shortcuts, tolerance=terms.tolerance)
                yield Bench(operator, DTYPES[dtype], Side(SimpleNamespace(name="planted"), terms, accuracy))


@np.errstate(all="ignore")
def make_distant_values(expected):
    """Return finite values of the dtype of `expected` that are far from it."""
    if expected.dtype == bool:
        return ~expected.value.astype(bool)
    if not is_inexact(expected.dtype):
        low, high = np.array(integer_limits(expected.dtype), expected.dtype)
        return np.where(expected.value > low // 2 + high // 2, low, high)
    finite = np.nan_to_num(expected.value, nan=0, posinf=0, neginf=0)
    peak, limit = np.abs(finite).max(initial=0), float_limits(expected.dtype).largest / 2
    if peak > limit / 500:
        raise Unjudgeable(f"{expected.dtype} has no finite value that is far from {peak}")
    magnitude = min(1e5 * (peak + 1), limit)
    return np.where(finite.real < 0, magnitude, -magnitude).astype(expected.dtype)


def make_zeros(expected):
    """Return zeros, with the sign of each expected zero: a wrong sign exceeds every `worst`."""
    correct = expected.value.astype(expected.dtype)
    return np.where(correct == 0, correct, np.zeros_like(correct))


@np.errstate(all="ignore")
def plant_fault(entry, check, trial, make_values):
    """Return the value failures of a kernel that is correct outside the condition and outputs of `entry`."""
    side, condition = trial.bench.side, entry.evaluate_when(trial.case.strided_scope)
    is_reduction = check == "reference" and not trial.bench.is_pointwise

    def corrupt_matching(expected):
        # A lost NaN or infinity exceeds every error bound, so it would be reported however wide that is.
        mask = project_mask(condition, expected.value.shape, is_reduction) & np.isfinite(expected.value)
        return np.where(mask, make_values(expected), expected.value.astype(expected.dtype))

    truth = trial.truth(side)
    if check == "reference":
        outputs = tuple(map(corrupt_matching, truth.outputs))
        finding = reference.conforms(trial, side, outputs if truth.is_tuple else outputs[0])
    else:
        trial.choices = lambda _: [y.value.astype(y.dtype) for y in truth.outputs]
        gradients = {name: corrupt_matching(g) for name, g in trial.gradient_truth(side).gradients.items()}
        finding = gradient.conforms(trial, side, gradients)
    return [
        failure
        for failure in classify_failures(check, trial.bench, trial.case, finding)
        if failure.code == FailureCode.VALUE and entry.applies_to(failure.code, failure.violation.output)
    ]


def iterate_verdicts(entry, bench, make_values, only_ordinary, max_elements):
    """Yield, for each case in which a fault can be planted inside the condition, whether it is reported."""
    checks = ("reference", "gradient") if bench.has_gradient else ("reference",)
    for case in tee(get_plan(bench.operator.op, bench.dtype.name, max_elements), 1)[0]:
        if only_ordinary and classify_case(case):
            continue
        for check in (check for check in checks if matches_case(entry, check, case)):
            try:
                failures = plant_fault(entry, check, Trial(bench, case), make_values)
            except Unjudgeable:
                continue
            if failures:
                yield any(not failure.known for failure in failures)
                break


def add_entry(bench, entry):
    terms = replace(bench.side.terms, known=(*bench.side.terms.known, entry))
    return replace(bench, side=replace(bench.side, terms=terms))


def is_fault_reported(profile, entry, make_values, only_ordinary=False):
    """Return whether a kernel that gives `make_values` inside the condition of `entry` fails.

    A search for a rare condition is slow. If the first cases do not meet it, the entry's bounds alone must
    reject the fault, so it is planted under a copy of the entry that has no condition and no severity.
    """
    applicable = (b for b in iterate_benches(profile, entry) if "reference" in entry.check or b.has_gradient)
    benches = list(islice(applicable, MAX_JOBS))
    searches = [(entry, benches, MAX_ELEMENTS)]
    if "narrow_accumulator" in entry.passes_with:  # this bound widens with the length of a sum
        searches.append((entry, benches, MAX_ELEMENTS_OF_LONG_SUMS))
    widened = entry.model_copy(update={"when": None, "severity": None})
    searches.append((widened, [add_entry(bench, widened) for bench in benches], MAX_ELEMENTS))
    for tested, its_benches, max_elements in searches:
        by_job = (iterate_verdicts(tested, b, make_values, only_ordinary, max_elements) for b in its_benches)
        verdicts = chain.from_iterable(islice(each, MAX_FAULTS_PER_JOB) for each in by_job)
        if (first := next(verdicts, None)) is not None:
            return first or any(verdicts)
    pytest.fail(f"no fault could be planted in {entry.op} for: {entry.reason}")


@parametrize_entries(lambda entry: True)
def test_entry_has_category_severity_and_bound(profile, entry):
    assert entry.category
    assert entry.severity
    assert entry.when or entry.passes_with or entry.worst or entry.max_error is not None
    if is_about_values(entry):
        assert entry.passes_with or entry.worst or entry.max_error is not None or entry.gives
        assert entry.when or not is_unbounded(entry)


@parametrize_entries(lambda entry: is_about_values(entry) and not is_unbounded(entry))
def test_gross_fault_inside_condition_fails(profile, entry):
    assert is_fault_reported(profile, entry, make_distant_values)


@parametrize_entries(must_reject_zeros)
def test_zeros_inside_condition_fail_on_ordinary_inputs(profile, entry):
    assert is_fault_reported(profile, entry, make_zeros, only_ordinary=True)


@pytest.mark.parametrize(
    ("make_values", "keys"),
    [
        (make_distant_values, {"when": "x > 0", "max_error": 1e30}),
        (make_distant_values, {"when": "x.size > 10**9", "max_error": 1e30, "severity": "edge"}),
        (make_distant_values, {"when": "is_nan(x)", "max_error": 1e30, "gives": "finite"}),
        (make_distant_values, {"check": "gradient", "output": "dx", "max_error": 1e30}),
        (make_distant_values, {"op": "abs", "dtype": "int32", "max_error": 1e30}),
        (make_distant_values, {"op": "log", "max_error": 1e30}),
        (make_zeros, {"when": "x > 0", "worst": 1e10}),
        (make_zeros, {"when": "x.size > 10**9", "worst": 1e10}),
        (
            make_zeros,
            {"op": "sum", "dtype": "bfloat16", "passes_with": "narrow_accumulator"}
            | {"when": "x.size > 4000 and x.ndim == 1 and axis != () and dtype is None"},
        ),
    ],
)
def test_fault_under_too_wide_entry_is_not_reported(make_values, keys):
    entry = Known.model_validate({"op": "tanh", "dtype": "float32", "reason": "Too wide."} | keys)
    assert not is_fault_reported(Profile(known=[entry]), entry, make_values, make_values is make_zeros)
