"""With `out=` an input, the result is what the spec allows, and so is the gradient after it."""

from collections.abc import Iterator

from opconform.backend.call import Tensor
from opconform.checks import gradient, parity, reference
from opconform.checks.bench import Bench, Side
from opconform.checks.finding import NOTHING, Finding, combine_findings
from opconform.checks.trial import Trial
from opconform.dtypes import Array
from opconform.oracle.trace import Unjudgeable

_ROOM_TO_REMEMBER = 1024  # elements: a kernel that keeps a tensor for its gradient does so at any size


def applies(bench: Bench) -> bool:
    return bool(bench.operator.in_place)


def lacks(bench: Bench) -> str | None:
    kernel = bench.side.backend.kernel(bench.operator)
    return None if kernel and kernel.takes_out else f"{bench.operator.op} has no parameter `out`"


def judge(trial: Trial) -> Finding | None:
    if trial.invalid:
        return None
    targets = [
        name
        for name in trial.operator.in_place
        if isinstance(tensor := trial.case.inputs[name], Tensor)
        and trial.slots == (tensor.values.shape, tensor.values.dtype)
        and tensor.layout != "expanded"  # whose elements share their memory
    ]
    findings = (finding for name in targets for finding in _findings(trial, name))
    return combine_findings(trial.case, findings) if targets else None


def _findings(trial: Trial, name: str) -> Iterator[Finding]:
    side, operator = trial.bench.side, trial.operator
    finding = _conforms(trial, side, side.backend.forward_in_place(trial.case, name))
    if finding.violations:
        # What is wrong out of place too is the reference check's fault, and known if that is.
        is_shared = _conforms(trial, side, trial.outputs(side)).violations
        owners = ((side, "reference"),) if is_shared else ()
        finding = finding.update_violations(context=f"with out={name}, ", owners=owners)
    yield finding
    is_worth_it = trial.case.elements <= _ROOM_TO_REMEMBER and not trial.case.recipe.is_refill
    if is_worth_it and trial.bench.has_gradient and side.backend.kernel(operator, "_grad"):
        yield _gradient_after(trial, side, name)


def _conforms(trial: Trial, side: Side, result: Array) -> Finding:
    if trial.operator.reference or trial.operator.properties:
        return reference.conforms(trial, side, result)
    return parity.agree(trial, [side, side], [result, trial.outputs(side)])


def _gradient_after(trial: Trial, side: Side, name: str) -> Finding:
    """It differs from the plain one only if the forward call kept a tensor that it then overwrote."""
    try:
        after = trial.call_gradients(side)
        trial.call(side, trial.case)
        plain = trial.call_gradients(side)
        if all(label in after and after[label].tobytes() == g.tobytes() for label, g in plain.items()):
            return NOTHING
        finding = gradient.conforms(trial, side, after)
        if not finding.violations or gradient.conforms(trial, side, plain).violations:
            return NOTHING
    except NotImplementedError, Unjudgeable:
        return NOTHING
    return finding.update_violations(context=f"after a call with out={name}, ")
