"""Random operators."""

import numpy as np
from onnx import helper

from opconform.dtypes import Array, compute_type
from opconform_backends.onnxruntime.node import Family, Node, scalar

offer = Family()


@offer
def dropout(x: Array, ratio: float, training_mode: bool, seed: int | None) -> Node:
    inputs = x, scalar(ratio, compute_type(x.dtype)), scalar(training_mode, bool)
    return Node("Dropout", *inputs, seed=seed).giving(2)


@offer
def bernoulli(x: Array, dtype: np.dtype | None, seed: int | None) -> Node:
    return Node(
        "Bernoulli", x, dtype=None if dtype is None else helper.np_dtype_to_tensor_dtype(dtype), seed=seed
    )
