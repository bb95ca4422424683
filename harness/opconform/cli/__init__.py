"""The command. It reads arguments, and imports a command's machinery only to run it."""

import argparse
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import NoReturn

from opconform.cli.commands import COMMANDS
from opconform.cli.streams import configure_streams
from opconform.errors import UsageError, unknown
from opconform.runner.options import arguments
from opconform.runner.processes.child import head_start


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="opconform", description="A conformance harness for tensor operators.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, declared in COMMANDS.items():
        summary = declared.summary
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for flag, settings in (*declared.own.items(), *arguments(only=declared.options)):
            command.add_argument(flag, **settings)
    if argv and not argv[0].startswith("-") and argv[0] not in COMMANDS:
        raise UsageError(unknown("command", argv[0], COMMANDS))
    parsed, extra = parser.parse_known_args(argv)
    if extra and extra[0].startswith("-"):
        flags = re.findall(r"--[a-z-]+", commands.choices[parsed.command].format_usage())
        raise UsageError(unknown("option", extra[0].partition("=")[0], flags))
    if extra:
        raise UsageError(f"unexpected argument {extra[0]!r}; see opconform {parsed.command} --help")
    return parsed


def main(argv: Sequence[str] | None = None) -> int:
    configure_streams()
    try:
        given = vars(_parse(sys.argv[1:] if argv is None else argv))
        name = given.pop("command")
        with head_start() if "workers" in given else nullcontext():
            return import_module(f"opconform.cli.{name}").main(**given)
    except UsageError as error:
        print(f"opconform: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
