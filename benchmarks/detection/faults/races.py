"""Lost updates and missing barriers, emulated with a seeded schedule so that scores can be reproduced."""

import numpy as np

from detection.calls import call
from detection.faults.fault import of_kind
from detection.faults.recipes import forked, swap
from detection.kernels import primitives

fault = of_kind("races")

RERUNS = 60


def sometimes(probability, recipe):
    def build(target):
        schedule = np.random.default_rng(0)
        return forked(lambda _: schedule.random() < probability, recipe)(target)

    return build


def scatter_without_atomics(initial, index, values):
    totals = initial.flatten()
    totals[index.ravel()] += values.ravel()
    return totals


def scatter_racing_between_blocks(initial, index, values):
    """Updates are safe within a block of 256, and a later block overwrites what the first one added."""
    index, values = index.ravel(), values.ravel()
    overwritten = (np.arange(index.size) < 256) & np.isin(index, index[256:])
    return primitives.scatter_total(initial, index[~overwritten], values[~overwritten])


def sum_missing_a_warp(from_length):
    def accumulate(rows):
        return primitives.accumulate(
            np.delete(rows, np.s_[32:64], -1) if rows.shape[-1] >= from_length else rows
        )

    return swap(accumulate=accumulate)


def dot_reading_a_stale_tile(a, b):
    if a.shape[-1] >= 128:
        a = np.concatenate([a[..., :64], a[..., 32:64], a[..., 96:]], -1)
    return a @ b


def scan_reading_the_carry_early(rows):
    sums = primitives.running_total(rows)
    sums[..., 4096:] -= primitives.accumulate(rows[..., 4064:4096])[..., None]
    return sums


def piled_on_one(count):
    return np.zeros(count, np.int64)


NO_ATOMICS = swap(scatter_total=scatter_without_atomics)

FAULTS = [
    fault(
        "scatter_add",
        "float32",
        "updates-lost-between-blocks",
        swap(scatter_total=scatter_racing_between_blocks),
        call([0], piled_on_one(257), np.ones(257)),
    ),
    fault(
        "take_grad",
        "float32",
        "repeated-index-sometimes-lost",
        sometimes(0.1, NO_ATOMICS),
        *[call([1, 1], [0], piled_on_one(2))] * RERUNS,
    ),
    fault(
        "max_pool2d_grad",
        "float32",
        "overlapping-windows-lose-updates",
        NO_ATOMICS,
        call([[[[1, 1]]]], [[[[0, 1, 0]]]], kernel=(1, 2)),
    ),
    fault(
        "sum",
        "float32",
        "warp-sometimes-missed",
        sometimes(0.2, sum_missing_a_warp(1024)),
        *[call(np.ones(1024))] * RERUNS,
    ),
    fault(
        "layer_norm",
        "float32",
        "statistics-sometimes-read-early",
        sometimes(0.05, sum_missing_a_warp(64)),
        *[call(np.arange(64.0), np.ones(64), np.zeros(64))] * RERUNS,
    ),
    fault(
        "matmul",
        "float32",
        "tile-sometimes-stale",
        sometimes(0.1, swap(dot=dot_reading_a_stale_tile)),
        *[call(np.arange(128.0), np.ones(128))] * RERUNS,
    ),
    fault(
        "cumulative_sum",
        "int64",
        "carry-sometimes-read-early",
        sometimes(0.25, swap(running_total=scan_reading_the_carry_early)),
        *[call(np.ones(4097))] * RERUNS,
    ),
]
