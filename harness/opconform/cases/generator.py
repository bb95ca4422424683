"""A job's stream of cases: the examples, then the plan, each row tried until it meets the conditions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

from opconform.cases.case import Case, Recipe, Rejected
from opconform.cases.choices import seeded
from opconform.cases.draft import Draft, Subject
from opconform.cases.plan import ECHO, REFILL, Row, filled, plan, sized
from opconform.cases.steering import steered
from opconform.spec.operator import Example

_ATTEMPTS = 400
_BY_LUCK, _STEERINGS = 20, 8  # attempts before a spec's own conditions are steered towards; how often at most
_ROWS_BEFORE_GIVING_UP = 12
# From each attempt on, the choices whose labels start so are no longer fixed.
_RELAXATIONS = {
    1: ("size multiples",),
    5: ("attribute", "size turn", "size most", "size rank", "shape", "variant"),
    12: ("pattern", "mix"),
    30: ("size",),
}


class NoCase(Exception):
    """No case meets the conditions. The text names the one that rejected most."""


class _Stream:
    """Makes a case of each row that it is given."""

    def __init__(self, subject: Subject, random: Random):
        self._subject, self._random, self._source = subject, random, seeded(random)
        self._last: tuple[Draft, Case] | None = None

    def case(self, row: Row) -> Case:
        if self._last and ECHO in row:
            return self._echo(self._last[1], row[ECHO])
        if self._last and REFILL in row:
            for values in (row, row, filled("normal", "all")):
                with suppress(Rejected):
                    return self._last[0].refill(values)
        return self.attempt(Recipe(sized("small") | row if REFILL in row else row))

    def attempt(self, recipe: Recipe) -> Case:
        subject, example, reasons = self._subject, recipe.example, Counter[str]()
        steerings = 0
        for attempt in range(_ATTEMPTS if example is None or not example.inputs else 20):
            if relaxed := _RELAXATIONS.get(attempt):
                kept = {label: v for label, v in recipe.choices.items() if not label.startswith(relaxed)}
                recipe = Recipe(kept, example=example)
            draft = Draft(subject, self._source, recipe)
            try:
                if not example and steerings < _STEERINGS and (subject.limits.require or attempt >= _BY_LUCK):
                    steerings += 1
                    draft = steered(draft, recipe, subject, self._random)
                self._last = draft, draft.finish()
                return self._last[1]
            except Rejected as rejection:
                reasons[str(rejection)] += 1
        raise NoCase(f"no case meets the condition {reasons.most_common(1)[0][0]}")

    def _echo(self, earlier: Case, turn: int) -> Case:
        """The same shapes with other values, and with each attribute in turn changed: a cache must notice."""
        names = [*self._subject.operator.attributes, None]
        name = names[turn % len(names)]
        fresh = ("seed", "variant", f"attribute {name}")
        row = {label: value for label, value in earlier.recipe.choices.items() if not label.startswith(fresh)}
        for _ in range(4):
            case = self.attempt(Recipe(row | filled("normal", "all"), earlier.recipe.sizes))
            if name is None or repr(case.scope()[name]) != repr(earlier.scope()[name]):
                break
        return case


def example_cases(subject: Subject, examples: Iterable[Example], seed: int = 0) -> Iterator[Case]:
    """One case of an example with fixed values, and a few of one that gives only sizes."""
    stream = _Stream(subject, Random(seed))
    for example in examples:
        if example.dtypes and subject.dtype.name not in example.dtypes:
            continue
        is_only_sizes = example.sizes and not example.inputs
        for pattern in ("normal", "whole", "positive") if is_only_sizes else ("normal",):
            row = sized("small") | filled(pattern, "all", layout=0) | {"layout target": 0}
            try:
                yield stream.attempt(Recipe(row, example=example))
            except NoCase:  # it is outside this dtype, or this backend's limits
                break


def planned_cases(subject: Subject, seed: int, laps: int | None = None) -> Iterator[Case]:
    """Some laps of the plan, or laps without end. No other job, and no choice of checks, changes them."""
    random = Random(f"{seed} {subject.operator.op} {subject.dtype.name}")
    stream, misses = _Stream(subject, random), 0
    for row in plan(subject.operator, subject.dtype, subject.limits, random, laps):
        try:
            case, misses = stream.case(row), 0
        except NoCase:
            misses += 1
            if misses == _ROWS_BEFORE_GIVING_UP:
                raise
        else:
            yield case
