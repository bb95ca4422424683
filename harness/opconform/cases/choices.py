"""The integers that a case is drawn from."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

Source = Callable[[int, int], int]
_ODD = 0x9E3779B97F4A7C15  # spreads a small seed over 64 bits
# How the labels of the choices that shape nothing start.
OF_VALUES = ("seed", "pattern", "mix", "variant", "dy", "matrix", "every value")


def seeded(random: Random) -> Source:
    return lambda low, high: low + int(random.random() * (high - low + 1))


class _Key(ISeedSequence):
    """Seeds a generator as it is. NumPy's own hashing of a seed takes longer than filling a small tensor."""

    def __init__(self, seed: int, stream: int):
        self._words = np.array([(seed + 1) * _ODD % 2**64, seed, _ODD, stream], np.uint64)

    def generate_state(self, n_words: int, dtype: Any = None) -> Any:
        return self._words


def generator(seed: int, stream: int = 0) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(_Key(seed, stream)))  # type: ignore[arg-type]


def simplest(low: int, high: int) -> int:
    return low


class Choices:
    """Each choice has a label, by which a plan or a shrinker can fix it. The source makes the rest.

    Lower is simpler, everywhere.
    """

    def __init__(self, source: Source, fixed: Mapping[str, int]):
        self._source = source
        self.fixed = fixed
        self.made: dict[str, int] = {}

    def integer(self, label: str, low: int, high: int) -> int:
        """A fixed value wraps around, so that a plan can take things in turn without knowing how many."""
        made = self.made
        if label in made:
            return low + (made[label] - low) % (high - low + 1)
        fixed = self.fixed.get(label)
        made[label] = value = (
            self._source(low, high) if fixed is None else low + (fixed - low) % (high - low + 1)
        )
        return value

    def pick[T](self, label: str, options: Sequence[T]) -> T:
        return options[self.integer(label, 0, len(options) - 1)]
