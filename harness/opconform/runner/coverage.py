"""Tells whether a check compared more than trivial cases."""

from dataclasses import dataclass

from opconform.cases.case import Case
from opconform.checks.finding import Finding

_MIN_ELEMENTS = 16
_MIN_CASES = 10


@dataclass
class Coverage:
    is_limited: bool  # the profile has `require` conditions
    compared_count: int = 0
    lost_count: int = 0  # declined, skipped after a crash, or failed with nothing to compare
    largest_compared: int = 0
    largest_lost: int = 0

    def add(self, case: Case, finding: Finding | None) -> None:
        """Count a valid case. `finding` is None if the kernel did not run it."""
        size = max([tensor.values.size for tensor in case.tensors.values()], default=1)
        if finding and (finding.judged or finding.is_telling):
            self.compared_count += 1
            self.largest_compared = max(self.largest_compared, size, finding.judged)
        elif finding is None or finding.violations:
            self.lost_count += 1
            self.largest_lost = max(self.largest_lost, size)

    @property
    def is_trivial(self) -> bool:
        if self.lost_count and self.lost_count >= min(self.compared_count, _MIN_CASES):
            return self.largest_compared < min(max(self.largest_lost, 1), _MIN_ELEMENTS)
        return self.is_limited and self.compared_count >= _MIN_CASES and self.largest_compared <= 1
