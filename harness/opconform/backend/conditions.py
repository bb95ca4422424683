"""Evaluates a profile's `when` and `require` conditions."""

import reprlib

import numpy as np

from opconform.dtypes import Array
from opconform.errors import SpecError, describe
from opconform.spec.expression import Expression, Scope

_FALSE = np.array(False)


class ConditionError(SpecError):
    """A profile's condition gave no boolean on a case."""

    def __init__(self, condition: Expression, problem: str):
        super().__init__(f"the profile's condition `{condition}` {problem}")

    def __reduce__(self) -> tuple:
        return SpecError, self.args


class NotApplicableError(ConditionError):
    """A condition does not fit this case's arguments. It is a profile error only if it fits no case."""


class MissingOperandError(NotApplicableError):
    """A condition names an axis that the case lacks, or an absent input. It is never a profile error."""


@np.errstate(all="ignore")
def evaluate_strictly(condition: Expression, scope: Scope) -> Array:
    """Return the boolean or mask that `condition` gives, or raise a `ConditionError`."""
    try:
        value = condition(scope)
    except Exception as error:
        raise _classify_error(error, condition, scope)(condition, f"raised {describe(error)}") from None
    if isinstance(value, bool | np.bool_ | np.ndarray) and np.asarray(value).dtype == bool:
        return np.asarray(value)
    # `x.size and ...` short-circuits to a false value that is no boolean.
    is_false = value is None or (isinstance(value, int | np.integer | tuple) and not value)
    shown = f"an array of {value.dtype}" if isinstance(value, np.ndarray) else reprlib.repr(value)
    raise (NotApplicableError if is_false else ConditionError)(
        condition, f"gave {shown}; expected a boolean or a boolean mask"
    )


def _classify_error(error: Exception, condition: Expression, scope: Scope) -> type[ConditionError]:
    if isinstance(error, IndexError):
        return MissingOperandError
    if isinstance(error, AttributeError):
        if error.obj is None:
            return MissingOperandError
        return ConditionError if isinstance(error.obj, np.ndarray) else NotApplicableError
    if isinstance(error, TypeError):
        has_absent = any(name in scope and scope[name] is None for name in condition.names)
        return MissingOperandError if has_absent else NotApplicableError
    return ConditionError


def evaluate_condition(condition: Expression, scope: Scope) -> Array:
    """Return the boolean or mask that `condition` gives; false if it does not fit this case."""
    try:
        return evaluate_strictly(condition, scope)
    except NotApplicableError:
        return _FALSE
