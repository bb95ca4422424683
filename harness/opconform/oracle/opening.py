"""What a reference leaves to the kernel."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform.oracle.complex.array import Complex
from opconform.oracle.operands import opened, track
from opconform.oracle.rules.branches import as_bool, unsure
from opconform.oracle.tracked import Tracked


def open_where(mask: Any, result: Any) -> Tracked:
    """The result, but any answer is right where the mask is true, or may be."""
    condition, y = as_bool(mask), track(result)
    if isinstance(y, Complex):
        return Complex(open_where(mask, y.re), open_where(mask, y.im))
    is_open = np.broadcast_to(condition.value | unsure(condition), y.shape)
    if not is_open.any():
        return y
    marked = replace(y, slack=opened(y.slack, is_open), is_tame=False, node=None)
    return marked.record([y], lambda cotangent, *_: [cotangent.open(is_open)])


def open_gradient(mask: Any, item: Any) -> Tracked:
    """The same values, but any gradient of them is right where the mask is true."""
    x = track(item)
    if isinstance(x, Complex):
        return Complex(open_gradient(mask, x.re), open_gradient(mask, x.im))
    is_open = np.broadcast_to(as_bool(mask).value, x.shape)
    if not is_open.any():
        return x
    return replace(x, node=None).record([x], lambda cotangent, *_: [cotangent.open(is_open)])
