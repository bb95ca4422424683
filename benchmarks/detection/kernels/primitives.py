"""The steps at which honest kernels differ from one another. Reductions run along the last axis."""

import ml_dtypes
import numpy as np

HALF_TYPES = (np.dtype(np.float16), np.dtype(ml_dtypes.bfloat16))


def is_float(dtype):
    return dtype.kind == "f" or dtype in HALF_TYPES


def load(x):
    return x.astype(np.float32) if x.dtype in HALF_TYPES else x


def store(y, dtype):
    return y.astype(dtype)


def stage(x):
    """Marks an intermediate that an unfused kernel would write to memory."""
    return x


def accumulate(rows):
    # NumPy sums pairwise only along a contiguous axis.
    return np.ascontiguousarray(rows).sum(-1, dtype=rows.dtype)


def running_total(rows):
    return np.cumsum(rows, -1, dtype=rows.dtype)


def scatter_total(initial, index, values):
    """A flat copy of `initial`, with each value added at its flat index."""
    totals = initial.flatten()
    np.add.at(totals, index.ravel(), values.ravel())
    return totals


def dot(a, b):
    return np.matmul(a, b)


def multiply_add(a, b, c):
    return a * b + c


def quotient(a, b):
    """A division by a count or a norm, which is never near the ends of the range."""
    return a / b


def exponential(x):
    return np.exp(x)


def logistic(x):
    decay = exponential(-np.abs(x))
    return np.where(x >= 0, 1, decay) / (1 + decay)


def moments(rows):
    """Each row's mean and sum of squared deviations."""
    mean = quotient(accumulate(rows), rows.shape[-1])
    deviations = rows - mean[..., None]
    return mean, accumulate(deviations * deviations)


def finite_or_zero(x):
    return np.where(np.isfinite(x), x, 0)


def shift_and_mass(rows):
    """Each row's largest value (0 if that is not finite), and the sum of exp(row − that)."""
    shift = finite_or_zero(rows.max(-1, initial=-np.inf))
    return shift, accumulate(stage(exponential(rows - shift[..., None])))


def above(x, kink):
    """Where a gradient takes the slope on the right of a kink."""
    return x > kink


def shares(winners, dtype):
    """How each row's tied winners divide its gradient."""
    return winners / winners.sum(-1, keepdims=True).astype(dtype)
