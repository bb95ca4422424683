"""Draws a failure in a few kilobytes, however large its tensors are."""

from dataclasses import replace
from itertools import islice, pairwise
from math import isfinite

import numpy as np

from opconform.backend.call import Tensor, members
from opconform.cases.case import Case
from opconform.checks.evidence import Evidence
from opconform.checks.known_failures import CaseFailure
from opconform.dtypes import Array, element_name, show
from opconform.results import Element, ErrorMap, ErrorPlot, Excerpt, Picture

_TENSORS, _VALUES, _ELEMENTS = 8, 24, 8
_MAP_ROWS, _MAP_COLUMNS = 16, 64
_PLOTS, _POINTS, _SORTED = 2, 40, 2**16


def picture(case: Case, failure: CaseFailure, first: CaseFailure) -> Picture:
    """Shrinking leaves too few elements to show a pattern, so the map and plots are of the first case."""
    tensors = case.tensors | dict(members("dy", case.dy))
    drawn = Picture(
        inputs=[_excerpt(name, tensor) for name, tensor in islice(tensors.items(), _TENSORS)],
        attributes={
            name: value.name if isinstance(value, np.dtype) else repr(value)
            for name, value in case.attributes.items()
        },
    )
    if evidence := failure.violation.evidence:
        drawn = replace(drawn, elements=_elements(evidence, int(failure.errors.indices[0])))
    if evidence := first.violation.evidence:
        wrong = np.asarray(evidence.wrong)
        plots = _plots(first.analysis.case, evidence.shares(wrong)) if evidence.is_elementwise else []
        drawn = replace(drawn, map=_map(evidence.name, wrong), plots=plots)
    return drawn


def _excerpt(name: str, tensor: Tensor) -> Excerpt:
    values = tensor.values
    shown = [show(value) for value in values.flat[:_VALUES]]
    return Excerpt(name, values.dtype.name, list(values.shape), tensor.layout, shown)


def _elements(evidence: Evidence, flat_index: int) -> list[Element]:
    wrong = np.asarray(evidence.wrong)
    start = max(min(flat_index - 2, wrong.size - _ELEMENTS), 0)
    indices = (np.unravel_index(place, wrong.shape) for place in range(wrong.size)[start : start + _ELEMENTS])
    return [
        Element(
            element_name(evidence.name, index),
            evidence.expected.describe(index),
            show(evidence.actual[index]),
            bool(wrong[index]),
        )
        for index in indices
    ]


def _map(name: str, wrong: Array) -> ErrorMap:
    """The last axis longer than 1 runs across, and the others run down."""
    columns = next((size for size in reversed(wrong.shape) if size > 1), 1)
    folded = wrong.size // columns, columns
    down, across = (
        np.linspace(0, size, min(size, most) + 1).astype(int)
        for size, most in zip(folded, (_MAP_ROWS, _MAP_COLUMNS), strict=True)
    )
    matrix = wrong.reshape(folded)
    row_counts = np.add.reduceat(matrix, across[:-1], 1, int)
    counts = np.add.reduceat(row_counts, down[:-1], 0)
    shares = counts / np.outer(np.diff(down), np.diff(across))
    digits = np.where(counts > 0, 1 + 8 * shares, 0).astype(int)  # one wrong element in millions still shows
    rows = ["".join(map(str, row)) for row in digits]
    return ErrorMap(name, list(wrong.shape), int(counts.sum()), folded, rows)


def _plots(case: Case, shares: Array) -> list[ErrorPlot]:
    plots = []
    for name, tensor in case.tensors.items():
        values = tensor.values
        if values.dtype != bool and values.size > 1 and _spreads_to(values, shares):
            with np.errstate(all="ignore"):
                magnitudes = np.abs(values.astype(complex if values.dtype.kind == "c" else float))
            plots.append(ErrorPlot(name, _points(np.broadcast_to(magnitudes, shares.shape), shares)))
        if len(plots) == _PLOTS:
            break
    return plots


def _spreads_to(values: Array, target: Array) -> bool:
    pairs = zip(values.shape[::-1], target.shape[::-1], strict=False)
    return values.ndim <= target.ndim and all(own in (1, size) for own, size in pairs)


def _points(magnitudes: Array, shares: Array) -> list[tuple[float | None, float | None]]:
    magnitudes, shares = magnitudes.ravel(), shares.ravel()
    if shares.size > _SORTED:  # a sample, with the worst of each stretch
        stretches = np.linspace(0, shares.size, _POINTS + 1).astype(int)
        peaks = [start + np.argmax(shares[start:end]) for start, end in pairwise(stretches)]
        kept = np.append(np.arange(0, shares.size, shares.size // _SORTED | 1), peaks)
        magnitudes, shares = magnitudes[kept], shares[kept]
    groups = np.array_split(np.argsort(magnitudes, kind="stable"), min(shares.size, _POINTS))
    worst = [group[np.argmax(shares[group])] for group in groups]
    return list(dict.fromkeys((_short(magnitudes[place]), _short_share(shares[place])) for place in worst))


def _short(number: float) -> float | None:
    rounded = float(f"{number:.3g}")
    return rounded if isfinite(rounded) else float(number) if isfinite(number) else None


def _short_share(share: float) -> float | None:
    """Rounding must not carry a wrong element back inside its allowance."""
    return _short(max(share, 1.01) if share > 1 else share)
