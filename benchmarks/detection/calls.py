"""A concrete call of a kernel, described apart from its dtype."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from detection.kernels.assembly import map_tensors
from detection.kernels.primitives import is_float

FRESH = "fresh"


def _cast(tensor, dtype):
    if tensor is None or (isinstance(tensor, np.ndarray) and tensor.dtype.kind in "ib"):
        return map_tensors(np.copy, tensor)
    if isinstance(tensor, tuple):
        return [_cast(item, dtype) for item in tensor]
    return np.array(tensor, dtype)


@dataclass(frozen=True)
class Call:
    """Tensors take the dtype under test, unless they are integer or boolean arrays. A tuple is variadic."""

    tensors: tuple
    attributes: Mapping = field(default_factory=dict)
    layouts: Mapping[int, Callable] = field(default_factory=dict)
    out: int | str | None = None
    measure: Callable | None = None

    def laid_out(self, layout, position=0):
        return replace(self, layouts={**self.layouts, position: layout})

    def writing_to(self, out):
        """With `out=` the input at this position, or a `FRESH` buffer."""
        return replace(self, out=out)

    def judged_by(self, measure):
        """Compares only `measure(*outputs)`: the part of the result that the definition fixes."""
        return replace(self, measure=measure)

    def inputs(self, dtype):
        tensors = [_cast(tensor, dtype) for tensor in self.tensors]
        return [self.layouts[i](x) if i in self.layouts else x for i, x in enumerate(tensors)]


def call(*tensors, **attributes):
    return Call(tensors, attributes)


def in_float64(tensors):
    return map_tensors(lambda x: x.astype(np.float64 if is_float(x.dtype) else x.dtype, order="C"), tensors)


def noise(*shape, seed=0):
    """Reproducible values in [−1, 1]; each shape has its own."""
    return np.random.default_rng([seed, *shape]).uniform(-1, 1, shape)


def indices(*values):
    return np.array(values, np.int64)
