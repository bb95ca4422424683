"""What a worker printed, and where its Python stood if a signal killed it."""

import os
from itertools import takewhile
from pathlib import Path

_KEPT_BYTES, _MOST_BYTES = 4000, 2**20
_MOST_FRAMES = 8
_HARNESS = f'  File "{Path(__file__).parents[2]}{os.sep}'


class LastWords:
    """Files, not pipes: a backend that prints can neither block nor reach the terminal."""

    def __init__(self, folder: Path):
        self.log, self.stack = folder / "output", folder / "stack"
        self.log.touch()
        self.stack.touch()
        self._trimmed = b""

    def clear(self) -> None:
        self._trimmed = b""
        os.truncate(self.log, 0)

    def trim(self) -> None:
        """So that a backend that prints without end does not fill the disk."""
        if self.log.stat().st_size > _MOST_BYTES:
            self._trimmed = self._tail()
            os.truncate(self.log, 0)

    def printed(self) -> str:
        return self._tail().decode(errors="replace").strip()

    def read(self) -> str:
        frames = [line for line in self.stack.read_text(errors="replace").splitlines() if "  File " in line]
        own = list(takewhile(lambda frame: not frame.startswith(_HARNESS), frames))
        return "\n".join([self.printed(), *(own or frames)[:_MOST_FRAMES]]).strip()

    def _tail(self) -> bytes:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - _KEPT_BYTES))
            return (self._trimmed + log.read(_KEPT_BYTES))[-_KEPT_BYTES:]
