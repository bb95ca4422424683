"""The earlier cases that a kernel with a memory may have in mind."""

from opconform.cases.case import Case

_MOST_ELEMENTS, _MOST_SHAPES = 2**13, 1000


class History:
    def __init__(self) -> None:
        self._previous: Case | None = None
        self._first_of_shape: dict[tuple, Case] = {}

    def add(self, case: Case) -> None:
        self._previous = case
        if case.elements <= _MOST_ELEMENTS and len(self._first_of_shape) < _MOST_SHAPES:
            self._first_of_shape.setdefault(_shapes(case), case)

    def before(self, case: Case) -> list[Case]:
        """The first case of the same shapes, and the one just before."""
        return list(dict.fromkeys(filter(None, [self._first_of_shape.get(_shapes(case)), self._previous])))


def _shapes(case: Case) -> tuple:
    return tuple(tensor.values.shape for tensor in case.tensors.values())
