"""Empty tensors, rank 0, and outputs that nothing writes."""

import numpy as np

from detection.calls import FRESH, call, indices, noise
from detection.faults.fault import KernelError, of_kind
from detection.faults.recipes import UNWRITTEN, edit, when, with_result, wrapped, writing

fault = of_kind("empty and unwritten")


def is_empty(x):
    return x.size == 0


def refusing(kernel):
    def launch(*tensors, **attributes):
        raise KernelError("invalid configuration: a grid of no blocks")

    return launch


def write_nonzeros(out, result):
    np.copyto(out, result, where=result != 0)


GARBAGE = with_result(lambda y: np.full_like(y, 3))
NO_COLUMNS, NO_ROWS = np.zeros((2, 0)), np.zeros((0, 2))

FAULTS = [
    fault(
        "matmul",
        "float32",
        "no-inner-terms-leaves-garbage",
        when(is_empty, GARBAGE),
        call(NO_COLUMNS, NO_ROWS),
    ),
    fault(
        "fc",
        "float32",
        "no-inner-terms-skips-the-bias",
        when(is_empty, UNWRITTEN),
        call(NO_COLUMNS, NO_COLUMNS, [1, 2]),
    ),
    fault("prod", "float32", "empty-product-is-zero", when(is_empty, UNWRITTEN), call(NO_COLUMNS, axis=1)),
    fault("all", "bool", "empty-is-false", when(is_empty, UNWRITTEN), call([])),
    fault("mean", "float32", "empty-mean-is-zero", when(is_empty, UNWRITTEN), call([])),
    fault(
        "cumulative_sum",
        "float32",
        "empty-input-gets-no-initial",
        edit("if include_initial", "if include_initial and x.size"),
        call([], include_initial=True),
    ),
    fault(
        "scatter_add",
        "float32",
        "no-updates-skips-the-copy",
        when(is_empty, UNWRITTEN, position=1),
        call([1, 2], indices(), []),
    ),
    fault(
        "layer_norm_grad",
        "float32",
        "empty-batch-leaves-garbage",
        when(is_empty, GARBAGE),
        call(NO_ROWS, NO_ROWS, [1, 1], [0, 0]),
    ),
    fault("softmax", "float32", "empty-batch-raises", when(is_empty, wrapped(refusing)), call(NO_ROWS)),
    fault("log", "float32", "rank-0-becomes-rank-1", with_result(np.atleast_1d), call(2.0)),
    fault("cube", "float32", "rank-0-has-no-loop", when(lambda x: x.ndim == 0, UNWRITTEN), call(2.0)),
    fault(
        "relu",
        "float32",
        "zeros-not-written-to-out",
        writing(write_nonzeros),
        call(-np.abs(noise(3))).writing_to(FRESH),
    ),
]
