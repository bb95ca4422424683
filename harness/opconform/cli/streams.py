"""Standard streams that ignore a broken pipe, so that `| head` loses no report or exit status."""

import os
import sys
from collections.abc import Buffer
from io import BufferedWriter, FileIO, TextIOWrapper


class _DiscardingFile(FileIO):
    """Discards what is written to a broken pipe."""

    def write(self, data: Buffer, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return memoryview(data).nbytes


def configure_streams() -> None:
    """Make writes to stdout and stderr succeed after a pipe closes, or if a descriptor was never open.

    A stream that the caller has redirected is left as it is.
    """
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        original = getattr(sys, f"__{name}__")
        if getattr(sys, name) is not original:
            continue
        if original is None:  # as after `2>&-`; the next file to be opened would get this descriptor
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        else:
            original.flush()
        stream = TextIOWrapper(
            BufferedWriter(_DiscardingFile(descriptor, "w", closefd=False)),
            original and original.encoding,
            errors="backslashreplace",  # summaries contain characters that an ASCII terminal lacks
            line_buffering=original is None or original.line_buffering or original.write_through,
        )
        setattr(sys, name, stream)
