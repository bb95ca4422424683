"""One file for each check. Each offers the three functions of `Check`."""

from typing import Protocol

from opconform.checks import gradient, in_place, inference, invalid, parity, reference
from opconform.checks.bench import Bench
from opconform.checks.finding import Finding
from opconform.checks.trial import Trial


class Check(Protocol):
    def applies(self, bench: Bench) -> bool:
        """Whether the spec and the run's options call for this check."""

    def lacks(self, bench: Bench) -> str | None:
        """What the backend would need for it, beside the operator itself."""

    def judge(self, trial: Trial) -> Finding | None:
        """None if this case does not lend itself to the check."""


CHECKS: dict[str, Check] = {
    "reference": reference,
    "parity": parity,
    "gradient": gradient,
    "in_place": in_place,
    "inference": inference,
    "invalid": invalid,
}
