"""Keeps count of what a check's cases were like, in a few microseconds each."""

from collections import Counter

from opconform.backend.profile import LAYOUTS
from opconform.cases.case import Case
from opconform.cases.patterns import PATTERNS
from opconform.results import Tried


class TriedLog:
    def __init__(self) -> None:
        self._sizes: Counter[int] = Counter()
        self._ranks: set[int] = set()
        self._layouts: set[str] = set()
        self._patterns: set[int | None] = set()

    def add(self, case: Case) -> None:
        largest = 0
        for tensor in case.tensors.values():
            largest = max(largest, tensor.values.size)
            self._ranks.add(tensor.values.ndim)
            self._layouts.add(tensor.layout)
        self._sizes[largest] += 1
        self._patterns.add(case.recipe.choices.get("pattern"))

    def summary(self, lost_layouts: set[str]) -> Tried | None:
        """The lost layouts were drawn, but did not reach the kernel."""
        if not self._sizes:
            return None
        largest = max(self._sizes)
        sizes = [0] * (_digits(largest) + 1)
        for size, count in self._sizes.items():
            sizes[_digits(size)] += count
        layouts = [layout for layout in LAYOUTS if layout in self._layouts - lost_layouts]
        patterns = [name for place, name in enumerate(PATTERNS) if place in self._patterns]
        return Tried(sizes, largest, sorted(self._ranks), layouts, patterns)


def _digits(size: int) -> int:
    return len(str(size)) if size else 0
