"""PyTorch references. Importing this imports torch."""

from typing import Any

from opconform.backend.call import Call
from opconform.oracle.pytorch.in_double import run_in_double
from opconform.oracle.pytorch.traced import run_traced
from opconform.oracle.trace import Untrackable, current


def run_torch_reference(call: Call, scope: dict[str, Any]) -> Any:
    """Traced if it can be. Else it runs in float64, and the spec must say how far a kernel may be off."""
    operator, trace = call.operator, current()
    assert operator.torch_reference
    operator.torch_reference.load()
    tensors = {name: scope[name] for name in operator.inputs}
    try:
        trace.note = "the PyTorch reference was traced onto the oracle"
        return run_traced(call, tensors)
    except Untrackable as obstacle:
        # Lint also tries dtypes that the spec does not list.
        names = [trace.dtype.name] if trace.dtype.name in operator.dtypes else operator.dtypes
        if not (declared := [operator.tolerance[name] for name in names if name in operator.tolerance]):
            fallback = (
                f"or declare a `tolerance` for {trace.dtype}, and the reference runs in float64 instead"
            )
            advice = "; ".join(filter(None, (obstacle.advice, fallback)))
            raise Untrackable(obstacle.cause, advice).with_traceback(obstacle.__traceback__) from None
        cause = obstacle.cause
        trace.note = f"the PyTorch reference ran in float64 under the declared tolerance, since {cause}"
    return run_in_double(call, tensors, declared[0])
