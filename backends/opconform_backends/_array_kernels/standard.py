"""The library's own operators under the Array API's signatures, with only a promotion undone."""

from functools import partial
from inspect import Parameter, Signature
from operator import attrgetter
from types import ModuleType
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform_backends._array_kernels.family import (
    OUT,
    Family,
    Inferred,
    Kernel,
    Tensor,
    with_out,
    with_parameters,
)
from opconform_backends._array_kernels.floats import undo_promotion
from opconform_backends._array_kernels.shapes import Axes, broadcast_shape, reduced_shape

family = Family()

_UFUNCS = """
    abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_invert bitwise_left_shift bitwise_or
    bitwise_right_shift bitwise_xor cbrt ceil conj copysign cos cosh divide equal exp expm1 floor floor_divide
    greater greater_equal hypot isfinite isinf isnan less less_equal log log10 log1p log2 logaddexp
    logical_and logical_not logical_or logical_xor maximum minimum multiply negative nextafter not_equal
    positive pow reciprocal remainder sign signbit sin sinh sqrt square subtract tan tanh trunc
"""

# Operators, their required parameters, and their optional ones: tensors first, then attributes.
_FUNCTIONS: list[tuple[str, str, dict[str, Any]]] = [
    ("sum prod", "x", {"axis": None, "dtype": None, "keepdims": False}),
    ("mean max min all any argmax argmin", "x", {"axis": None, "keepdims": False}),
    ("var std", "x", {"axis": None, "correction": 0.0, "keepdims": False}),
    ("cumulative_sum cumulative_prod", "x", {"axis": None, "dtype": None, "include_initial": False}),
    ("diff", "x", {"prepend": None, "append": None, "axis": -1, "n": 1}),
    ("nonzero unique_values unique_counts unique_inverse unique_all real imag", "x", {}),
    ("searchsorted", "x1 x2", {"sorter": None, "side": "left"}),
    ("isin", "x1 x2", {"invert": False}),
    ("stack", "arrays", {"axis": 0}),
    ("unstack", "x", {"axis": 0}),
    ("expand_dims squeeze", "x axis", {}),
    ("flip", "x", {"axis": None}),
    ("roll", "x shift", {"axis": None}),
    ("moveaxis", "x source destination", {}),
    ("permute_dims", "x axes", {}),
    ("reshape", "x shape", {"copy": None}),
    ("repeat", "x repeats", {"axis": None}),
    ("tile", "x repetitions", {}),
    ("broadcast_to", "x shape", {}),
    ("tril triu", "x", {"k": 0}),
    ("take", "x indices", {"axis": None}),
    ("take_along_axis", "x indices", {"axis": -1}),
    ("nan_to_num", "x", {"nan": 0.0, "posinf": None, "neginf": None}),
    ("astype", "x dtype", {"copy": True}),
    (
        "fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft",
        "x",
        {"n": None, "axis": -1, "norm": "backward"},
    ),
    ("fft.fftn fft.ifftn fft.rfftn fft.irfftn", "x", {"s": None, "axes": None, "norm": "backward"}),
    ("fft.fftshift fft.ifftshift", "x", {"axes": None}),
]
_LIBRARY_KEYWORDS = {"correction": "ddof"}

_parameter = partial(Parameter, kind=Parameter.POSITIONAL_OR_KEYWORD)


def _ufunc(name: str) -> Kernel:
    def call(xp: ModuleType, *tensors: Tensor, out: Tensor = None) -> Tensor:
        result = getattr(xp, name)(*tensors, out=out)
        return undo_promotion(xp, result, tensors[0]) if out is None else result

    inputs = "x" if getattr(np, name).nin == 1 else "x1 x2"
    positional = [Parameter(tensor, Parameter.POSITIONAL_ONLY) for tensor in f"xp {inputs}".split()]
    return with_parameters(call, [*positional, OUT])


def _infer_ufunc(name: str, *tensors: Array) -> Inferred:
    dtypes = getattr(np, name).resolve_dtypes((*(tensor.dtype for tensor in tensors), None))
    return broadcast_shape(*tensors), dtypes[-1]


def _function(name: str, required: list[str], optional: dict[str, Any]) -> Kernel:
    parameters = [*map(_parameter, required), *(_parameter(key, default=optional[key]) for key in optional)]
    bind = Signature(parameters).bind

    def call(xp: ModuleType, *tensors: Tensor, **attributes: Any) -> Any:
        given = optional | bind(*tensors, **attributes).arguments
        # The libraries have other names for required parameters, and some refuse None for an optional one.
        keywords = {_LIBRARY_KEYWORDS.get(key, key): given[key] for key in optional if given[key] is not None}
        result = attrgetter(name)(xp)(*(given[key] for key in required), **keywords)
        return tuple(result) if isinstance(result, tuple) else xp.asarray(result)

    return with_parameters(call, [_parameter("xp"), *parameters])


for name in _UFUNCS.split():
    family.library_calls[name] = _ufunc(name)
    family.inference_rules[f"{name}_infer"] = partial(_infer_ufunc, name)
for names, required, optional in _FUNCTIONS:
    family.library_calls |= {name: _function(name, required.split(), optional) for name in names.split()}
for name in ("real", "imag"):
    family.library_calls[name] = with_out(family.library_calls[name])


@family.kernel
def round(xp: ModuleType, x: Tensor, *, out: Tensor = None) -> Tensor:
    return undo_promotion(xp, xp.round(x, out=out), x)


@family.kernel
def clip(xp: ModuleType, x: Tensor, min: Tensor = None, max: Tensor = None, *, out: Tensor = None) -> Tensor:
    return undo_promotion(xp, xp.clip(x, min, max, out=out), x)


@family.kernel
def where(xp: ModuleType, condition: Tensor, x1: Tensor, x2: Tensor) -> Tensor:
    return undo_promotion(xp, xp.where(condition, x1, x2), x1)


@family.kernel
def repeat_by(xp: ModuleType, x: Tensor, repeats: Tensor, *, axis: int | None = None) -> Tensor:
    return xp.repeat(x, repeats, axis)


@family.kernel
def count_nonzero(xp: ModuleType, x: Tensor, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return xp.asarray(xp.count_nonzero(x, axis=axis)).reshape(reduced_shape(x.shape, axis, keepdims))


@family.kernel
def sort(
    xp: ModuleType, x: Tensor, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    if descending:  # flipping before as well as after keeps ties in their order
        return xp.flip(sort(xp, xp.flip(x, axis), axis=axis, stable=stable), axis)
    return xp.sort(x, axis=axis, kind="stable" if stable else None)


@family.kernel
def argsort(
    xp: ModuleType, x: Tensor, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    if descending:
        return x.shape[axis] - 1 - xp.flip(argsort(xp, xp.flip(x, axis), axis=axis, stable=stable), axis)
    return xp.argsort(x, axis=axis, kind="stable" if stable else None)
