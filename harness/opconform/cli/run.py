"""`opconform run`."""

import signal
import sys
from pathlib import Path
from typing import Any

from opconform.report import prepare_folder, write_report
from opconform.report.terminal import LiveProgress, print_summary
from opconform.report.text import one_line
from opconform.runner import session
from opconform.runner.last_failed import LastFailedRun
from opconform.runner.options import DEFAULT_OUT, Options
from opconform.runner.project import with_project_defaults


def _warn(note: str) -> None:
    print(one_line(f"note: {note}"), file=sys.stderr)


def main(lf: bool = False, **given: Any) -> int:
    rerun = LastFailedRun(given) if lf else None
    options = rerun.options if rerun else Options.checked(**with_project_defaults(given))
    if rerun and not rerun.has_open_jobs:
        print("Nothing failed last time, so every job is run.", file=sys.stderr)
    folder = Path(options.out or DEFAULT_OUT)
    prepare_folder(folder)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    report = rerun.run(LiveProgress, _warn) if rerun else session.run(options, LiveProgress, warn=_warn)
    print_summary(report, write_report(report, folder))
    return report.exit_status
