"""An operator of the catalogue, as a step in another's reference."""

from typing import Any

from opconform.oracle.library import LIBRARY
from opconform.oracle.operands import track
from opconform.spec.catalogue import Catalogue

_CATALOGUE = Catalogue()


def by_reference(name: str, /, *tensors: Any, **attributes: Any) -> Any:
    operator = _CATALOGUE[name]
    assert operator.reference
    numbers = {
        key: track(a) if type(a) is float else a for key, a in (operator.defaults | attributes).items()
    }
    return operator.reference(LIBRARY | numbers | dict(zip(operator.inputs, tensors, strict=True)))
