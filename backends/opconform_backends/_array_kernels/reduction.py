"""What the libraries lack for `sum`: its gradient and its rule of inference."""

from types import ModuleType

import numpy as np

from opconform.dtypes import Array
from opconform_backends._array_kernels.family import Family, Inferred, Tensor
from opconform_backends._array_kernels.shapes import Axes, reduced_shape

family = Family()

_SUM_DTYPES = {"b": np.int64, "i": np.int64, "u": np.uint64}


@family.kernel
def sum_grad(
    xp: ModuleType,
    dy: Tensor,
    x: Tensor,
    *,
    axis: Axes = None,
    dtype: np.dtype | None = None,
    keepdims: bool = False,
) -> tuple[Tensor]:
    return (
        xp.broadcast_to(dy.reshape(reduced_shape(x.shape, axis, keepdims=True)), x.shape).astype(x.dtype),
    )


@family.inference
def sum_infer(
    x: Array, *, axis: Axes = None, dtype: np.dtype | None = None, keepdims: bool = False
) -> Inferred:
    result = _SUM_DTYPES.get(x.dtype.kind, x.dtype) if dtype is None else dtype
    return reduced_shape(x.shape, axis, keepdims), np.dtype(result)
