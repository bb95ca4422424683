"""The element types: their names, groups and limits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opconform.errors import UsageError, unknown

Array = NDArray[Any]
Shape = tuple[int, ...]

GROUPS = {
    "bool": ("bool",),
    "int": ("int8", "int16", "int32", "int64"),
    "uint": ("uint8", "uint16", "uint32", "uint64"),
    "float": ("float16", "bfloat16", "float32", "float64"),
    "complex": ("complex64", "complex128"),
    "float8": ("float8_e4m3fn", "float8_e5m2"),  # for storage; the first has no infinity
}
_NAMES = dict.fromkeys(name for names in GROUPS.values() for name in names)
# These are ml_dtypes'. NumPy does not count them among its floats, and its files cannot hold them.
_FOREIGN = ("bfloat16", *GROUPS["float8"])
# What a backend is taken to offer if it does not say.
REAL = tuple(name for group in ("bool", "int", "uint", "float") for name in GROUPS[group])

_SPELLINGS = {
    "half": "float16",
    "bf16": "bfloat16",
    "single": "float32",
    "double": "float64",
    **dict.fromkeys(("c64", "cfloat", "csingle"), "complex64"),
    **dict.fromkeys(("c128", "cdouble"), "complex128"),
    **dict.fromkeys(("e4m3", "e4m3fn", "f8e4m3fn", "fp8_e4m3", "float8e4m3fn"), "float8_e4m3fn"),
    **dict.fromkeys(("e5m2", "f8e5m2", "fp8_e5m2", "float8e5m2"), "float8_e5m2"),
    "long": "int64",
    "boolean": "bool",
    **{f"{short}{bits}": f"float{bits}" for short in ("f", "fp") for bits in (16, 32, 64)},
    **{f"{kind[0]}{bits}": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
}


def names_foreign(text: str) -> bool:
    return any(name in text for name in _FOREIGN)


def prepare_for(source: str) -> None:
    """Teaches NumPy the foreign types if this code names one. That takes half a second, so not before."""
    if names_foreign(source):
        import_module("ml_dtypes")


@cache
def _named(name: str) -> np.dtype:
    if name not in _NAMES:
        raise KeyError(name)
    prepare_for(name)
    return np.dtype(name)


class _Dtypes(Mapping[str, np.dtype]):
    __getitem__ = staticmethod(_named)

    def __contains__(self, name: object) -> bool:
        return name in _NAMES

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


DTYPES: Mapping[str, np.dtype] = _Dtypes()


def parse(name: str) -> np.dtype:
    """The dtype of a name in any usual spelling."""
    return DTYPES[canonical(name)]


def canonical(name: str) -> str:
    plain = name.strip().lower()
    plain = _SPELLINGS.get(plain, plain)
    if plain not in DTYPES:
        raise UsageError(unknown("dtype", name, {*DTYPES, *GROUPS}))
    return plain


def expand(names: Iterable[str]) -> tuple[str, ...]:
    """The canonical names that some dtype and group names stand for, in the order of DTYPES."""
    wanted = {member for name in names for member in GROUPS.get(name.lower()) or [canonical(name)]}
    return tuple(name for name in DTYPES if name in wanted)


def is_foreign(dtype: np.dtype) -> bool:
    return dtype.type.__name__ in _FOREIGN


def is_float(dtype: np.dtype) -> bool:
    return dtype.kind == "f" or (dtype.kind not in "biuc" and is_foreign(dtype))


def is_complex(dtype: np.dtype) -> bool:
    return dtype.kind == "c"


def is_inexact(dtype: np.dtype) -> bool:
    """Real or complex floats: what is rounded, and what has a gradient."""
    return is_float(dtype) or is_complex(dtype)


def part_type(dtype: np.dtype) -> np.dtype:
    """The type of a complex number's parts. Any other type is its own."""
    return np.finfo(dtype).dtype if is_complex(dtype) else dtype


def complex_type(dtype: np.dtype) -> np.dtype:
    """The narrowest complex type whose parts hold this float."""
    return np.promote_types(dtype if dtype.itemsize > 2 else np.float32, np.complex64)


def from_parts(real: Any, imag: Any) -> Array:
    """Unlike `real + 1j * imag`, this keeps infinities and the signs of zeros."""
    values = np.empty(np.broadcast(real, imag).shape, complex_type(np.result_type(real, imag)))
    values.real, values.imag = real, imag
    return values


@dataclass(frozen=True)
class FloatLimits:
    eps: float
    largest: float
    smallest_normal: float
    smallest_subnormal: float
    has_infinity: bool


@cache
def float_limits(dtype: np.dtype) -> FloatLimits:
    """Of a float, or of a complex number's parts."""
    info = (import_module("ml_dtypes") if is_foreign(dtype) else np).finfo(dtype)
    eps, largest, normal, subnormal = map(
        float, (info.eps, info.max, info.smallest_normal, info.smallest_subnormal)
    )
    return FloatLimits(eps, largest, normal, subnormal, dtype.name != "float8_e4m3fn")


@cache
def integer_limits(dtype: np.dtype) -> tuple[int, int]:
    return (0, 1) if dtype.kind == "b" else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def compute_type(dtype: np.dtype) -> np.dtype:
    """The type in which an honest kernel does its arithmetic."""
    if is_complex(dtype):
        return dtype
    return DTYPES["float64"] if dtype == np.float64 else DTYPES["float32"]


def show(value: Any) -> str:
    """One element, with enough digits to give back the same bits."""
    return str(np.float32(value) if hasattr(value, "dtype") and is_foreign(value.dtype) else value)


def element_name(tensor: str, index: Iterable[Any]) -> str:
    return f"{tensor}[{', '.join(map(str, index))}]".removesuffix("[]")
