"""Writes the page of bugs found, by running every proof: `python -m bugs.page ../reports/bugs.md`."""

import argparse
import platform
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path

from bugs.proofs import Outcome, Proof, profiles
from opconform.backend.profile import Known, Profile
from opconform.results import Severity

_INTRODUCTION = """# Bugs found

These are the `known` entries of the built-in profiles whose category is `bug`, each library's most severe
first. The categories are model-labelled. {omissions}

Each script stands alone, without opconform: `got` comes from the library, and `right` from mathematics or the
standard that the library follows. Under it is what it printed when this page was written, by
`cd benchmarks && python -m bugs.page ../reports/bugs.md`."""


@dataclass(frozen=True)
class Bug:
    entries: list[Known]  # that share a reason
    outcome: Outcome | None  # None if this machine cannot run it

    @property
    def severity(self) -> Severity:
        """The highest of its entries. An entry that declares none excuses every severity."""
        return min((entry.max_severity or Severity.CRASH for entry in self.entries), key=attrgetter("rank"))

    def blocks(self, release: str) -> Iterator[str]:
        yield f"### {self.entries[0].reason.removesuffix('.')}"
        if "onnx.shape_inference" in self.entries[0].proof and self.outcome:
            release = f"onnx {import_module('onnx').__version__}"  # a project apart from its runtime
        if (seen := Proof(self.entries[0]).says("last seen")) and not (
            self.outcome and self.outcome.is_fault
        ):
            release = f"{release.split()[0]} {seen}"
        operators = "; ".join(dict.fromkeys(map(_reach, self.entries)))
        yield f"Severity: `{self.severity}`. {release}. Found in {operators}."
        script = [Proof(self.entries[0]).script, self.outcome.printing if self.outcome else ""]
        yield "\n".join(["```python", *filter(None, script), "```"])
        if not self.outcome:
            yield "Not run for this page: it needs another machine."
        elif self.outcome.is_fault:
            yield "\n".join(["```text", *map(_cut, self.outcome.printed.splitlines()), "```"])
        else:
            yield "This release does not show it."


def _cut(line: str) -> str:
    """Of a long list, the start is enough. A message is kept whole."""
    return re.sub(r"^((?:got|right): .{100}.*?,).*", r"\1 ...", line)


def _reach(entry: Known) -> str:
    dtypes = f" ({', '.join(entry.dtype)})" if "dtype" in entry.model_fields_set else ""
    names = ", ".join(f"`{name}`" for name in entry.op)
    return f"{'the gradient of ' * (entry.check == ('gradient',))}{names}{dtypes}"


def _bugs(profile: Profile, is_installed: bool) -> Iterator[Bug]:
    by_reason: dict[str, list[Known]] = {}
    for entry in profile.known:
        if entry.category == "bug":
            by_reason.setdefault(entry.reason, []).append(entry)
    for entries in by_reason.values():
        proof = Proof(entries[0])
        yield Bug(entries, proof.run() if is_installed and proof.fits_this_processor else None)


def _format_omissions(by_library: dict[str, Profile]) -> str:
    """Return a sentence with the number of entries in each category other than `bug`."""
    categories = (entry.category for profile in by_library.values() for entry in profile.known)
    counts = Counter(f"`{name}`" if name else "uncategorised" for name in categories if name != "bug")
    parts = ", ".join(f"{count} {name}" for name, count in counts.most_common())
    return f"Entries of other categories are left out: {counts.total()}{f' ({parts})' if parts else ''}."


def page(by_library: dict[str, Profile]) -> str:
    blocks = []
    rows = ["| library | version | bugs | shown by this run | entries left out |", "| --- " * 5 + "|"]
    for library, profile in by_library.items():
        version = import_module(library).__version__ if find_spec(library) else None
        bugs = sorted(_bugs(profile, bool(version)), key=attrgetter("severity.rank"))
        shown = sum(bool(bug.outcome and bug.outcome.is_fault) for bug in bugs)
        omitted_count = sum(entry.category != "bug" for entry in profile.known)
        cells = f"[{library}](#{library})", version or "not installed", len(bugs), shown, omitted_count
        rows.append(f"| {' | '.join(map(str, cells))} |")
        release = f"{library} {version}" if version else library
        blocks += [f"## {library}", *(block for bug in bugs for block in bug.blocks(release))]
    machine = (
        f"Run with Python {platform.python_version()} on {platform.system()} {platform.machine()}. "
        "A script with a `# processor` comment shows its bug only on a processor with that feature."
    )
    introduction = _INTRODUCTION.format(omissions=_format_omissions(by_library))
    return "\n\n".join([introduction, "\n".join(rows), machine, *blocks]) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    path = parser.parse_args().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page(profiles()), encoding="utf-8")
