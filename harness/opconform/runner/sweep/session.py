"""Plans a sweep, and shares its stretches among supervised workers."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from math import inf, nextafter
from random import Random
from typing import Any

import numpy as np

from opconform.dtypes import DTYPES
from opconform.errors import UsageError, describe, unknown
from opconform.oracle.pointwise import is_pointwise
from opconform.runner.options import Options
from opconform.runner.processes.keeper import Crashed
from opconform.runner.processes.supervisor import Supervisor
from opconform.runner.session import Crew
from opconform.runner.sweep.ordinals import between, every_ordinal, values_at
from opconform.runner.sweep.stretch import CALL, Stretch, case_on, word_inputs
from opconform.runner.sweep.swept import Swept
from opconform.spec.catalogue import Catalogue
from opconform.spec.operator import Operator

_STRETCH = 64 * CALL


@dataclass(frozen=True)
class Sweep:
    options: Options
    operator: Operator
    dtype: np.dtype
    attributes: dict[str, Any]
    ordinals: range

    @classmethod
    def planned(
        cls, options: Options, attributes: dict[str, Any], low: float | None = None, high: float | None = None
    ) -> Sweep:
        if len(options.ops) != 1 or len(options.dtypes) != 1:
            raise UsageError("sweep takes one --op and one --dtype")
        operator, dtype = Catalogue(options.specs).named(options.ops[0]), DTYPES[options.dtypes[0]]
        _check_sweepable(operator, dtype)
        attributes = _converted(operator, attributes)
        ordinals = every_ordinal(dtype)
        scope = case_on(operator, values_at(ordinals[:2], dtype), attributes).scope()
        try:
            unmet = [condition for condition in operator.require if not _is_met(condition, operator, scope)]
            if bounds := next(iter(operator.inputs.values())).range.get(dtype.name):
                ordinals = between(ordinals, bounds.low(scope), bounds.high(scope), dtype)
        except (TypeError, ValueError) as error:
            raise UsageError(f"{operator.signature} does not take {attributes}: {describe(error)}") from None
        if unmet:
            raise UsageError(f"{operator.op} requires {unmet[0]}")
        if low is not None or high is not None:
            ordinals = between(ordinals, -inf if low is None else low, inf if high is None else high, dtype)
        if not ordinals or low != low or high != high:
            raise UsageError(f"no {dtype} that {operator.op} takes lies between --low and --high")
        return cls(options, operator, dtype, attributes, ordinals)

    def run(self) -> Generator[Swept]:
        """What each stretch finds. They are shuffled, so that progress is even."""
        job = self.operator.path, self.operator.op, self.dtype.name
        stretches = [
            Stretch(*job, ordinals=self.ordinals[start : start + _STRETCH], attributes=self.attributes)
            for start in range(0, len(self.ordinals), _STRETCH)
        ]
        least_ulp = 0.5

        def work(supervisor: Supervisor, stretch: Any) -> Swept:
            return _sweep(supervisor, replace(stretch, least_ulp=least_ulp))

        with _Crew(self.options) as crew:
            crew.gather_for(Random(0).sample(stretches, len(stretches)))
            with closing(crew.share_out(work)) as ended:
                for swept in ended:
                    if error := swept.worst.get(False):  # a tie must still be seen, for the first to be named
                        least_ulp = max(least_ulp, nextafter(error.ulp, 0))
                    yield swept


class _Crew(Crew):
    def gather_for(self, stretches: list[Any]) -> None:
        options, first, job = self._options, self._hire(), stretches[0]
        self.jobs, self.description = stretches, first.describe([job.spec])
        if not first.offered([job]):
            raise UsageError(f"{options.backend} has no {job.op} in {job.dtype}")
        self._hire_the_rest()


def _sweep(supervisor: Supervisor, stretch: Stretch) -> Swept:
    try:
        return supervisor.keeper.ask("sweep", stretch)
    except Crashed as death:
        crash = death.crash
        inputs = word_inputs(stretch.call(crash.case) or stretch.ordinals, DTYPES[stretch.dtype])
        return Swept(end=f"{crash.cause}, {inputs}\n{crash.output}".strip())


def _check_sweepable(operator: Operator, dtype: np.dtype) -> None:
    first, *others = operator.inputs.values()
    if dtype.itemsize > 4:
        raise UsageError(f"{dtype} has too many values to sweep; types of up to 32 bits can be")
    if dtype.name not in operator.dtypes:
        raise UsageError(f"{operator.op} takes {', '.join(operator.dtypes)}, not {dtype}")
    if not all(entry.optional for entry in others):
        raise UsageError(f"sweep takes an operator of one input, not {operator.signature}")
    if first.value or first.dtype:
        raise UsageError(f"the spec of {operator.op} builds its input, so not every {dtype} is valid")
    if not is_pointwise(operator, dtype):
        raise UsageError(f"sweep takes an operator with an elementwise reference, which {operator.op} lacks")


def _converted(operator: Operator, attributes: dict[str, Any]) -> dict[str, Any]:
    for name in attributes.keys() - operator.attributes.keys():
        raise UsageError(f"{operator.signature}: {unknown('attribute', name, operator.attributes)}")
    for name in operator.attributes.keys() - attributes.keys() - operator.defaults.keys():
        raise UsageError(f"{operator.signature}: {name} has no default; give --set {name}=VALUE")
    return {name: operator.attributes[name].convert(value) for name, value in attributes.items()}


def _is_met(condition: Any, operator: Operator, scope: dict[str, Any]) -> bool:
    """One about the input is asked of each call."""
    return not operator.inputs.keys().isdisjoint(condition.names) or bool(condition(scope))
