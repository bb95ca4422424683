"""A saved case: one or more calls with their tensors, in an .npz file that holds no pickle.

docs/reports.md describes the format.
"""

import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from operator import index
from pathlib import Path
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.backend.call import Tensor, each
from opconform.backend.memory import extent
from opconform.cases.case import Case, Recipe
from opconform.errors import UsageError, describe
from opconform.spec.operator import Invalid, Operator

FORMAT = 1
_MAX_BYTES = 2**32
_TOO_LARGE = f"a saved case may unpack to {_MAX_BYTES >> 30} GiB at most"
_NO_ROOM = "this saved case does not fit in memory"


@dataclass(frozen=True)
class SavedCase:
    dtype: str
    check: str
    calls: list[Case]  # the last one fails; the others must come before it


def encode(saved: SavedCase) -> bytes:
    arrays: dict[str, Any] = {}

    def store(tensor: Tensor) -> dict[str, Any]:
        values, key = tensor.values, f"tensor_{len(arrays)}"
        # NumPy's format has no bfloat16 or float8, and float32 holds each one exactly.
        arrays[key] = values.astype(np.float32) if dtypes.is_foreign(values.dtype) else values
        layout = {"layout": tensor.layout, "strides": tensor.strides, "offset": tensor.offset}
        return {"array": key, "dtype": values.dtype.name, **layout}

    def describe_call(case: Case) -> dict[str, Any]:
        example = case.recipe.example
        return {
            "inputs": {name: each(store, argument) for name, argument in case.inputs.items()},
            "dy": each(store, case.dy),
            "attributes": {name: _encode_value(value) for name, value in case.attributes.items()},
            "sizes": case.sizes,
            "invalid": example.model_dump(include={"reason", "must_refuse"})
            if isinstance(example, Invalid)
            else None,
        }

    header = {"format": FORMAT, "op": saved.calls[-1].operator.op, "dtype": saved.dtype, "check": saved.check}
    text = json.dumps(header | {"calls": [describe_call(case) for case in saved.calls]}, allow_nan=False)
    file = BytesIO()
    np.savez(file, case=np.frombuffer(text.encode(), np.uint8), **arrays)
    return file.getvalue()


def read_case_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UsageError(_TOO_LARGE)
        if not path.is_file():
            raise UsageError("not a saved case, nor any file")
        return path.read_bytes()
    except (OSError, MemoryError) as error:
        raise UsageError(getattr(error, "strerror", _NO_ROOM)) from None


def decode(content: bytes, find_operator: Callable[[str], Operator]) -> SavedCase:
    try:
        with np.lib.npyio.NpzFile(BytesIO(content), allow_pickle=False) as arrays:
            if sum(member.file_size for member in zipfile.ZipFile(BytesIO(content)).infolist()) > _MAX_BYTES:
                raise UsageError(_TOO_LARGE)
            header = json.loads(arrays["case"].tobytes())
            if header["format"] != FORMAT:
                raise UsageError(
                    f"this saved case has format {header['format']}; this version reads {FORMAT}"
                )
            operator = find_operator(header["op"])
            load = _TensorReader(arrays)
            calls = [_decode_call(call, load, operator) for call in header["calls"]]
            return SavedCase(
                dtypes.parse(header["dtype"]).name, str(header["check"]), [*calls[:-1], calls[-1]]
            )
    except UsageError:
        raise
    except MemoryError:
        raise UsageError(_NO_ROOM) from None
    except Exception as error:  # zipfile, zlib, NumPy and json each have errors of their own
        raise UsageError(f"not a saved case ({describe(error)[:200]})") from None


class _TensorReader:
    """Counts the memory that the tensors take as they are laid out, however often they share an array."""

    def __init__(self, arrays: Any):
        self._bytes = 0
        self._array = cache(lambda key, dtype: _restored(arrays[key], dtype))

    def __call__(self, entry: dict[str, Any]) -> Tensor:
        values, offset = self._array(entry["array"], dtypes.parse(entry["dtype"])), index(entry["offset"])
        strides = None if entry["strides"] is None else tuple(map(index, entry["strides"]))
        if offset < 0 or any(abs(stride) > _MAX_BYTES for stride in strides or ()):
            raise ValueError("a tensor's strides or offset are out of range")
        self._bytes += (offset + extent(values.shape, strides)[1]) * values.itemsize
        if self._bytes > _MAX_BYTES:
            raise UsageError(_TOO_LARGE)
        return Tensor(values, str(entry["layout"]), strides, offset)


def _restored(stored: dtypes.Array, dtype: np.dtype) -> dtypes.Array:
    if stored.dtype.name != ("float32" if dtypes.is_foreign(dtype) else dtype.name):
        raise ValueError(f"a tensor of {dtype} is stored as {stored.dtype}")
    return stored.astype(dtype, copy=False)


def _decode_call(call: dict[str, Any], load: _TensorReader, operator: Operator) -> Case:
    if not _fits(call, operator):
        raise UsageError(f"this saved case does not fit the spec's {operator.signature}")
    sizes = {name: _decode_value(size) for name, size in call["sizes"].items() if name in operator.size_names}
    return Case(
        operator,
        inputs={name: each(load, entry) for name, entry in call["inputs"].items()},
        attributes={name: _decode_value(value) for name, value in call["attributes"].items()},
        sizes=sizes,
        recipe=Recipe(example=Invalid(**call["invalid"]) if call["invalid"] else None),
        dy=each(load, tuple(call["dy"]) if isinstance(call["dy"], list) else call["dy"]),
    )


def _fits(call: dict[str, Any], operator: Operator) -> bool:
    inputs, attributes = call["inputs"], call["attributes"].keys()
    return (
        list(inputs) == list(operator.inputs)
        and attributes <= operator.attributes.keys() <= attributes | operator.defaults.keys()
        and all(
            entry.optional if inputs[name] is None else isinstance(inputs[name], list) == bool(entry.count)
            for name, entry in operator.inputs.items()
        )
    )


def _encode_value(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_encode_value(item) for item in value]
    if isinstance(value, np.dtype):
        return {"dtype": value.name}
    return {"float": str(value)} if isinstance(value, float) and not np.isfinite(value) else value


def _decode_value(value: Any) -> Any:
    if isinstance(value, dict):
        return dtypes.parse(value["dtype"]) if "dtype" in value else float(value["float"])
    return tuple(map(_decode_value, value)) if isinstance(value, list) else value
