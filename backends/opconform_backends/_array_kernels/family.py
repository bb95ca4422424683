"""A family of kernels, and the decorators that turn a formula into one."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from types import ModuleType
from typing import Any

import numpy as np

from opconform.dtypes import Array, Shape, compute_type, is_float
from opconform_backends._array_kernels.shapes import broadcast_shape, sum_to_shape

Tensor = Any  # an array of the library `xp`
Kernel = Callable[..., Any]
Inferred = tuple[Shape, np.dtype]

OUT = Parameter("out", Parameter.KEYWORD_ONLY, default=None)


class Family:
    """Functions by the name under which a backend offers them. Kernels take `xp` first; rules do not.

    Each decorator returns the bare function, so that one formula can use another without rounding between.
    """

    def __init__(self) -> None:
        self._own: dict[str, Kernel] = {}
        self.library_calls: dict[str, Kernel] = {}
        self.inference_rules: dict[str, Kernel] = {}

    def kernels_for(self, xp: ModuleType) -> dict[str, Kernel]:
        """A library call's name may start with its module's, as in fft.rfft."""
        calls = {
            name: call for name, call in self.library_calls.items() if hasattr(xp, name.partition(".")[0])
        }
        return self._own | {name.rpartition(".")[2]: call for name, call in calls.items()}

    def kernel(self, function: Kernel) -> Kernel:
        """A kernel that runs in the dtype under test."""
        self._own[function.__name__] = function
        return function

    def formula(self, function: Kernel) -> Kernel:
        """A kernel that runs in the compute type."""
        self.kernel(_in_compute_type(function))
        return function

    def elementwise(self, function: Kernel) -> Kernel:
        """A formula that also gets `out` and a rule of inference."""
        self.kernel(with_out(_in_compute_type(function)))
        self.inference_rules[f"{function.__name__}_infer"] = _infer_elementwise
        return function

    def elementwise_gradient(self, function: Kernel) -> Kernel:
        """A formula that gives one term of dy's shape for each input, to be summed down to that input.

        A complex gradient is dy times the conjugate of the slope, which is the slope at the conjugate.
        """

        @wraps(function)
        def summed(xp: ModuleType, dy: Tensor, *tensors: Tensor, **attributes: Any) -> tuple[Tensor, ...]:
            terms = function(xp, dy, *map(conjugate, tensors), **attributes)
            pairs = zip(terms if len(tensors) > 1 else [terms], tensors, strict=True)
            return tuple(sum_to_shape(term, tensor.shape) for term, tensor in pairs)

        self.formula(summed)
        return function

    def inference(self, rule: Kernel) -> Kernel:
        self.inference_rules[rule.__name__] = rule
        return rule


def conjugate(x: Tensor) -> Tensor:
    return x.conj() if x.dtype.kind == "c" else x


def with_out(kernel: Kernel) -> Kernel:
    """Adds `out`. The result is whole before it is stored, so `out` may be an input."""

    @wraps(kernel)
    def call(xp: ModuleType, *tensors: Tensor, out: Tensor = None, **attributes: Any) -> Tensor:
        result = kernel(xp, *tensors, **attributes)
        if out is None:
            return result
        xp.copyto(out, result)
        return out

    return with_parameters(call, [*signature(kernel).parameters.values(), OUT])


def with_parameters(function: Any, parameters: list[Parameter]) -> Kernel:
    """Declares what a wrapper accepts, since the harness reads signatures."""
    function.__signature__ = Signature(parameters)
    return function


def _in_compute_type(formula: Kernel) -> Kernel:
    @wraps(formula)
    def call(xp: ModuleType, *tensors: Tensor, **attributes: Any) -> Tensor | tuple[Tensor, ...]:
        dtype = tensors[0].dtype
        wide = compute_type(dtype) if is_float(dtype) else dtype
        result = formula(xp, *(tensor.astype(wide, copy=False) for tensor in tensors), **attributes)
        if isinstance(result, tuple):
            return tuple(xp.asarray(output, dtype) for output in result)
        return xp.asarray(result, dtype)

    return call


def _infer_elementwise(*tensors: Array, **attributes: Any) -> Inferred:
    return broadcast_shape(*tensors), tensors[0].dtype
