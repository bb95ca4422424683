"""Shares `--max-time` among the jobs."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil
from time import monotonic

from opconform.runner.jobs import Deadlines, Job

_RESERVED_SHARE, _RESERVED_SECONDS = 0.1, 10.0  # the lesser is kept for the last calls and the report
_LEAST_SHARE = 0.25  # is left to the jobs, even if starting up took the rest
_OVERDRAFT = 2  # times its share, for a job that has a failure to shrink or too few cases


class Timetable:
    def __init__(self, started: float, seconds: float, offered: list[Job], required: Iterable[str]):
        """`offered` are the jobs that the backend has, in their order. The others take no time."""
        end = started + seconds - min(seconds * _RESERVED_SHARE, _RESERVED_SECONDS)
        self._end = max(end, monotonic() + seconds * _LEAST_SHARE)
        self._jobs_left = {job: len(offered) - place for place, job in enumerate(offered)}
        self._required = set(required)

    def timed(self, job: Job, workers: int, following: Job | None = None) -> Job:
        """It gets its share of what is left. `following` is a job that the same worker already holds."""
        now = monotonic()
        turns = max(ceil(self._jobs_left.get(job, 1) / workers), 1 + (following in self._jobs_left))
        share = (self._end - now) / turns
        extras = min(now + _OVERDRAFT * share, self._end)
        enough = self._end if job.op in self._required else extras
        return replace(job, deadlines=Deadlines(now + share, enough, extras, self._end))
