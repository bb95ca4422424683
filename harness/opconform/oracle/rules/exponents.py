"""Taking a float apart and scaling it by a power of two, which round nothing."""

from typing import Any

import numpy as np

from opconform.oracle.operands import as_float, computed, doubt, plus, result_of, track
from opconform.oracle.trace import current
from opconform.oracle.tracked import Tracked, rule


@rule("ldexp")
def ldexp(item: Any, exponent: Any) -> Tracked:
    x, power, precision = as_float(item), track(exponent).certain(), current().precision
    value = np.ldexp(x.value, power)
    error, slack = (None if part is None else np.ldexp(part, power) for part in doubt(x))
    underflows = (value != 0) & (np.abs(value) < precision.smallest_normal)
    if underflows.any():
        error = plus(error, np.where(underflows, precision.rounding(np.abs(value), 1), 0))
    result = computed([x], value, error, None, slack, roundings=2 if underflows.any() else x.roundings)
    return result.record([x], lambda cotangent, y, x: [cotangent.times(2.0**power).summed_to(x.shape)])


@rule("frexp")
def _frexp(item: Any) -> tuple[Tracked, Tracked]:
    """The exponent is the true value's, and the mantissa carries all of the error."""
    x = as_float(item)
    exponent = result_of([x], np.frexp(x.value)[1])
    return ldexp(x, -exponent.value), exponent
