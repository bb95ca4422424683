"""Arrays as source text."""

import base64
import zlib
from io import BytesIO

import numpy as np

from opconform.dtypes import Array, is_foreign

_MOST_LITERALS = 64


class Code(str):
    """Source text, where a value would otherwise be written."""

    __repr__ = str.__str__


def literal(values: Array) -> Code:
    """Small ones are readable. A NaN's sign, and the precision of a long double, survive only packing."""
    values = np.asarray(values)
    if values.dtype.kind == "c" and values.size <= _MOST_LITERALS:
        return Code(f"joined({literal(values.real)}, {literal(values.imag)})")
    plain = values.astype(np.float32) if is_foreign(values.dtype) else values
    listed = plain.astype(np.float64) if plain.dtype.kind == "f" else plain
    is_faithful = plain.dtype.kind in "biu" or (
        plain.dtype.kind == "f" and bool(((listed == plain) | (np.isnan(plain) & ~np.signbit(plain))).all())
    )
    if is_faithful and values.size <= _MOST_LITERALS:
        name = "longdouble" if values.dtype == np.longdouble else values.dtype.name
        reshaped = f".reshape({values.shape})" * (not values.size)
        return Code(f"np.array({listed.tolist()!r}, {name!r}){reshaped}")
    file = BytesIO()
    np.save(file, plain)
    packed = base64.b64encode(zlib.compress(file.getvalue())).decode()
    return Code(f"unpack({packed!r})" + f".astype({values.dtype.name!r})" * (plain is not values))
