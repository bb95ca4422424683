"""Results as a table of operators by dtypes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from opconform.dtypes import DTYPES
from opconform.results import CHECKS, Result, Status

# Worst first. `unsupported` is last, so that a missing gradient does not hide a forward pass that was judged.
MARKS = {
    Status.CRASHED: "C",
    Status.FAILED: "F",
    Status.ERROR: "E",
    Status.KNOWN: "K",
    Status.INCONCLUSIVE: "?",
    Status.PASSED: "ok",
    Status.UNSUPPORTED: "-",
}
COMPOSITE_MARK = "*"
COMPOSITE_MEANING = "composite: the reference ran on the backend's primitives; not coverage"


def worst_status(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(MARKS).index)


def short_dtype(name: str) -> str:
    short = name.replace("float8_", "").replace("complex", "c")
    return short.replace("float", "f").replace("uint", "u").replace("int", "i")


def in_order(results: Iterable[Result]) -> list[Result]:
    """As a report lists them. A later release's dtypes and checks come last."""
    places = {name: place for place, name in enumerate((*DTYPES, *CHECKS))}
    return sorted(results, key=lambda r: (r.op, *(places.get(n, len(places)) for n in (r.dtype, r.check))))


@dataclass(frozen=True)
class Cell:
    """The checks of one operator in one dtype."""

    results: list[Result]

    @property
    def status(self) -> Status:
        return worst_status(result.status for result in self.results)

    @property
    def composite(self) -> bool:
        return any(r.composite and r.status != Status.UNSUPPORTED for r in self.results)

    @property
    def mark(self) -> str:
        return MARKS[self.status] + (COMPOSITE_MARK if self.composite else "")


@dataclass(frozen=True)
class Row:
    op: str
    cells: dict[str, Cell]  # by dtype

    @property
    def status(self) -> Status:
        return worst_status(cell.status for cell in self.cells.values())

    @property
    def results(self) -> list[Result]:
        return [result for cell in self.cells.values() for result in cell.results]

    @property
    def needs_attention(self) -> bool:
        return self.status not in (Status.PASSED, Status.UNSUPPORTED)


@dataclass(frozen=True)
class Matrix:
    rows: list[Row]

    @classmethod
    def of(cls, results: Iterable[Result]) -> Matrix:
        jobs: dict[str, dict[str, Cell]] = defaultdict(dict)
        for result in results:
            jobs[result.op].setdefault(result.dtype, Cell([])).results.append(result)
        return cls([Row(op, jobs[op]) for op in sorted(jobs)])

    @property
    def dtypes(self) -> list[str]:
        present = {dtype for row in self.rows for dtype in row.cells}
        return [name for name in DTYPES if name in present] + sorted(present - DTYPES.keys())

    @property
    def legend(self) -> dict[str, str]:
        """The meaning of each mark that is in use."""
        cells = [cell for row in self.rows for cell in row.cells.values()]
        statuses = {cell.status for cell in cells}
        legend = {mark: str(status) for status, mark in MARKS.items() if status in statuses}
        if any(cell.composite for cell in cells):
            legend[COMPOSITE_MARK] = COMPOSITE_MEANING
        return legend
