"""Kernels that remember an earlier call."""

import numpy as np

from detection.calls import call, indices, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import wrapped
from detection.kernels.assembly import map_tensors, tensors_in

fault = of_kind("state")


def shapes(tensors):
    return tuple(x.shape for x in tensors_in(tensors))


def caching_input(position):
    """Packs one input once, and reuses it while the shapes stay the same."""

    def decorator(kernel):
        packed = {}

        def cached(*tensors, **attributes):
            key = shapes(tensors)
            if key not in packed:
                packed.clear()
                packed[key] = tensors[position].copy()
            return kernel(*tensors[:position], packed[key], *tensors[position + 1 :], **attributes)

        return cached

    return wrapped(decorator)


def caching_attribute(name):
    """A plan whose key leaves out one attribute."""

    def decorator(kernel):
        plans = {}

        def planned(*tensors, **attributes):
            others = {key: value for key, value in attributes.items() if key != name}
            return kernel(
                *tensors, **plans.setdefault((shapes(tensors), repr(sorted(others.items()))), attributes)
            )

        return planned

    return wrapped(decorator)


def reusing_output(kernel):
    buffers = {}

    def pooled(*tensors, **attributes):
        y = kernel(*tensors, **attributes)
        if y.shape not in buffers:
            buffers.clear()
        buffer = buffers.setdefault(y.shape, y)
        buffer[...] = y
        return buffer

    return pooled


def never_clearing(kernel):
    """Accumulates into a workspace that is zeroed only when it is reallocated."""
    workspace = {}

    def accumulating(*tensors, **attributes):
        first, *rest = kernel(*tensors, **attributes)
        first = np.asarray(first + workspace.get(first.shape, np.zeros_like(first)))
        workspace.clear()
        workspace[first.shape] = first.copy()
        return first, *rest

    return accumulating


def stale_padding(kernel):
    """Sums a workspace rounded up to 8 elements, whose end still holds the input of a longer call."""
    workspace = np.zeros(64)

    def padded(x, **attributes):
        y = kernel(x, **attributes)
        if not 0 < x.size <= workspace.size or y.size != 1:
            return y
        workspace[: x.size] = x.ravel()
        return map_tensors(
            lambda total: total.astype(y.dtype), y + workspace[x.size : -(-x.size // 8) * 8].sum()
        )

    return padded


FIRST, SECOND, WEIGHT = noise(3, 3), noise(3, 3, seed=1), noise(3)
IMAGE = noise(1, 1, 3, 3)

FAULTS = [
    fault(
        "fc",
        "float32",
        "packed-weights-keyed-on-shape",
        caching_input(1),
        call(FIRST, FIRST, WEIGHT),
        call(FIRST, SECOND, WEIGHT),
    ),
    fault(
        "batch_norm",
        "float32",
        "folded-variance-keyed-on-shape",
        caching_input(2),
        call(FIRST, WEIGHT, WEIGHT + 2, WEIGHT, WEIGHT),
        call(FIRST, WEIGHT, WEIGHT + 9, WEIGHT, WEIGHT),
    ),
    fault(
        "elu",
        "float32",
        "plan-ignores-alpha",
        caching_attribute("alpha"),
        call([-1], alpha=1.0),
        call([-1], alpha=2.0),
    ),
    fault(
        "avg_pool2d",
        "float32",
        "plan-ignores-count-include-pad",
        caching_attribute("count_include_pad"),
        *(call(IMAGE, kernel=(2, 2), padding=(1, 1), count_include_pad=flag) for flag in (False, True)),
    ),
    fault("tanh", "float32", "output-buffer-reused", wrapped(reusing_output), call(FIRST), call(SECOND)),
    fault(
        "matmul",
        "float64",
        "output-buffer-reused",
        wrapped(reusing_output),
        call(FIRST, FIRST),
        call(FIRST, SECOND),
    ),
    fault(
        "embedding_grad",
        "float32",
        "workspace-never-cleared",
        wrapped(never_clearing),
        *[call(SECOND, FIRST, indices(0, 1, 2))] * 2,
    ),
    fault(
        "sum",
        "float32",
        "stale-padding-in-the-workspace",
        wrapped(stale_padding),
        call(np.ones(8)),
        call(np.ones(5)),
    ),
]
