"""Each row of the benchmark of speed runs, and gives numbers. How large they are is not for a test to say."""

from math import isfinite

import pytest

from speed.measure import Figure, Scale
from speed.rows import ROWS

pytestmark = pytest.mark.worker_process


@pytest.mark.parametrize("name", ROWS)
def test_a_row_gives_numbers(name):
    figures = list(ROWS[name](Scale.TINY))
    assert figures
    assert all(isfinite(figure.value) and str(figure).count("|") == 3 for figure in figures)


def test_a_missed_target_is_marked():
    assert str(Figure("a", "b", 1.5, at_least=2)).endswith("1.5× | ≥ 2×, missed")
    assert str(Figure("a", "b", 1.5, " s", at_most=2)).endswith("1.5 s | ≤ 2 s")
