"""Writes to the wrong memory: an input, an operand that is still needed, or past the end."""

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided

from detection.calls import FRESH, call, indices, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import when, wrapped, writing
from detection.kernels.assembly import ship

fault = of_kind("aliasing")

WITH_OUT = writing(np.copyto)


def using_input_as_scratch(position, scratch):
    """The result is right, and `scratch(input, result)` is left in one input."""

    def decorator(kernel):
        def clobbering(*tensors, **attributes):
            y = kernel(*tensors, **attributes)
            if tensors[position].flags.writeable:
                tensors[position][...] = scratch(tensors[position], y)
            return y

        return clobbering

    return wrapped(decorator)


def in_two_steps(first_step, reread):
    """Writes `first_step(*inputs)` to `out`, and only then reads the input at `reread` again."""

    def decorator(kernel):
        def stepwise(*tensors, out=None, **attributes):
            if out is not None and np.shares_memory(out, tensors[reread]):
                tensors = (*tensors[:reread], first_step(*tensors), *tensors[reread + 1 :])
            return kernel(*tensors, out=out, **attributes)

        return stepwise

    return wrapped(decorator, WITH_OUT)


def redoing_the_last_vector(kernel):
    """Covers a tail with one more whole vector, which in place transforms the overlap twice."""

    def overlapping(x, out=None, **attributes):
        y = kernel(x, out=out, **attributes)
        if out is not None and np.shares_memory(out, x) and x.size > 8 and x.size % 8:
            overlap = slice(x.size - 8, x.size - x.size % 8)
            y.flat[overlap] = kernel(y.flat[overlap], **attributes)
        return y

    return overlapping


def _end_of_allocation(x):
    while getattr(x, "base", None) is not None:
        x = x.base
    owner = x.obj if isinstance(x, memoryview) else x
    return byte_bounds(owner if isinstance(owner, np.ndarray) else np.frombuffer(owner, np.uint8))[1]


def write_whole_vectors(width):
    """Rounds the store up to a whole vector, but stays in the allocation so as not to corrupt the heap."""

    def write(out, result):
        out[...] = result
        extra = -out.size % width
        has_room = byte_bounds(out)[1] + extra * out.itemsize <= _end_of_allocation(out)
        if out.flags.c_contiguous and out.size > width and has_room:
            as_strided(out, (out.size + extra,), (out.itemsize,))[out.size :] = 0

    return writing(write)


def in_place(*tensors, on):
    return call(*tensors).writing_to(on)


FAULTS = [
    fault(
        "softmax",
        "float32",
        "shifts-a-long-input-in-place",
        when(lambda x: x.size >= 256, using_input_as_scratch(0, lambda x, _: x - x.max())),
        call(noise(256)),
    ),
    fault(
        "scatter_add",
        "float64",
        "adds-into-its-input",
        using_input_as_scratch(0, lambda _, y: y),
        call([0, 0], indices(1), [1]),
    ),
    fault(
        "relu_grad",
        "float16",
        "masks-dy-in-place",
        using_input_as_scratch(0, lambda _, gradients: gradients[0]),
        call([1], [-1]),
    ),
    fault(
        "max_pool2d_grad",
        "float32",
        "marks-winners-in-x",
        using_input_as_scratch(1, lambda x, gradients: np.where(gradients[0] != 0, -np.inf, x)),
        call([[[[1]]]], [[[[1, 2]]]], kernel=(1, 2)),
    ),
    fault(
        "subtract",
        "float32",
        "copies-x1-over-x2",
        in_two_steps(lambda x1, _: x1, reread=1),
        in_place([3], [1], on=1),
    ),
    fault(
        "swish",
        "float32",
        "rereads-x-after-the-sigmoid",
        in_two_steps(ship("sigmoid"), reread=0),
        in_place([2], on=0),
    ),
    fault(
        "swish_backward",
        "float32",
        "rereads-dy-after-the-slope",
        in_two_steps(lambda x, y, dy: ship("swish_backward")(x, y, np.ones_like(dy)), reread=2),
        in_place([1], [0.731], [3], on=2),
    ),
    fault(
        "square",
        "float32",
        "last-vector-overlaps-in-place",
        wrapped(redoing_the_last_vector, WITH_OUT),
        in_place(np.full(9, 2.0), on=0),
    ),
    fault(
        "exp",
        "float32",
        "stores-a-whole-last-vector",
        write_whole_vectors(4),
        call(noise(5)).writing_to(FRESH),
    ),
    fault(
        "multiply",
        "float16",
        "stores-a-whole-last-pair",
        write_whole_vectors(2),
        call(noise(3), noise(3)).writing_to(FRESH),
    ),
]
