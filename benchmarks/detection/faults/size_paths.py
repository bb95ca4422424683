"""Code that runs only at some sizes: tails, tiles, carries and special cases."""

import numpy as np

from detection.calls import call, indices, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import UNWRITTEN, at_elements, edit, scalar_tail, swap, when
from detection.kernels import primitives
from detection.kernels.tiling import blocks, unblocked

fault = of_kind("size-dependent paths")


def whole_blocks(length, width, from_length):
    return length - length % width if length >= from_length else length


def sum_dropping_tail(width, from_length):
    return swap(
        accumulate=lambda rows: primitives.accumulate(
            rows[..., : whole_blocks(rows.shape[-1], width, from_length)]
        )
    )


def dot_dropping_tail(width, from_length):
    def dot(a, b):
        end = whole_blocks(a.shape[-1], width, from_length)
        return a[..., :end] @ b[..., :end, :]

    return swap(dot=dot)


def sum_with_overlapping_last_vector(rows):
    """The last, partial vector is loaded whole, which is harmless in a max and counts twice in a sum."""
    end = whole_blocks(rows.shape[-1], 16, 32)
    return primitives.accumulate(
        rows if end == rows.shape[-1] else np.concatenate([rows[..., :end], rows[..., -16:]], -1)
    )


def scan_carrying_one_tile(rows):
    if rows.shape[-1] <= 1024:
        return primitives.running_total(rows)
    scans = primitives.running_total(blocks(rows, 1024))
    scans[..., 1:, :] += scans[..., :-1, -1:].copy()
    return unblocked(scans, rows.shape[-1])


def dot_skipping_a_lone_last_column(a, b):
    product = a @ b
    if b.shape[-1] > 64 and b.shape[-1] % 32 == 1:
        product[..., -1] = 0
    return product


def mass_without_rescaling(tile):
    def shift_and_mass(rows):
        first_shift, first_mass = primitives.shift_and_mass(rows[..., :tile])
        shift, mass = primitives.shift_and_mass(rows)
        return shift, np.where(shift > first_shift, mass + first_mass * -np.expm1(first_shift - shift), mass)

    return swap(shift_and_mass=shift_and_mass)


def moments_merged_without_the_gap(rows):
    mean, squares = primitives.moments(rows)
    if rows.shape[-1] > 512:
        squares = primitives.moments(rows[..., :512])[1] + primitives.moments(rows[..., 512:])[1]
    return mean, squares


def ends_with(value, length, fill=0.0):
    return np.append(np.full(length - 1, float(fill)), value)


def ramp(length):
    return np.linspace(-4, 4, length)


FAULTS = [
    fault(
        "add",
        "float32",
        "tail-unwritten-from-1024",
        scalar_tail(8, UNWRITTEN, from_size=1024),
        call(np.ones(1025), [1]),
    ),
    fault(
        "gelu",
        "float16",
        "odd-last-element-unwritten",
        scalar_tail(2, UNWRITTEN, from_size=64),
        call(np.ones(65)),
    ),
    fault(
        "swish",
        "float32",
        "last-block-lost-at-exact-multiples",
        at_elements(lambda i, size: (size % 256 == 0) & (i >= size - 256), UNWRITTEN),
        call(np.ones(256)),
    ),
    fault("sum", "float32", "tail-dropped-from-4096", sum_dropping_tail(4, 4096), call(ends_with(1, 4097))),
    fault(
        "mean",
        "float64",
        "last-vector-overlaps",
        swap(accumulate=sum_with_overlapping_last_vector),
        call(np.ones(33)),
    ),
    fault(
        "rms_norm",
        "bfloat16",
        "tail-dropped-from-128",
        sum_dropping_tail(8, 128),
        call(ends_with(9, 129, 1), np.ones(129)),
    ),
    fault(
        "layer_norm_grad",
        "float32",
        "partial-block-of-rows-dropped",
        edit(
            "unbroadcast(dy, bias)",
            "unbroadcast(dy[: len(dy) // 32 * 32] if dy.ndim > 1 and len(dy) > 64 else dy, bias)",
        ),
        call(np.ones((65, 2)), noise(65, 2), [1, 1], [0, 0]),
    ),
    fault(
        "matmul",
        "float32",
        "split-k-drops-the-remainder",
        dot_dropping_tail(4, 512),
        call([ends_with(1, 513)], np.ones((513, 1))),
    ),
    fault(
        "conv2d",
        "float32",
        "patch-tail-dropped-from-64",
        dot_dropping_tail(8, 64),
        call(np.ones((1, 65, 1, 1)), np.ones((1, 65, 1, 1)), None),
    ),
    fault(
        "fc",
        "float16",
        "lone-last-column-skipped",
        swap(dot=dot_skipping_a_lone_last_column),
        call([[1]], np.ones((65, 1)), np.zeros(65)),
    ),
    fault(
        "cumulative_sum",
        "float32",
        "carry-from-one-tile-only",
        swap(running_total=scan_carrying_one_tile),
        call(np.ones(2049)),
    ),
    fault(
        "softmax", "float32", "no-rescale-past-1024", mass_without_rescaling(1024), call(ends_with(9, 1025))
    ),
    fault(
        "attention",
        "float32",
        "no-rescale-past-128-keys",
        mass_without_rescaling(128),
        call([[[[1]]]], ends_with(9, 129).reshape(1, 1, -1, 1), np.ones((1, 1, 129, 1)), None),
    ),
    fault(
        "var",
        "float32",
        "tiles-merged-without-their-gap",
        swap(moments=moments_merged_without_the_gap),
        call(ramp(1024)),
    ),
    fault(
        "argmin",
        "float32",
        "last-tie-wins-past-256",
        when(
            lambda x: x.size > 256,
            edit(
                "np.argmin(x, axis, keepdims=keepdims)",
                "(x.size if axis is None else x.shape[axis]) - 1"
                " - np.argmin(np.flip(x, axis), axis, keepdims=keepdims)",
            ),
        ),
        call(np.ones(257)),
    ),
    fault(
        "argsort",
        "float32",
        "unstable-past-32",
        edit(
            "return np.argsort(x, axis, stable=True)",
            "return np.argsort(x, axis, kind='heapsort' if x.shape[axis] > 32 else 'stable')",
            "_stable_order",
        ),
        call(np.arange(99.0) % 2),
    ),
    fault(
        "topk",
        "float32",
        "looks-at-2048-candidates",
        edit("_any_order(x,", "_any_order(np.take(x, np.arange(min(x.shape[axis], max(k, 2048))), axis),"),
        call(ramp(2049), k=1),
    ),
    fault(
        "all",
        "bool",
        "last-word-unread",
        edit("np.all(x,", "np.all(x | (np.arange(x.size).reshape(x.shape) >= (x.size // 8 * 8 or 8)),"),
        call(ends_with(0, 9, 1)),
    ),
    fault(
        "embedding",
        "float32",
        "rows-cut-at-1024",
        edit("table[indices]", "np.where(np.arange(table.shape[1]) < 1024, table[indices], 0)"),
        call(np.ones((1, 1025)), indices(0)),
    ),
]
