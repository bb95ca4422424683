"""Writes a saved case as a script that calls the backend itself, for a bug report or a debugger."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from opconform.cases.saved import SavedCase
from opconform.checks.bench import Bench
from opconform.checks.trial import Trial
from opconform.dtypes import names_foreign
from opconform.errors import UsageError
from opconform.runner.saved.script import standalone
from opconform.runner.saved.script.calls import CallWriter


def script(saved: SavedCase, bench: Bench) -> str:
    """It holds the backend to the spec's values and allowances, and exits 1 while it fails."""
    backend, operator = bench.side.backend, bench.operator
    if not backend.kernel(operator):
        raise UsageError(f"{backend.name} has no {operator.op} of its own")
    writers = [CallWriter(Trial(bench, case), saved.check, _stands_alone(bench)) for case in saved.calls]
    calls = [
        line for number, writer in enumerate(writers) for line in writer.lines(f"_{number}" * bool(number))
    ]
    # Compared last, so that a call which changes an earlier one's output shows.
    body = "\n".join([*_loading(bench), *calls, "", *(line for w in writers for line in w.comparisons)])
    helpers = inspect.getsource(standalone).partition("\n\n")[2]
    if names_foreign(body):
        helpers = helpers.replace(
            "import numpy as np", "import ml_dtypes  # names more dtypes\nimport numpy as np"
        )
    title = f"{operator.op} {saved.dtype} {saved.check}: this script exits 1 while the case fails."
    return f'"""{title}"""\n\n{helpers}\n\nnan, inf = np.nan, np.inf\n{body}\nfinish()\n'


def _loading(bench: Bench) -> Iterator[str]:
    backend = bench.side.backend
    if _stands_alone(bench):
        yield f"backend = load({backend.name!r})"
    else:
        yield "from opconform.backend.namespace import Namespace  # it loads this backend, and its hooks\n"
        yield f"backend = Namespace({backend.name!r})"


def _stands_alone(bench: Bench) -> bool:
    backend = bench.side.backend
    is_python_file = backend.name.endswith(".py") and Path(backend.name).is_file()
    return is_python_file and not hasattr(backend.namespace.module, "FRAMEWORK")
