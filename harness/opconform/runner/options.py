"""A run's options, declared once for the command, pytest and Python. Importing this is cheap."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, fields
from os import PathLike, fspath
from typing import Any

from opconform.errors import UsageError, unknown
from opconform.results import CHECKS, Severity


@dataclass(frozen=True)
class Budget:
    laps: int  # of the plan
    cases: int | None
    max_elements: int
    searches: bool = False  # for the largest error, with Hypothesis


BUDGETS = {
    "quick": Budget(laps=1, cases=48, max_elements=2**13),
    "standard": Budget(laps=1, cases=None, max_elements=2**19),
    "thorough": Budget(laps=8, cases=None, max_elements=2**24 + 64, searches=True),
}
ACCURACIES = ("standard", "strict")
DEFAULT_OUT = "reports"


def _option(flag: str, default: Any, metavar: str | None, help: str, type: Any = str) -> Any:
    return field(default=default, metadata={"flag": flag, "metavar": metavar, "help": help, "type": type})


@dataclass(frozen=True)
class Options:
    backend: str = _option(
        "--backend", "numpy", "B", "a built-in name, a .py file, a shared library or a module"
    )
    against: str | None = _option("--against", None, "B2", "a second backend, for the parity check")
    profile: str | None = _option("--profile", None, "FILE", "in place of the profile beside the backend")
    specs: tuple[str, ...] = _option(
        "--specs", (), "PATH", "a spec, or a folder of them, to add to the catalogue"
    )
    ops: tuple[str, ...] = _option("--op", (), "GLOB", "only these operators")
    tags: tuple[str, ...] = _option("--tag", (), "TAG", "only operators with one of these tags")
    dtypes: tuple[str, ...] = _option("--dtype", (), "NAME", "only these dtypes or groups")
    checks: tuple[str, ...] = _option("--check", (), "NAME", f"only these of {', '.join(CHECKS)}")
    budget: str = _option("--budget", "standard", "NAME", "quick, standard or thorough")
    cases: int | None = _option("--cases", None, "N", "cases for each operator, dtype and check", int)
    max_elements: int | None = _option("--max-elements", None, "N", "the most elements in a tensor", int)
    max_time: float | None = _option("--max-time", None, "SECONDS", "a limit that the jobs share", float)
    seed: int = _option("--seed", 0, "N", "gives other cases", int)
    accuracy: str = _option("--accuracy", "standard", "NAME", "standard or strict")
    deterministic: bool = _option("--deterministic", False, None, "fail if a rerun gives other bits", bool)
    fail_on: str | None = _option(
        "--fail-on", None, "SEVERITY", f"less severe failures exit 0; one of {', '.join(Severity)}"
    )
    call_timeout: float = _option("--call-timeout", 60.0, "SECONDS", "for each call of the backend", float)
    max_memory: float | None = _option(
        "--max-memory", None, "GIB", "that one call may take; a quarter of the machine's by default", float
    )
    gpus: tuple[str, ...] = _option("--gpus", (), "ID", "spread the workers over these GPUs")
    workers: int | None = _option("-n", None, "WORKERS", "all cores by default", int)
    shard: str | None = _option("--shard", None, "I/N", "the Ith of N equal parts of the jobs")
    out: str | None = _option("--out", None, "DIR", "where the report goes; reports by default")

    @classmethod
    def checked(cls, **given: Any) -> Options:
        """From values as a user gives them. None means the default."""
        from opconform import dtypes

        declared = {option.name: option for option in fields(cls)}
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in declared:
                raise UsageError(unknown("option", name, declared))
            if value is not None:
                is_list = declared[name].default == ()
                values[name] = (
                    tuple(_items(value, name != "specs")) if is_list else _one(declared[name], value)
                )
        if "dtypes" in values:
            values["dtypes"] = dtypes.expand(values["dtypes"])
        if "checks" in values:
            values["checks"] = tuple(check.replace("-", "_") for check in values["checks"])
        options = cls(**values)
        for kind, names, known in (
            ("check", options.checks, CHECKS),
            ("budget", [options.budget], BUDGETS),
            ("accuracy", [options.accuracy], ACCURACIES),
            ("severity", [options.fail_on] if options.fail_on is not None else [], list(map(str, Severity))),
        ):
            if wrong := [name for name in names if name not in known]:
                raise UsageError(unknown(kind, wrong[0], known))
        if options.checks == ("parity",) and not options.against:
            raise UsageError("the parity check needs a second backend: give --against")
        options.share_of([])
        return options

    def share_of(self, jobs: list[Any]) -> list[Any]:
        """This shard's jobs. They are dealt dtype by dtype, so that each shard has as many of each."""
        match = re.fullmatch(r"(\d+)/(\d+)", self.shard or "1/1")
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise UsageError(f"--shard takes I/N with I from 1 to N, not {self.shard!r}")
        mine = set(sorted(jobs, key=lambda job: (job.dtype, job.op))[int(match[1]) - 1 :: int(match[2])])
        return [job for job in jobs if job in mine]

    def as_json(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()
        }


def _items(value: Any, splits: bool) -> Iterator[str]:
    from pathlib import Path

    for item in value if isinstance(value, Iterable) and not isinstance(value, str) else [value]:
        text = fspath(item) if isinstance(item, PathLike) else getattr(item, "__name__", str(item))
        parts = text.split(",") if splits or not Path(text).exists() else [text]
        yield from filter(None, map(str.strip, parts))


def _one(option: Any, value: Any) -> Any:
    kind, flag = option.metadata["type"], option.metadata["flag"]
    if option.name == "workers" and value == "auto":
        return None
    try:
        value = kind(value)
    except TypeError, ValueError:
        raise UsageError(f"{flag} takes a {'whole ' * (kind is int)}number, not {value!r}") from None
    if option.name == "workers" and value == 0:  # as pytest's -n 0
        return 1
    if kind in (int, float) and option.name != "seed" and not 0 < value < float("inf"):
        raise UsageError(f"{flag} must be above 0, not {value}")
    return value


def arguments(prefix: str = "", only: Iterable[str] | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each option's flag, with its settings for argparse or pytest."""
    for option in fields(Options):
        if only is None or option.name in only:
            settings = {"dest": prefix + option.name, "help": option.metadata["help"], "default": None}
            if option.metadata["type"] is bool:
                settings["action"] = "store_true"
            else:
                settings |= {
                    "action": "append" if option.default == () else "store",
                    "metavar": option.metadata["metavar"],
                }
            yield option.metadata["flag"], settings
