"""Which of the files that pytest meets are specs or saved cases, and which jobs the options select."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import chain
from pathlib import Path

import pytest

from opconform.cases.satisfiable import check_satisfiable
from opconform.errors import UsageError
from opconform.runner.jobs import Job, check_selection, is_named, is_selected, jobs_of
from opconform.runner.options import Options
from opconform.runner.saved.suite import is_saved_case
from opconform.spec.catalogue import Catalogue, check_unique, read_if_spec
from opconform.spec.loader import load_spec
from opconform.spec.operator import Operator


def is_case_to_replay(path: Path, session: pytest.Session) -> bool:
    """Those in a report come and go with each run, so they are tests only if asked for."""
    is_asked_for = session.isinitpath(path) or session.isinitpath(path.parent)
    return is_saved_case(path) and (is_asked_for or not (path.parent.parent / "report.json").is_file())


class Selection:
    """Every worker collects every file, so a shipped spec is read only if it may be selected."""

    def __init__(self, options: Options):
        self._options, self._catalogue = options, Catalogue(options.specs)
        self._shipped = Path(str(files("opconform_specs")))
        self.own_specs: list[Path] = []  # those collected, selected or not
        self._by_folder: dict[Path, dict[str, Path]] = {}

    def check(self, arguments: list[str]) -> None:
        """Refuses an operator or tag that neither the catalogue nor the named paths have."""
        if self._options.ops or self._options.tags:
            paths = [path for path in map(Path, arguments) if path.exists()]
            own = list(
                _specs_under([path for path in paths if not path.resolve().is_relative_to(self._shipped)])
            )
            ops = [*self._catalogue, *(operator.op for operator in own)]
            check_selection(self._options, ops, chain(own, self._catalogue.values()))

    def is_spec(self, path: Path, session: pytest.Session) -> bool:
        try:
            return self._is_shipped(path) or session.isinitpath(path) or read_if_spec(path) is not None
        except UsageError:
            return True  # collecting it says what is wrong

    def jobs_in(self, path: Path) -> list[Job]:
        is_shipped, catalogue = self._is_shipped(path), self._catalogue
        if is_shipped and not is_named(path.stem, self._options):
            return []
        operator = load_spec(path)
        if not is_shipped:
            check_unique(operator, self._by_folder.setdefault(path.parent, {}))
            self.own_specs.append(operator.path)
        is_replaced = catalogue.is_users(operator.op) and not catalogue[operator.op].path.samefile(path)
        if is_replaced or not is_selected(operator, self._options):
            return []
        if not is_shipped:
            check_satisfiable([operator])
        return jobs_of(operator, self._options)

    def _is_shipped(self, path: Path) -> bool:
        return path.parent.parent == self._shipped and path.stem in self._catalogue


def _specs_under(paths: list[Path]) -> Iterator[Operator]:
    for path in paths:
        try:
            catalogue = Catalogue([path])
        except UsageError:  # collection reports a broken spec, and other tests are no concern here
            continue
        yield from (catalogue[op] for op in catalogue if catalogue.is_users(op))
