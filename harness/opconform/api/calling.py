"""`functional`: a backend's operators as plain functions, NumPy in and out."""

from collections import namedtuple
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from opconform.api.arguments import as_case
from opconform.backend.backend import Backend
from opconform.backend.call import flat
from opconform.backend.conduct import Raised
from opconform.checks.bench import Bench, Side
from opconform.checks.trial import Trial
from opconform.errors import unknown
from opconform.oracle.precision import Accuracy
from opconform.spec.catalogue import Catalogue
from opconform.spec.operator import Operator


def functional(backend: str | Path = "numpy", specs: Iterable[str | Path] | str | Path = ()) -> Functions:
    """Loads a backend into this process. `specs` adds to the catalogue."""
    return Functions(Backend(str(backend)), Catalogue([specs] if isinstance(specs, str | Path) else specs))


class Functions:
    def __init__(self, backend: Backend, catalogue: Catalogue):
        self._backend, self._catalogue = backend, catalogue

    def __dir__(self) -> list[str]:
        return [op for op, operator in self._catalogue.items() if self._offers(operator)]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name not in self._catalogue:
            raise AttributeError(name if name.startswith("_") else unknown("operator", name, self._catalogue))
        operator = self._catalogue[name]
        if not self._offers(operator):
            raise AttributeError(f"{self._backend.name} has no {name}")

        def function(*tensors: Any, **attributes: Any) -> Any:
            return self._call(operator, tensors, attributes)

        function.__name__, function.__doc__ = name, f"{operator.signature}\n\n{operator.summary}"
        return function

    def _offers(self, operator: Operator) -> bool:
        return bool(self._backend.kernel(operator)) or self._backend.is_composite(operator)

    def _call(self, operator: Operator, tensors: tuple[Any, ...], attributes: dict[str, Any]) -> Any:
        case, dtype = as_case(operator, tensors, attributes)
        side = Side.of(self._backend, operator, dtype, Accuracy())
        self._backend.forget()
        try:
            outputs = Trial(Bench(operator, dtype, side), case).call(side, case)
        except Raised as raised:
            raise raised.__cause__ or raised from None
        if len(operator.outputs) > 1:
            return _named(operator.output_names)(*flat(outputs))
        return tuple(outputs) if isinstance(outputs, list) else outputs


@cache
def _named(names: tuple[str, ...]) -> Any:
    class Outputs(namedtuple("Outputs", names, rename=True)):  # type: ignore[misc]
        def __getitem__(self, key: Any) -> Any:
            if isinstance(key, str) and key not in names:
                raise KeyError(unknown("output", key, names))
            return super().__getitem__(names.index(key) if isinstance(key, str) else key)

    return Outputs
