"""Assigns a severity to each wrong element of a violation."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

import numpy as np

from opconform.backend.profile import Shortcut
from opconform.cases.case import Case
from opconform.checks.bench import Bench
from opconform.checks.error_measurement import MAX_SMALL_ERROR, measure_errors
from opconform.checks.finding import Finding, Violation
from opconform.dtypes import Array, is_inexact, part_type
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.results import FailureCode, Severity
from opconform.spec.operator import Invalid

_SEVERITY_BY_CODE = {
    FailureCode.CRASH: Severity.CRASH,
    FailureCode.MEMORY: Severity.CRASH,
    FailureCode.ACCEPTED_INVALID: Severity.VALIDATION,
    FailureCode.NONDETERMINISTIC: Severity.PRECISION,
}
_FLAGS_BY_DTYPE: dict[str, set[Shortcut]] = {
    "float16": {"narrow_accumulator", "narrow_range", "flush_subnormals"},
    "bfloat16": {"narrow_accumulator"},
    "float32": {"tf32"},
}
_MIN_CHECKED_SHARE = 0.9  # of the elements that were checked without the flags


class ViolationAnalysis:
    """The errors of a violation, and how precision flags and severities apply to them."""

    def __init__(self, bench: Bench, case: Case, violation: Violation):
        self.bench, self.case, self.violation = bench, case, violation
        self.errors = measure_errors(bench, case, violation)
        self._rechecked: dict[frozenset[Shortcut], Finding | None] = {}

    @cached_property
    def applicable_flags(self) -> frozenset[Shortcut]:
        """The undeclared flags that can widen a tolerance on finite inputs of this case's dtypes."""
        dtypes = {self.bench.dtype, *(tensor.values.dtype for tensor in self.case.tensors.values())}
        names = (part_type(dtype).name for dtype in dtypes if is_inexact(dtype))
        flags = {flag for name in names for flag in _FLAGS_BY_DTYPE.get(name, ())}
        if self.bench.is_pointwise:
            flags.discard("tf32")
        return frozenset(flags) - self.bench.side.accuracy.shortcuts

    def _recheck(self, flags: frozenset[Shortcut]) -> Finding | None:
        if flags not in self._rechecked:
            self._rechecked[flags] = None
            with suppress(Unjudgeable, BrokenReference):
                self._rechecked[flags] = self.violation.recheck(flags) if self.violation.recheck else None
        return self._rechecked[flags]

    def get_explained_mask(self, flags: Iterable[Shortcut]) -> Array:
        """Return which of the wrong elements pass under the additional `flags`."""
        indices, flags = self.errors.indices, frozenset(flags)
        finding = self._recheck(flags) if flags else None
        remaining = (
            [each for each in finding.violations if each.code == self.violation.code] if finding else []
        )
        if remaining and remaining[0].evidence and self.violation.evidence:
            return ~np.asarray(remaining[0].evidence.wrong).reshape(-1)[indices]
        is_hidden = finding is None or (finding.violations and not self.violation.evidence)
        return np.full(indices.size, not remaining and not is_hidden)

    def is_conclusive_under(self, flags: Iterable[Shortcut]) -> bool:
        """Return whether the tensor is still checked under `flags`, which may make a tolerance vacuous."""
        strict, relaxed = self._recheck(frozenset()), self._recheck(frozenset(flags))
        if strict is None or relaxed is None:
            return False
        return relaxed.is_telling and relaxed.judged >= _MIN_CHECKED_SHARE * strict.judged

    @cached_property
    def ranks(self) -> Array:
        """The `Severity.rank` of each wrong element."""
        errors, violation = self.errors, self.violation
        if severity := _SEVERITY_BY_CODE.get(violation.code):
            return np.full(errors.indices.size, severity.rank)
        if isinstance(self.case.recipe.example, Invalid):
            return np.full(errors.indices.size, Severity.VALIDATION.rank)
        is_edge, is_small = errors.input_classes != 0, errors.relative <= MAX_SMALL_ERROR
        if violation.evidence and not is_inexact(violation.evidence.actual.dtype):
            is_small = np.zeros_like(is_small)
        if not np.all(is_edge | is_small):
            is_small = is_small | self._get_conclusively_explained_mask()
        return np.select(
            [is_edge, is_small], [Severity.EDGE.rank, Severity.PRECISION.rank], Severity.WRONG.rank
        )

    def _get_conclusively_explained_mask(self) -> Array:
        """Under `narrow_accumulator` a long sum may have any value, which is no explanation by itself."""
        flags = self.applicable_flags
        mask = self.get_explained_mask(flags)
        if mask.any() and "narrow_accumulator" in flags and not self.is_conclusive_under(flags):
            return self.get_explained_mask(flags - {"narrow_accumulator"})
        return mask
