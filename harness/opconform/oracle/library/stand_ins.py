"""Modules, functions and types that pass for the real ones. Outside a trace, they do just as those do."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from opconform.dtypes import compute_type, is_float
from opconform.oracle.operands import track
from opconform.oracle.trace import ACTIVE, current
from opconform.oracle.tracked import Tracked

# Their first argument is a sequence of arrays or of sizes, and not one array.
_OF_SEQUENCES = {
    *("concatenate", "stack", "hstack", "vstack", "dstack", "column_stack", "block", "select", "multi_dot"),
    *("lexsort", "ravel_multi_index", "broadcast_shapes", "indices", "ndindex"),
}


def holds_tensor(item: Any) -> bool:
    return isinstance(item, Tracked) or (isinstance(item, list | tuple) and any(map(holds_tensor, item)))


def table(values: Any) -> Tracked:
    """So that a table made from sizes, as of rotary frequencies, has a kernel's rounding errors too."""
    trace, dtype = current(), np.asarray(values).dtype
    if is_float(dtype) and compute_type(dtype).itemsize < trace.precision.compute.itemsize:
        trace.narrow_casts.append(compute_type(dtype))
    return track(values)


def _is_plain_floats(item: Any) -> bool:
    return type(item) is np.ndarray and item.dtype.kind == "f" and item.ndim > 0


class Function:
    def __init__(self, real: Any, own: Callable[..., Any] | None = None):
        self._real, self._own = real, own
        is_of_sequences = getattr(real, "__name__", "") in _OF_SEQUENCES
        self._arrays = real.nin if isinstance(real, np.ufunc) else int(not is_of_sequences)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if ACTIVE.get(None) is None:
            return self._real(*arguments, **options)
        if self._own:
            return self._own(*arguments, **options)
        for place, item in enumerate(arguments[: self._arrays]):
            if type(item) in (list, tuple) and holds_tensor(item):  # NumPy does not look into a list
                arguments = (*arguments[:place], track(item), *arguments[place + 1 :])
        result = self._real(*arguments, **options)
        is_new = _is_plain_floats(result) and not any(map(_is_plain_floats, (*arguments, *options.values())))
        return table(result) if is_new else result

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._real, name)
        return Function(found) if name in ("reduce", "accumulate", "reduceat", "outer") else found


class Module:
    """`own` holds what takes the place of some of its functions, and stand-ins for other members."""

    def __init__(self, name: str, /, **own: Any):
        self._name, self._own = name, own
        vars(self).update({key: member for key, member in own.items() if isinstance(member, Module)})

    def __getattr__(self, name: str) -> Any:
        module = import_module(self._name)
        if name == "__all__":
            return getattr(module, name, [member for member in dir(module) if not member.startswith("_")])
        real, own = getattr(module, name), self._own.get(name)
        if isinstance(own, Type) or (own is not None and not callable(own)):
            found = own
        else:
            is_function = callable(real) and not isinstance(real, type)
            found = Function(real, own) if own or is_function else real
        vars(self)[name] = found
        return found


class Type(type):
    """Names a dtype and answers `isinstance` as a scalar type does, but a call of it keeps a tensor."""

    real: type
    convert: Callable[..., Any]

    @classmethod
    def of(cls, real: type, convert: Callable[[Any], Any]) -> Type:
        return cls(real.__name__, (), {"real": real, "dtype": np.dtype(real), "convert": convert})

    def __call__(cls, *arguments: Any) -> Any:
        return cls.convert(track(*arguments)) if holds_tensor(arguments) else cls.real(*arguments)

    def __instancecheck__(cls, item: Any) -> bool:
        return isinstance(item, cls.real)

    def __eq__(cls, other: object) -> Any:
        return other is cls or cls.real == other

    def __hash__(cls) -> int:
        return hash(cls.real)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.real, name)
