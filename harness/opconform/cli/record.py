"""`opconform record`."""

import signal
from pathlib import Path
from typing import Any

from opconform.report.text import counted, one_line
from opconform.runner.options import Options
from opconform.runner.project import with_project_defaults
from opconform.runner.saved.record import record
from opconform.runner.saved.recording import DEFAULT_NAME


def main(file: str, **given: Any) -> int:
    # Every input is kept, and the standard budget's take a hundred times the room.
    budget = given.pop("budget") or "quick"
    options = Options.checked(**with_project_defaults(given), budget=budget)
    path = Path(file, DEFAULT_NAME) if Path(file).is_dir() or file.endswith("/") else Path(file)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    takes = record(options, path)
    faults = sorted(take.unknown_fault for take in takes if take.unknown_fault)
    for fault in faults:
        print(one_line(fault))
    calls = [take.calls for take in takes if take.calls]
    if calls:
        size = f"{path.stat().st_size / 1e6:.1f} MB"
        print(f"Recorded {counted(sum(calls), 'call')} in {counted(len(calls), 'job')}: {path}, {size}")
    else:
        print("Nothing was recorded: the backend answered no call.")
    return 1 if faults else 0 if calls else 5
