"""What no call may do, whatever it returns: change its inputs or an earlier output, or write elsewhere."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.backend.call import members
from opconform.dtypes import Array, element_name, show
from opconform.results import FailureCode

_WORTH_A_VIEW = 4096  # elements; fewer are quicker to copy


class Fault(Exception):
    """The backend did wrong. The text says how."""

    code = FailureCode.BAD_OUTPUT
    returned: Any = None  # the call's result, if it had one that can still be compared


class Raised(Fault):
    """The backend raised an exception."""

    code = FailureCode.EXCEPTION


class Trespass(Fault):
    """The backend touched memory that was not its to touch."""

    code = FailureCode.MEMORY


def has_same_bits(a: Array, b: Array) -> bool:
    if a.shape != b.shape or a.dtype != b.dtype:
        return False
    if a.size < _WORTH_A_VIEW or a.itemsize > 8:
        return a.tobytes() == b.tobytes()
    return not np.count_nonzero(a.view(f"u{a.itemsize}") != b.view(f"u{a.itemsize}"))


def first_change(name: str, before: Array, after: Array) -> str | None:
    if has_same_bits(before, after):
        return None
    if before.shape != after.shape or before.dtype != after.dtype:
        return f"{name} from {before.dtype}{list(before.shape)} to {after.dtype}{list(after.shape)}"
    bits = f"V{before.itemsize}"
    index = tuple(np.argwhere(before.view(bits) != after.view(bits))[0])
    return f"{element_name(name, index)} from {show(before[index])} to {show(after[index])}"


class EarlierOutputs:
    """The last outputs of each function, which later calls must leave as they were."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Any, Any]] = {}

    def replace(self, function: str, returned: Any, copies: Any, on_host: Callable[..., Array]) -> None:
        earlier = self._kept.get(function, ((), ()))
        self._kept[function] = members("", returned), members("", copies)
        for (_, tensor), (_, copy) in zip(*earlier, strict=True):
            if change := first_change("output", copy, on_host(tensor, None)):
                raise Trespass(f"the call changed an earlier call's {change}")

    def clear(self) -> None:
        self._kept.clear()
