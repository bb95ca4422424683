"""Watches a worker's memory from outside. A limit on its address space would stop CUDA from starting."""

import os
from contextlib import suppress
from pathlib import Path

GIB = 2**30
_SHARE_OF_A_CALL, _RESERVE = 1 / 4, 1 / 10  # of the machine's memory
_GROUP, _RESIDENT = 2, 21  # in /proc/PID/stat, after the name
# A container's limit, its use, and the part of that which is only cache: for cgroups 2 and 1.
_CONTAINERS = (
    ("/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
    ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def _table(path: Path) -> dict[str, int]:
    return {name: int(number) for name, number, *_ in map(str.split, path.read_text().splitlines())}


def machine_memory() -> tuple[int, int]:
    """The bytes in all and those still available: of the machine, or of its container if that has less."""
    table = _table(Path("/proc/meminfo"))
    total, available = table["MemTotal:"] * 1024, table["MemAvailable:"] * 1024
    for folder, limit_file, use_file, cache in _CONTAINERS:
        with suppress(OSError, ValueError, KeyError):  # no container, or no limit
            limit, use = (int(Path(folder, name).read_text()) for name in (limit_file, use_file))
            free = limit - use + _table(Path(folder, "memory.stat"))[cache]
            total, available = min(total, limit), min(available, free)
    return total, available


def held_by(group: int) -> int:
    """The resident bytes of a process group, since a backend may compute in processes of its own."""
    pages = 0
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError, IndexError):
            if os.getpgid(int(name)) == group:
                pages += int(Path("/proc", name, "stat").read_text().rpartition(")")[2].split()[_RESIDENT])
    return pages * os.sysconf("SC_PAGE_SIZE")


class MemoryWatch:
    def __init__(self, group: int, gibibytes: float | None):
        self._group = group
        self._limit = gibibytes * GIB if gibibytes else machine_memory()[0] * _SHARE_OF_A_CALL
        self._call: float | None = None
        self._held_before_call = self._held_at_first = held_by(group)

    def complaint(self, call: float | None) -> str | None:
        """`call` tells the backend's present call from any other, and is None between calls."""
        total, available = machine_memory()
        is_short = available < total * _RESERVE
        if not (call or is_short):
            return None
        held = held_by(self._group)
        if call != self._call:
            self._call, self._held_before_call = call, held
        if held - self._held_before_call > self._limit:
            return f"took more than {self._limit / GIB:.3g} GiB of memory in one call"
        # Several workers may run away at once, or one may leak a little in each call.
        is_to_blame = held - self._held_at_first > max(available, GIB)
        return "ran the machine out of memory" if is_short and is_to_blame else None
