"""Decides whether calls prove a kernel wrong, by a margin that no rounding explains.

The truth is the plain right kernel in float64. The margin is many times the worst error of any honest
style on the same call, plus many units of rounding. It owes nothing to the harness under test.
"""

import ml_dtypes
import numpy as np

from detection.calls import FRESH, in_float64
from detection.faults.fault import KernelError
from detection.kernels.assembly import tensors_in
from detection.kernels.primitives import is_float, load
from detection.styles import STYLES, offers
from detection.views import FILLER

HONEST_ERRORS = 8
COMPUTE_EPSILONS = 64
STORED_EPSILONS = 4
# One IEEE operation errs by half an epsilon at most, so here a little more is already proof.
CORRECTLY_ROUNDED = {"add": 0.75, "multiply": 0.75}
GUARD = 16


def _measured(call, result):
    outputs = tensors_in(result)
    return tensors_in(call.measure(*outputs)) if call.measure else outputs


def _rounding(name, truth, dtype):
    stored, computed = ml_dtypes.finfo(dtype), np.finfo(load(np.zeros(0, dtype)).dtype)
    relative = COMPUTE_EPSILONS * float(computed.eps) + CORRECTLY_ROUNDED.get(name, STORED_EPSILONS) * float(
        stored.eps
    )
    return relative * np.abs(truth) + float(computed.tiny) + float(stored.smallest_subnormal)


@np.errstate(all="ignore")
def _differs(name, got, truth, honest):
    if (got.shape, got.dtype) != (honest[0].shape, honest[0].dtype):
        return True
    if not is_float(got.dtype):
        return bool(((got != truth) & np.all([each == truth for each in honest], 0)).any())
    rounding = _rounding(name, truth, got.dtype)
    got, honest = got.astype(np.float64), np.array(honest, np.float64)

    def error(y):
        same = (y == truth) | (np.isnan(y) & np.isnan(truth))
        return np.where(same, 0, np.nan_to_num(np.abs(y - truth), nan=np.inf, posinf=np.inf))

    settled = np.isfinite(error(honest)).all(0)
    margin = HONEST_ERRORS * error(honest).max(where=settled, initial=0) + np.nan_to_num(rounding)
    return bool((settled & (error(got) > margin)).any())


def is_wrong(name, dtype, call, result):
    def run(style, inputs):
        return _measured(call, getattr(style, name)(*inputs, **call.attributes))

    inputs = call.inputs(dtype)
    truth = run(STYLES["plain"], in_float64(inputs))
    honest = [run(style, inputs) for style in STYLES.values() if offers(style, name, dtype)]
    got = _measured(call, result)
    return len(got) != len(truth) or any(
        _differs(name, *each) for each in zip(got, truth, zip(*honest, strict=True), strict=True)
    )


def _snapshot(tensors):
    return [x.tobytes() for x in tensors_in(tensors)]


def _out_and_guard(call, inputs):
    if call.out != FRESH:
        return inputs[call.out], []
    memory = np.full(inputs[0].size + GUARD, FILLER, inputs[0].dtype)
    return memory[:-GUARD].reshape(inputs[0].shape), memory[-GUARD:]


def proves_wrong(kernel, name, dtype, calls):
    """Whether a call raises, gives a wrong result, or changes an input, an earlier result or a guard."""
    results = []
    for call in calls:
        inputs, attributes, guard = call.inputs(dtype), dict(call.attributes), []
        if call.out is not None:
            attributes["out"], guard = _out_and_guard(call, inputs)
        watched = [guard, *results, *(x for i, x in enumerate(inputs) if i != call.out)]
        before = _snapshot(watched)
        try:
            results.append(kernel(*inputs, **attributes))
        except KernelError:
            return True
        if _snapshot(watched) != before or is_wrong(name, dtype, call, results[-1]):
            return True
    return False
