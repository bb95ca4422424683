"""`run` and `strategy`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from opconform import dtypes
from opconform.backend.call import each
from opconform.backend.memory import Guarded
from opconform.cases.case import Case, Limits
from opconform.cases.draft import Subject
from opconform.errors import UsageError
from opconform.report import prepare_folder, write_report
from opconform.results import Report
from opconform.runner import session
from opconform.runner.options import Options
from opconform.spec.catalogue import Catalogue

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def run(backend: str | Path = "numpy", **options: Any) -> Report:
    """What `opconform run` does, with the options of `Options`. Files are written only if `out` is given."""
    checked = Options.checked(backend=backend, **options)
    if checked.out:
        prepare_folder(Path(checked.out))
    report = session.run(checked)
    if checked.out:
        write_report(report, Path(checked.out))
    if session.was_interrupted(report):
        raise KeyboardInterrupt
    return report


class Arguments(NamedTuple):
    """For `function(*tensors, **attributes)`."""

    tensors: tuple[Any, ...]
    attributes: dict[str, Any]


def strategy(op: str | Path, dtype: Any = "float32", max_elements: int = 4096) -> SearchStrategy[Arguments]:
    """A spec's cases, as a Hypothesis strategy."""
    from opconform.cases.strategy import cases

    operator, name = Catalogue().find(op), dtypes.parse(getattr(dtype, "__name__", str(dtype))).name
    if name not in operator.dtypes:
        raise UsageError(f"{operator.op} takes {', '.join(operator.dtypes)}, not {name}")
    return cases(Subject(operator, dtypes.DTYPES[name], Limits(max_elements))).map(_as_arguments)


def _as_arguments(case: Case) -> Arguments:
    tensors = each(
        lambda t: Guarded.holding(t.values, t.strides, t.offset).array, tuple(case.inputs.values())
    )
    return Arguments(tensors, case.attributes)
