"""Strides and offsets misread. No misreading here leaves the memory that the tensor spans."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from detection.calls import call, indices, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import with_input, wrapped, writing
from detection.views import backwards, channels_last, expanded, offset, padded, stepped, transposed

fault = of_kind("layout")


def _is_dense(x):
    return x.transpose(np.argsort(x.strides)[::-1]).flags.c_contiguous


def dense_as_contiguous(x):
    return x.ravel("K").reshape(x.shape) if _is_dense(x) else x


def channels_last_as_contiguous(x):
    return dense_as_contiguous(x) if x.ndim == 4 and np.moveaxis(x, 1, -1).flags.c_contiguous else x


def unit_inner_stride(x):
    innermost = x.ndim and x.itemsize < x.strides[-1] == min(x.strides)
    return as_strided(x, strides=(*x.strides[:-1], x.itemsize)) if innermost else x


def unsigned_strides(x):
    return np.flip(x, [axis for axis, stride in enumerate(x.strides) if stride < 0])


def packed_rows(x):
    if x.ndim < 2 or x.strides[-1] != x.itemsize or x.strides[-2] <= x.shape[-1] * x.itemsize:
        return x
    return as_strided(x, strides=(*x.strides[:-2], x.shape[-1] * x.itemsize, x.itemsize))


def aligned_down(x):
    """A 16-byte load that drops the address's low bits; the elements from before the tensor wrap around."""
    return np.roll(x, x.ctypes.data % 16 // x.itemsize) if x.flags.c_contiguous and x.size >= 16 else x


def zero_stride_as_scalar(x):
    broadcast = x.size and any(
        stride == 0 and side > 1 for stride, side in zip(x.strides, x.shape, strict=True)
    )
    return np.broadcast_to(x.flat[0], x.shape) if broadcast else x


def sharing_first_strides(kernel):
    """A flat loop for operands that are dense and of one shape, in whatever order each is laid out."""

    def flat_loop(x1, x2):
        alike = x1.shape == x2.shape and _is_dense(x1) and _is_dense(x2)
        return kernel(x1, as_strided(x2, strides=x1.strides) if alike else x2)

    return flat_loop


def write_in_memory_order(out, result):
    dense_as_contiguous(out)[...] = result


def misread(target, dtype, reader, layout, witness, position=0):
    label = f"input-{position}-{reader.__name__.replace('_', '-')}"
    return fault(target, dtype, label, with_input(position, reader), witness.laid_out(layout, position))


MATRIX, OTHER, IMAGE, VECTOR = noise(3, 4), noise(3, 4, seed=1), noise(2, 4, 3, 3), noise(4)
REPEATED_ROWS = np.tile(VECTOR, (3, 1))

FAULTS = [
    misread("sigmoid", "float32", dense_as_contiguous, transposed, call(MATRIX)),
    misread("argmax", "float32", dense_as_contiguous, transposed, call(MATRIX, axis=1)),
    misread("where", "float32", dense_as_contiguous, transposed, call(MATRIX > 0, MATRIX, OTHER)),
    misread("softmax_grad", "float32", dense_as_contiguous, transposed, call(OTHER, MATRIX)),
    misread(
        "scatter_add",
        "float32",
        dense_as_contiguous,
        transposed,
        call(MATRIX, np.arange(12).reshape(3, 4) % 3, OTHER),
        1,
    ),
    misread(
        "group_norm",
        "float32",
        channels_last_as_contiguous,
        channels_last,
        call(IMAGE, VECTOR, VECTOR, groups=2),
    ),
    misread(
        "conv2d",
        "float16",
        channels_last_as_contiguous,
        channels_last,
        call(IMAGE, noise(3, 4, 2, 2), None),
        1,
    ),
    misread(
        "batch_norm_grad",
        "float64",
        channels_last_as_contiguous,
        channels_last,
        call(IMAGE, IMAGE, VECTOR, VECTOR + 2, VECTOR, VECTOR),
    ),
    misread("layer_norm", "float32", unit_inner_stride, stepped, call(MATRIX, VECTOR, VECTOR), 1),
    misread("cumulative_sum", "int32", unit_inner_stride, stepped, call([1, 2, 3])),
    misread("fc", "float32", unit_inner_stride, stepped, call(MATRIX, OTHER, noise(3)), 2),
    misread("searchsorted", "float32", unsigned_strides, backwards, call([1, 2, 3], [0, 2.5]), 1),
    misread("embedding", "bfloat16", unsigned_strides, backwards, call(MATRIX, indices(0, 2)), 1),
    misread("matmul", "float32", packed_rows, padded, call(MATRIX, noise(4, 2)), 1),
    misread("attention", "float32", packed_rows, padded, call(IMAGE, IMAGE, IMAGE, None), 2),
    misread("relu_grad", "float32", packed_rows, padded, call(OTHER, np.abs(MATRIX))),
    misread("exp", "float32", aligned_down, offset, call(noise(16))),
    misread("mean", "float32", zero_stride_as_scalar, expanded, call(REPEATED_ROWS)),
    misread("tanh_grad", "float32", zero_stride_as_scalar, expanded, call(REPEATED_ROWS, MATRIX)),
    fault(
        "subtract",
        "float32",
        "operands-share-strides",
        wrapped(sharing_first_strides),
        call(MATRIX, OTHER).laid_out(transposed, 1),
    ),
    fault(
        "sqrt",
        "float32",
        "out-written-in-memory-order",
        writing(write_in_memory_order),
        call(MATRIX + 1).laid_out(transposed).writing_to(0),
    ),
]
