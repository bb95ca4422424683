"""`opconform sweep`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from time import monotonic
from typing import Any

from opconform.errors import UsageError
from opconform.report.text import one_line
from opconform.runner.options import Options
from opconform.runner.project import with_project_defaults
from opconform.runner.sweep.ordinals import show_at
from opconform.runner.sweep.session import Sweep
from opconform.runner.sweep.swept import Swept
from opconform.spec.fields import literal

_LOG_SILENCE_SECONDS = 5
_WORDS = {"true": True, "false": False, "null": None}


def main(settings: list[str], low: float | None, high: float | None, **given: Any) -> int:
    options = Options.checked(**with_project_defaults(given))
    sweep = Sweep.planned(options, dict(map(_attribute, settings)), low, high)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    swept, started = Swept(), monotonic()
    try:
        _follow(sweep, swept)
    except KeyboardInterrupt:
        swept.end = "it was interrupted"
    for line in _summary(sweep, swept, monotonic() - started):
        print(line)
    return 1 if swept.end or None in swept.spans else 0 if swept.answered else 5


def _attribute(setting: str) -> tuple[str, Any]:
    """Its value is read as it would be in a spec."""
    name, equals, text = setting.partition("=")
    with suppress(ValueError):
        if equals:
            return name.strip(), _WORDS.get(text.lower(), literal(text))
    raise UsageError(f"--set takes NAME=VALUE, not {setting!r}")


def _follow(sweep: Sweep, swept: Swept) -> None:
    """Shows progress on standard error: one line on a terminal, and a few in a log."""
    is_live, shown_at = sys.stderr.isatty(), monotonic()
    with closing(sweep.run()) as stretches:
        try:
            for stretch in stretches:
                swept.add(stretch)
                if swept.end:
                    return
                if is_live or monotonic() - shown_at > _LOG_SILENCE_SECONDS:
                    share, shown_at = (swept.answered + swept.declined) / len(sweep.ordinals), monotonic()
                    line = f"{share:.0%} swept, {_wrong(swept, None):,} wrong"
                    print(line, end="\r" if is_live else "\n", file=sys.stderr, flush=True)
        finally:
            print("\x1b[K" * is_live, end="", file=sys.stderr, flush=True)


def _wrong(swept: Swept, reason: str | None) -> int:
    return sum(span.wrong for span in swept.spans.get(reason, ()))


def _summary(sweep: Sweep, swept: Swept, seconds: float) -> Iterator[str]:
    dtype, name = sweep.dtype, next(iter(sweep.operator.inputs))
    subject = f"{sweep.operator.op} {dtype} on {sweep.options.backend}"
    yield one_line(
        f"{subject}: {swept.answered:,} of {len(sweep.ordinals):,} inputs judged in {seconds:.1f} s"
    )
    if swept.declined:
        yield f"{swept.declined:,} were declined, or are outside the limits of the spec or the profile"

    normal, subnormal = swept.worst.get(False), swept.worst.get(True)
    if normal:
        yield f"Worst error: {normal.ulp:,.2f} ULP, at {name} = {show_at(normal.ordinal, dtype)}"
    elif swept.has_floats and not swept.spans:
        yield "Worst error: at most 0.5 ULP"
    if subnormal and (not normal or subnormal.ulp > normal.ulp):
        where = f"{name} = {show_at(subnormal.ordinal, dtype)}"
        yield f"With a subnormal input or result: {subnormal.ulp:,.2f} ULP, at {where}"

    for reason in sorted(swept.spans, key=lambda reason: (reason is None, reason)):
        heading = "Failed" if reason is None else f"Known ({reason.removesuffix('.')})"
        yield one_line(f"{heading}: {_wrong(swept, reason):,} inputs")
        for span in swept.spans[reason]:
            ends = " to ".join(show_at(end, dtype) for end in dict.fromkeys((span.first, span.last)))
            yield f"  {ends}: {span.wrong:,} of {span.last - span.first + 1:,}"
            yield f"    {span.fault}"
    if swept.end:
        first, *printed = swept.end.splitlines()
        yield from map(one_line, [f"Stopped: {first}", *printed])
    elif swept.answered and None not in swept.spans:
        yield "Passed"
