"""np.pad, in all its modes."""

from typing import Any

import numpy as np

from opconform.oracle.operands import track
from opconform.oracle.rules.branches import where
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.copies import of_one, plain
from opconform.oracle.trace import Untrackable
from opconform.oracle.tracked import Tracked, rule

_COPYING = ("constant", "edge", "reflect", "symmetric", "wrap")
_STATISTICS: dict[str, Any] = {"mean": np.mean, "maximum": np.max, "minimum": np.min, "median": np.median}


@rule("pad", copies=True)
def _pad(
    item: Any, pad_width: Any, mode: Any = "constant", constant_values: Any = 0, **options: Any
) -> Tracked:
    x = track(item)
    if mode not in _COPYING or options or track(constant_values).ndim:
        return _by_axis(x, pad_width, mode, constant_values=constant_values, **options)
    padded = of_one(np.pad, x, pad_width, mode)
    if mode != "constant" or (isinstance(constant_values, int | float) and constant_values == 0):
        return padded
    constant = constant_values if x.is_float else astype(constant_values, x.dtype)
    return where(np.pad(np.ones(x.shape, bool), plain(pad_width)), padded, constant)


def _by_axis(x: Any, pad_width: Any, mode: str, **options: Any) -> Any:
    """Where it computes the new elements or has several constants."""

    def pairs(written: Any) -> Any:
        return np.broadcast_to(written, (x.ndim, 2))

    constants, ends = (pairs(track(options.pop(key, 0))) for key in ("constant_values", "end_values"))
    lengths = pairs(options.pop("stat_length", None) or max(x.shape))
    if options or mode not in ("constant", "linear_ramp", *_STATISTICS):
        raise Untrackable(f"the oracle has no rule for this np.pad in the mode {mode}", "use np.concatenate")

    def border(inward: Any, axis: int, side: int, width: int) -> Any:
        """From the outside in."""
        if mode == "linear_ramp":
            shares = (np.arange(width) / max(width, 1)).reshape(-1, *[1] * (x.ndim - 1))
            return ends[axis, side] + (inward[0] - ends[axis, side]) * shares
        level = (
            constants[axis, side]
            if mode == "constant"
            else _STATISTICS[mode](inward[: lengths[axis, side]], 0)
        )
        return np.broadcast_to(level, (width, *inward.shape[1:]))

    for axis, (before, after) in enumerate(pairs(plain(pad_width))):
        y = np.moveaxis(x, axis, 0)
        sides = [border(y, axis, 0, before), border(y[::-1], axis, 1, after)[::-1]]
        first, last = (side if x.is_float else astype(np.rint(side), x.dtype) for side in sides)
        x = np.moveaxis(np.concatenate([first, y, last]), 0, axis)
    return x
