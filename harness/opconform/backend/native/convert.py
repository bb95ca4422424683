"""Python values as the ABI's structs, and back. A struct keeps alive all it points to but an array's data."""

import ctypes
import operator
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from opconform.backend.native import abi
from opconform.dtypes import DTYPES, Array, Shape

_KIND_CODES = {"i": abi.INT, "u": abi.UINT, "f": abi.FLOAT, "c": abi.COMPLEX, "b": abi.BOOL}
_NAMED_CODES = {"bfloat16": abi.BFLOAT, "float8_e4m3fn": abi.FLOAT8_E4M3FN, "float8_e5m2": abi.FLOAT8_E5M2}
_CPU = abi.Device(abi.CPU, 0)


@cache  # ctypes holds its array types weakly, and making one again costs more than a whole call
def _array_type(item: Any, length: int) -> Any:
    return item * length


def c_array(item: Any, values: Sequence[Any]) -> ctypes.Array:
    return _array_type(item, len(values))(*values)


@cache
def to_dtype(dtype: np.dtype) -> abi.DType:
    if dtype.name not in DTYPES or not dtype.isnative:
        raise NotImplementedError(f"a plugin cannot take dtype {dtype}")
    return abi.DType(_NAMED_CODES.get(dtype.name) or _KIND_CODES[dtype.kind], 8 * dtype.itemsize, 1)


def from_dtype(dtype: abi.DType) -> np.dtype:
    return _with_fields(dtype.code, dtype.bits, dtype.lanes)


@cache
def _with_fields(code: int, bits: int, lanes: int) -> np.dtype:
    for name in sorted(DTYPES, key=_NAMED_CODES.__contains__):  # NumPy's own come first, and need no import
        if bytes(to_dtype(DTYPES[name])) == bytes(abi.DType(code, bits, lanes)):
            return DTYPES[name]
    raise RuntimeError(f"no dtype has code {code}, {bits} bits and {lanes} lanes")


@lru_cache(maxsize=4096)
def _layout(dtype: np.dtype, shape: Shape, byte_strides: Shape) -> tuple[Any, ...]:
    strides = [stride // dtype.itemsize for stride in byte_strides]
    return _CPU, len(shape), to_dtype(dtype), c_array(ctypes.c_int64, shape), c_array(ctypes.c_int64, strides)


def to_tensor(array: Array) -> abi.Tensor:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"expected a NumPy array, got {type(array).__name__}")
    if not array.flags.aligned:
        raise NotImplementedError("a plugin cannot take a misaligned array")
    return abi.Tensor(array.ctypes.data, *_layout(array.dtype, array.shape, array.strides))


def to_placeholder(shape: Shape, dtype: np.dtype) -> abi.Tensor:
    """A tensor with no data, for inference."""
    return abi.Tensor(None, *_layout(dtype, shape, (0,) * len(shape)))


def members(argument: Any) -> Sequence[Any]:
    """The tensors of an argument that may be absent or variadic."""
    if argument is None:
        return ()
    return argument if isinstance(argument, list | tuple) else (argument,)


def to_arguments(arguments: Sequence[Any], lend: Callable[[Array], abi.Tensor]) -> ctypes.Array:
    groups = [[lend(array) for array in members(argument)] for argument in arguments]
    return c_array(abi.Argument, [(c_array(abi.Tensor, group), len(group)) for group in groups])


def _int64(value: Any) -> int:
    number = operator.index(value)
    if not -(2**63) <= number < 2**63:  # ctypes would wrap it in silence
        raise ValueError(f"{number} does not fit in 64 bits")
    return number


def to_attribute(name: str, value: Any) -> abi.Attribute:
    count = 0
    match value:
        case None:
            kind, content = abi.NONE, abi.Value()
        case bool() | np.bool_():
            kind, content = abi.BOOLEAN, abi.Value(integer=int(value))
        case int() | np.integer():
            kind, content = abi.INTEGER, abi.Value(integer=_int64(value))
        case float() | np.floating():
            kind, content = abi.REAL, abi.Value(real=float(value))
        case str():
            kind, content = abi.STRING, abi.Value(string=value.encode())
        case tuple() | list() if all(isinstance(item, int | np.integer) for item in value):
            integers, count = c_array(ctypes.c_int64, [_int64(item) for item in value]), len(value)
            kind, content = abi.INTEGERS, abi.Value(integers=integers)
        case np.dtype() | type():
            kind, content = abi.DTYPE, abi.Value(dtype=to_dtype(np.dtype(value)))
        case _:
            raise NotImplementedError(f"a plugin cannot take the attribute {name}={value!r}")
    return abi.Attribute(name.encode(), kind, count, content)


def to_option(name: str, value: object) -> abi.Option:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return abi.Option(name.encode(), text.encode())


def from_text(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")
