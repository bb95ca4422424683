"""The matrix of operators by dtypes, in 80 columns."""

from collections.abc import Iterator

from rich.text import Text

from opconform.report.matrix import COMPOSITE_MARK, Matrix, short_dtype
from opconform.report.text import listing, one_line
from opconform.results import Report, Status

_WIDTH = 80
_LEAST_NAME_WIDTH = 12
_MOST_ROWS = 60  # with more, the operators that passed are only counted
STYLES = {
    Status.PASSED: "green",
    Status.FAILED: "bold red",
    Status.CRASHED: "bold red",
    Status.ERROR: "bold magenta",
    Status.KNOWN: "yellow",
    Status.INCONCLUSIVE: "cyan",
    Status.UNSUPPORTED: "dim",
}


def styled(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)


def table(report: Report) -> Iterator[Text]:
    rows, covered = Matrix.of(report.results).rows, report.covered
    matrix = Matrix([row for row in rows if row.status != Status.UNSUPPORTED])
    passed = [row for row in matrix.rows if not row.needs_attention] if len(matrix.rows) > _MOST_ROWS else []
    if passed:
        matrix = Matrix([row for row in matrix.rows if row.needs_attention])
    if matrix.rows:
        for headings in _bands(matrix.dtypes):
            yield from _grid(Matrix([row for row in matrix.rows if row.cells.keys() & headings]), headings)
        legend = matrix.legend
        composite = legend.pop(COMPOSITE_MARK, None)
        yield styled("  ".join(f"{mark} {meaning}" for mark, meaning in legend.items()), "dim")
        if composite:
            yield styled(f"{COMPOSITE_MARK} {composite}", "dim")
    for heading, is_own in (("Passed", True), ("Passed only as composites", False)):
        if ops := [row.op for row in passed if (row.op in covered) == is_own]:
            yield styled(f"{heading}: {listing(ops, limit=4)}")
    if unsupported := [row.op for row in rows if row.status == Status.UNSUPPORTED]:
        yield styled(f"Unsupported operators: {listing(unsupported, limit=4)}")


def _bands(dtypes: list[str]) -> list[dict[str, str]]:
    """The dtypes' headings, in as few equal bands as fit the width."""
    headings = [(dtype, one_line(short_dtype(dtype)).ljust(3)) for dtype in dtypes]
    for count in range(1, len(headings) + 1):
        size = -(-len(headings) // count)
        bands = [dict(headings[start : start + size]) for start in range(0, len(headings), size)]
        if min(map(_room, bands)) >= _LEAST_NAME_WIDTH:
            break
    return bands


def _room(headings: dict[str, str]) -> int:
    return _WIDTH - sum(len(heading) + 1 for heading in headings.values())


def _grid(matrix: Matrix, headings: dict[str, str]) -> Iterator[Text]:
    room = max(_room(headings), 1)
    name_width = min(room, max(styled(row.op).cell_len for row in matrix.rows) + 1)
    yield Text(" ".join([" " * name_width, *headings.values()]).rstrip(), "bold")
    for row in matrix.rows:
        line = styled(row.op)
        if line.cell_len > name_width:  # on a line of its own, since a name cut short cannot be searched for
            yield line
            line = Text()
        line.pad_right(name_width - line.cell_len)
        for dtype, heading in headings.items():
            cell = row.cells.get(dtype)
            mark, style = (cell.mark, STYLES[cell.status]) if cell else ("", "")
            line.append(f" {mark:{len(heading)}}", style)
        line.rstrip()
        yield line
