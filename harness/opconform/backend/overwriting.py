"""Operators whose spec says `into`: an output is what the call leaves in an input."""

from collections.abc import Callable
from typing import Any

from opconform.backend.call import Call, Tensor, members
from opconform.backend.conduct import Fault, first_change
from opconform.dtypes import Array


def overwritten(call: Call) -> dict[int, str]:
    """The inputs that a call overwrites, by the place of the output that goes into each."""
    into = call.operator.into
    return into and {place: name for place, name in into.items() if call.inputs[name] is not None}


def unshared(tensor: Tensor) -> Tensor:
    """In a layout in which each element has memory of its own."""
    return Tensor(tensor.values) if tensor.strides and 0 in tensor.strides else tensor


def gather(call: Call, tensors: list[Any], returned: Any, to_host: Callable[[Any], Array] | None) -> Any:
    """All the outputs. A kernel may return them all, or only those that overwrite nothing.

    With `to_host`, what it returns for an overwritten input must be what it left there.
    """
    targets, names = overwritten(call), call.operator.output_names
    given = dict(zip(call.inputs, tensors, strict=True))
    is_sequence = isinstance(returned, tuple | list) and len(names) > 1
    parts = list(returned) if is_sequence else [] if returned is None else [returned]
    if len(parts) == len(names) - len(targets):
        for place in targets:
            parts.insert(place, None)
    if len(parts) != len(names):
        rest = ", ".join(name for place, name in enumerate(names) if place not in targets)
        raise Fault(f"it returned {len(parts)} outputs, expected {', '.join(names)}, or {rest or 'None'}")
    for place, name in targets.items():
        for (label, left), (_, y) in zip(members(name, given[name]), members("", parts[place]), strict=False):
            if to_host and y is not left and (change := first_change(label, to_host(left), to_host(y))):
                raise Fault(f"it must write {names[place]} into {name}, but only returned it: {change}")
        parts[place] = given[name]
    return tuple(parts) if len(names) > 1 else parts[0]
