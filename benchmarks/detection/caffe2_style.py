"""The baseline: operator tests as Caffe2 writes them. `python -m detection.caffe2_style` prints its score.

It runs 100 small contiguous examples against a float64 reference with a fixed tolerance, and checks
gradients by central differences on the first and last three elements of each input. Doubts are settled in its
favour: it also checks shapes and dtypes, runs in place where it can, and draws a random `dy`.
"""

import inspect
from collections import Counter

import numpy as np

from detection.calls import in_float64
from detection.faults import FAULTS
from detection.kernels.assembly import FLOATS, map_tensors, tensors_in
from detection.kernels.primitives import is_float, load
from detection.samples import sample
from detection.styles import STYLES

EXAMPLES = 100
TOLERANCE = 1e-4
HALF_TOLERANCE = 1e-2
STEP = 0.05
THRESHOLD = 0.005
ENDS = 3

REFERENCE = vars(STYLES["plain"])


def _tolerance(dtype):
    return HALF_TOLERANCE if dtype in ("float16", "bfloat16") else TOLERANCE


def _close(got, expected, tolerance):
    if not is_float(got.dtype):
        return np.array_equal(got, expected)
    return np.allclose(got.astype(np.float64), expected, tolerance, tolerance, equal_nan=True)


def _outputs(op, result):
    # A test's author would sort what comes in no set order.
    return [np.sort(load(result)).astype(result.dtype)] if op == "unique_values" else tensors_in(result)


def _forward_fails(kernel, op, dtype, seed):
    call = sample(op, dtype, seed)
    inputs = call.inputs(dtype)
    expected = _outputs(op, REFERENCE[op](*in_float64(inputs), **call.attributes))
    forms = [(y.shape, y.dtype) for y in tensors_in(REFERENCE[op](*inputs, **call.attributes))]
    choices = [{}]
    if "out" in inspect.signature(kernel).parameters:
        choices += [{"out": x} for x in tensors_in(inputs) if (x.shape, x.dtype) == forms[0]]
    got = _outputs(op, kernel(*inputs, **call.attributes, **choices[seed % len(choices)]))
    if [(y.shape, y.dtype) for y in got] != forms:
        return True
    return not all(_close(*pair, _tolerance(dtype)) for pair in zip(got, expected, strict=True))


def _difference(forward, dy, inputs, attributes, which, element):
    def loss(step):
        # 16-bit rounding would drown a difference, so those are taken in float32.
        moved = map_tensors(lambda x: load(x).copy(), inputs)
        _floats(moved)[which].flat[element] += step
        outputs = _floats(forward(*moved, **attributes))
        return sum(
            (y * weight).sum() for y, weight in zip(*in_float64([outputs, tensors_in(dy)]), strict=True)
        )

    return (loss(STEP) - loss(-STEP)) / (2 * STEP)


def _floats(value):
    return [x for x in tensors_in(value) if is_float(x.dtype)]


def _gradient_fails(kernels, op, dtype, seed):
    call = sample(f"{op}_grad", dtype, seed)
    dy, *inputs = call.inputs(dtype)
    gradients = _floats(kernels[f"{op}_grad"](*call.inputs(dtype), **call.attributes))
    if [g.shape for g in gradients] != [x.shape for x in _floats(inputs)]:
        return True
    threshold = max(THRESHOLD, _tolerance(dtype))

    def agree(forward, gradient, tensors, which, element, threshold):
        estimate = _difference(forward, dy, tensors, call.attributes, which, element)
        return _close(gradient.flat[element], estimate, threshold)

    precise = in_float64(inputs)
    exact = _floats(REFERENCE[f"{op}_grad"](in_float64(dy), *precise, **call.attributes))
    for which, gradient in enumerate(gradients):
        elements = range(gradient.size)
        for element in sorted({*elements[:ENDS], *elements[-ENDS:]}):
            if agree(kernels[op], gradient, inputs, which, element, threshold):
                continue
            # Where even the reference comes near failing, a kink or a bend is close: an author would nudge x.
            if agree(REFERENCE[op], exact[which], precise, which, element, threshold / 2):
                return True
    return False


@np.errstate(all="ignore")
def _fails(kernels, op, dtype):
    has_gradient = f"{op}_grad" in kernels and dtype in FLOATS
    return any(
        _forward_fails(kernels[op], op, dtype, seed)
        or (has_gradient and _gradient_fails(kernels, op, dtype, seed))
        for seed in range(EXAMPLES)
    )


def catches(fault) -> bool:
    return _fails(fault.build(), fault.op, fault.dtype)


def blames(module, op, dtype) -> bool:
    """Whether the method fails an operator of a backend module; for a right one, that is a false alarm."""
    return _fails(vars(module), op, dtype)


def main():
    caught = Counter(fault.kind for fault in FAULTS if catches(fault))
    for kind, count in Counter(fault.kind for fault in FAULTS).items():
        print(f"{kind:28}{caught[kind]:4} of {count}")
    print(f"{'all':28}{caught.total():4} of {len(FAULTS)} ({caught.total() / len(FAULTS):.1%})")


if __name__ == "__main__":
    main()
