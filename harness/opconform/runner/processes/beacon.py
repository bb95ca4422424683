"""Shared memory in which a worker says what it is doing, for its parent to read if it dies or hangs."""

import mmap
from time import monotonic

from opconform.results import CHECKS

_CHECK, _CASE, _SHRINKING, _SIDE, _SINCE, _ANSWERED, _RAISED = range(7)
SIZE = 7 * 8


class Beacon:
    def __init__(self, descriptor: int):
        self._slots = memoryview(mmap.mmap(descriptor, SIZE)).cast("d")
        self.last_exception = ""  # known only in the worker

    def show(self, check: str | None, case: int = 0, is_shrinking: bool = False) -> None:
        slots = self._slots
        slots[_CHECK], slots[_CASE], slots[_SHRINKING] = (
            CHECKS.index(check) + 1 if check else 0,
            case,
            is_shrinking,
        )

    def call_of(self, side: int) -> _Call:
        """Entered while a backend has control: 0 is the one under test, and 1 the other."""
        return _Call(self, side)

    @property
    def check(self) -> str | None:
        return CHECKS[int(self._slots[_CHECK]) - 1] if self._slots[_CHECK] else None

    @property
    def case(self) -> int:
        return int(self._slots[_CASE])

    @property
    def is_shrinking(self) -> bool:
        return bool(self._slots[_SHRINKING])

    @property
    def side(self) -> int:
        """The backend that had control last."""
        return int(self._slots[_SIDE])

    @property
    def in_call_since(self) -> float | None:
        return self._slots[_SINCE] or None

    @property
    def answered(self) -> int:
        """How many calls have returned."""
        return int(self._slots[_ANSWERED])

    @property
    def raised(self) -> int:
        """How many calls have raised, other than to decline."""
        return int(self._slots[_RAISED])


class _Call:
    def __init__(self, beacon: Beacon, side: int):
        self._beacon, self._slots, self._side = beacon, beacon._slots, side

    def __enter__(self) -> None:
        self._slots[_SIDE], self._slots[_SINCE] = self._side, monotonic()

    def __exit__(self, kind: type | None, error: BaseException | None, _: object) -> None:
        if kind is None:
            self._slots[_ANSWERED] += 1
        elif not isinstance(error, Exception):  # the process is ending, and the backend is to blame
            return
        elif not isinstance(error, NotImplementedError):
            self._slots[_RAISED] += 1
            self._beacon.last_exception = str(error)
        self._slots[_SINCE] = 0
