"""One instruction set's path, emulated. It handles whole vectors, and right scalar code does the rest."""

import numpy as np

from detection.calls import call
from detection.faults.fault import of_kind
from detection.faults.recipes import formula, swap, vector_body
from detection.kernels.rounding import to_bits

fault = of_kind("CPU features")


def estimate_of_14_bits(x):
    return to_bits(1 / x, 14)


def estimate_with_one_newton_step(x):
    estimate = to_bits(1 / np.sqrt(x), 8)
    refined = estimate * (1.5 - 0.5 * x * estimate * estimate)
    return np.where(np.isfinite(refined), refined, estimate)


def saturating_16_bit_lanes(rows):
    whole = rows.shape[-1] // 32 * 32
    return np.clip(rows[..., :whole].sum(-1), -(2**15), 2**15 - 1) + rows[..., whole:].sum(-1)


FAULTS = [
    fault(
        "reciprocal",
        "float32",
        "avx512-estimate-unrefined",
        vector_body(16, swap(reciprocal=estimate_of_14_bits)),
        call(np.full(16, 0.7)),
    ),
    fault(
        "rsqrt",
        "float32",
        "neon-estimate-refined-once",
        vector_body(4, swap(rsqrt=estimate_with_one_newton_step)),
        call(np.full(4, 0.9922)),
    ),
    fault(
        "floor",
        "float32",
        "sse2-through-int32",
        vector_body(4, formula("np.where(np.isfinite(x) & (np.abs(x) >= 2**31), -2.0**31, np.floor(x))")),
        call(np.full(4, 3e9)),
    ),
    fault(
        "round",
        "float32",
        "neon-ties-away",
        vector_body(4, formula("np.where(np.abs(x) % 1 == 0.5, x + np.copysign(0.5, x), np.round(x))")),
        call(np.full(4, 2.5)),
    ),
    fault(
        "sum",
        "int16",
        "avx2-saturating-adds",
        swap(accumulate=saturating_16_bit_lanes),
        call(np.full(32, 2000.0)),
    ),
    fault(
        "less",
        "uint32",
        "avx2-signed-compare",
        vector_body(8, formula("x1.view(np.int32) < x2.view(np.int32)")),
        call(np.ones(8), np.full(8, 2.0**31)),
    ),
]
