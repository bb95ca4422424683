"""`assert_conforms`, in place of `assert_allclose`."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

from opconform.api.arguments import as_case, to_numpy
from opconform.backend.call import each
from opconform.checks.large import judge_any_size
from opconform.errors import UsageError, describe, unknown
from opconform.oracle.precision import Accuracy
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import BrokenReference
from opconform.runner.options import ACCURACIES
from opconform.spec import YAML_SUFFIXES
from opconform.spec.catalogue import Catalogue
from opconform.spec.loader import load_spec
from opconform.spec.operator import Operator


def assert_conforms(op: str | Path, actual: Any, /, *tensors: Any, **attributes: Any) -> None:
    """Raises AssertionError unless `actual` is a right result of the operator on these tensors.

    `op` is a name in the catalogue or the path of a spec. `accuracy="strict"` may stand among the attributes.
    """
    __tracebackhide__ = True
    operator = _find(op)
    level = "standard" if "accuracy" in operator.names else attributes.pop("accuracy", "standard")
    if level not in ACCURACIES:
        raise UsageError(unknown("accuracy", level, ACCURACIES))
    if not operator.reference and not operator.properties:
        raise UsageError(f"{operator.op} has no reference to conform to")
    case, dtype = as_case(operator, tensors, attributes)
    accuracy = Accuracy(is_strict=level == "strict")
    try:
        outputs = each(to_numpy, actual)
    except (RuntimeError, TypeError) as error:  # as for a meta or sparse tensor
        message = f"{operator.op} {dtype}: cannot copy `actual` to the host: {describe(error)}"
        raise AssertionError(message) from error
    try:
        verdict = judge_any_size(case, outputs, dtype, accuracy)
    except BrokenReference as error:
        raise UsageError(f"{operator.signature} cannot be evaluated on these arguments: {error}") from error
    except Unjudgeable as error:
        raise UsageError(f"{operator.op} cannot be judged on these inputs: {error}") from None
    if verdict.fault:
        extent = "; {:,} of {:,} elements are wrong".format(*verdict.wrong) if verdict.wrong else ""
        raise AssertionError(f"{operator.op} {dtype}: {verdict.fault}{extent}")
    if verdict.is_open:
        warnings.warn(f"{operator.op}: any result would conform on these inputs", stacklevel=2)


_CATALOGUE = Catalogue()


def _find(op: str | Path) -> Operator:
    """A spec's file is loaded again only if it has changed, or if it has a base, which may have."""
    if op in _CATALOGUE:
        return _CATALOGUE[str(op)]
    path = Path(op)
    is_spec = path.suffix.lower() in YAML_SUFFIXES and path.is_file()
    if is_spec and b"extends" not in (source := path.read_bytes()):
        return _load(path.absolute(), source)
    return _CATALOGUE.find(op)


@lru_cache(maxsize=256)
def _load(path: Path, source: bytes) -> Operator:
    return load_spec(path)
