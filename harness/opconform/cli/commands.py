"""The commands and their arguments. Each is run by `main` in the module of its name."""

from argparse import SUPPRESS
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Command:
    summary: str
    options: tuple[str, ...] | None = ()  # those of a run that it takes; None is all
    own: dict[str, dict[str, Any]] = field(default_factory=dict)  # further arguments, as argparse takes them


def _value(metavar: str, help: str, **settings: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, **settings}


def _switch(help: str, **settings: Any) -> dict[str, Any]:
    return {"action": "store_true", "help": help, **settings}


_REPORT = "a report.json, or its folder"

COMMANDS = {
    "run": Command(
        "check a backend against the specs, and write a report",
        None,
        {"--lf": _switch("only the jobs that failed in the report under --out", default=SUPPRESS)},
    ),
    "replay": Command(
        "run a saved case, or a folder of them",
        ("backend", "against", "profile", "specs", "accuracy", "deterministic", "fail_on", "call_timeout"),
        {
            "case_file": _value("CASE_FILE", "a saved case, or a folder of them"),
            "--script": _switch("print a script that needs only NumPy and the backend", default=SUPPRESS),
        },
    ),
    "sweep": Command(
        "try every value of a dtype of up to 32 bits on an operator of one input",
        (
            *("backend", "profile", "specs", "ops", "dtypes", "accuracy"),
            *("call_timeout", "max_memory", "workers", "gpus"),
        ),
        {
            "--set": _value("NAME=VALUE", "an attribute", dest="settings", action="append", default=[]),
            "--low": _value("X", "the least input; write a negative one as --low=-1e-3", type=float),
            "--high": _value("X", "the greatest input", type=float),
        },
    ),
    "record": Command(
        "save a backend's outputs and gradients, for --against",
        (
            *("backend", "profile", "specs", "ops", "tags", "dtypes", "budget", "cases", "max_elements"),
            *("seed", "call_timeout", "max_memory", "workers", "gpus"),
        ),
        {"--out": _value("FILE", "recording.zip by default", dest="file", default="recording.zip")},
    ),
    "accept": Command(
        "add a report's failures to the profile as known ones",
        own={
            "report": _value("REPORT", f"{_REPORT}; by default where run writes", nargs="?"),
            "--profile": _value(
                "FILE", "the profile to write; by default the run's, or one beside the backend"
            ),
        },
    ),
    "diff": Command(
        "list what changed between two reports; exit 1 on a regression",
        own={"old": _value("OLD", _REPORT), "new": _value("NEW", _REPORT)},
    ),
    "merge": Command(
        "join the reports of a run's shards",
        own={
            "reports": _value("REPORT", f"each shard's: {_REPORT}", nargs="+"),
            "--out": _value("DIR", "where the report goes", required=True),
        },
    ),
    "report": Command(
        "write a report's pages again, or set several reports side by side",
        own={
            "reports": _value("REPORT", _REPORT, nargs="+"),
            "--out": _value("DIR", "by default one report's own folder, and reports for several"),
        },
    ),
    "list": Command("list the operators", ("specs", "ops", "tags"), {"--json": _switch("as a JSON array")}),
    "show": Command("show an operator's spec", ("specs",), {"op": _value("OP", "a name, or a spec's path")}),
    "new": Command(
        "write a spec, or a small project, that passes as written",
        own={"kind": {"choices": ("spec", "backend", "plugin")}, "name": {"metavar": "NAME"}},
    ),
    "lint": Command(
        "say whether specs are right, and whether they test anything; exit 1 on a finding",
        own={
            "paths": _value("PATH", "a spec, a folder of them, a shipped operator, or a profile", nargs="+")
        },
    ),
    "schema": Command("print a JSON Schema, for an editor", own={"kind": {"choices": ("spec", "profile")}}),
}
