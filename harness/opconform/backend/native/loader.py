"""Opens a plugin, checks its table and its options, and presents it as a backend."""

import ctypes
import sys
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from opconform import dtypes
from opconform.backend.native import abi, convert
from opconform.backend.native.fences import Fences
from opconform.backend.native.functions import NativeOperator, invoke
from opconform.backend.native.outputs import Inferred
from opconform.errors import BackendError, unknown


def load_plugin(path: str | Path, /, **options: object) -> SimpleNamespace:
    """A namespace that follows the contract of a Python backend."""
    path = Path(path).resolve()  # the dynamic linker would look for a bare name elsewhere
    try:
        table = _read_table(path)
        return SimpleNamespace(**_members(table, _checked_options(table, options)))
    except (OSError, ValueError, RuntimeError) as error:
        raise BackendError(f"cannot load {path.name}: {str(error).removeprefix(f'{path}: ')}") from error


def _read_table(path: Path) -> abi.Plugin:
    entry_point = getattr(ctypes.CDLL(str(path)), abi.ENTRY_POINT, None)
    if entry_point is None:
        raise ValueError(f"it does not export {abi.ENTRY_POINT}()")
    entry_point.restype = ctypes.c_void_p
    address = entry_point()
    if not address:
        raise ValueError(f"{abi.ENTRY_POINT}() returned NULL")
    table = abi.Plugin.from_address(address)
    if table.abi_version != abi.VERSION:
        raise ValueError(
            f"it was built for ABI version {table.abi_version}, and this opconform has version {abi.VERSION}"
        )
    if table.size < ctypes.sizeof(abi.Plugin) or table.operator_size < ctypes.sizeof(abi.Operator):
        raise ValueError("the sizes in its table are too small; begin the table with OPC_PLUGIN_HEAD")
    return table


def _checked_options(table: abi.Plugin, options: Mapping[str, object]) -> ctypes.Array:
    declared = convert.from_text(table.options).split()
    for name in options:
        if name not in declared:
            raise ValueError(unknown("option", name, declared))
    structs = convert.c_array(abi.Option, [convert.to_option(*item) for item in options.items()])
    if table.check_options:
        invoke(table.check_options, structs, Inferred())
    return structs


def _members(table: abi.Plugin, options: ctypes.Array) -> dict[str, Any]:
    members: dict[str, Any] = {}
    fences = Fences()
    if table.dtypes:
        members["DTYPES"] = dtypes.expand(convert.from_text(table.dtypes).split())
    for index in range(table.operator_count):
        entry = abi.Operator.from_address(table.operators + index * table.operator_size)
        if not entry.name or not entry.forward:
            raise ValueError(f"operator {index} of its table lacks a name or a forward function")
        if (name := convert.from_text(entry.name)) in members:
            raise ValueError(f"its table has {name} twice")
        members |= NativeOperator(entry, options, fences).functions()
        if entry.flags & abi.ON_CUDA:
            members["DEVICE"] = "cuda"
        elif sys.platform == "linux":
            members["FENCES"] = fences
    return members
