"""Two NumPy kernels. One has a planted bug, which a test on a few small arrays would miss."""

import numpy as np

DTYPES = ["float32"]
BLOCK = 256


def relu(x):
    return np.maximum(x, 0)


def softmax(x, axis=-1):
    rows = np.moveaxis(x, axis, -1)
    e = np.exp(rows - rows.max(-1, keepdims=True))
    blocks = max(rows.shape[-1] // BLOCK, 1)  # the bug: it must round up
    total = sum(e[..., i * BLOCK : (i + 1) * BLOCK].sum(-1, keepdims=True) for i in range(blocks))
    return np.moveaxis(e / total, -1, axis)
