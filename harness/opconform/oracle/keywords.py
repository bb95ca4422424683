"""The keywords that mean the same for many of NumPy's functions, so that no rule has to know them."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from opconform.oracle.trace import Untrackable

KEYWORDS = frozenset({"out", "where", "dtype", "casting", "order", "subok"})
_NEUTRAL = {"sum": 0, "add.reduce": 0, "prod": 1, "multiply.reduce": 1, "any": False, "all": True}
_FROM_INITIAL = {"max", "amax", "min", "amin", "maximum.reduce", "minimum.reduce"}
_CAST_FIRST = {"einsum", "matmul", "clip", "concatenate", "stack", "hstack", "vstack", "trace"}


@cache
def _parameters(name: str) -> tuple[list[str], int, int]:
    """Those of a NumPy function that go by position; how many are required, and how many precede `out`."""
    with suppress(TypeError, ValueError):
        parameters = signature(getattr(np, name, None)).parameters.values()  # type: ignore[arg-type]
        positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
        names, required = (
            [each.name for each in positional],
            sum(each.default is each.empty for each in positional),
        )
        return names, required, names.index("out") if "out" in names else sys.maxsize
    return [], 0, sys.maxsize


def as_rules_take(name: str, arguments: Sequence[Any], options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The required by position, as for np.sum(a=x); from `out` on by name, as for np.clip(x, 0, 1, x)."""
    names, required, before_out = _parameters(name)
    if len(arguments) > before_out:
        return arguments[:before_out], options | dict(
            zip(names[before_out:], arguments[before_out:], strict=False)
        )
    if len(arguments) < required:
        moved = [key for key in names[len(arguments) : required] if key in options]
        rest = {key: option for key, option in options.items() if key not in moved}
        return (*arguments, *(options[key] for key in moved)), rest
    return arguments, options


def with_keywords(
    name: str, call: Callable[..., Any], arguments: Sequence[Any], options: dict[str, Any], is_ufunc: bool
) -> Any:
    """`call` takes the arguments and the other options."""
    options = {key: option for key, option in options.items() if key not in ("casting", "subok")}
    out, mask = options.pop("out", None), True
    out = out[0] if isinstance(out, tuple) else out
    if is_ufunc or name == "astype" or name.endswith("_like"):
        options.pop("order", None)
    if (is_ufunc or name in _CAST_FIRST) and (dtype := options.pop("dtype", None)) is not None:
        arguments = arguments if np.dtype(dtype).kind == "b" else [_cast(item, dtype) for item in arguments]
    if is_ufunc:
        mask = options.pop("where", True)
    elif "where" in options and (name in _NEUTRAL or name in _FROM_INITIAL):
        neutral = _NEUTRAL[name] if name in _NEUTRAL else options["initial"]
        arguments = [np.where(options.pop("where"), arguments[0], neutral), *arguments[1:]]

    result = call(arguments, options)
    if mask is not True and out is None:
        raise Untrackable(f"{name} with `where` and no `out` leaves elements unset", "use np.where")
    if out is None:
        return result
    if isinstance(out, np.ndarray) and out.dtype.kind in "fc" and not _is_constant(result):
        raise Untrackable(
            "a plain array cannot hold a tensor's allowance",
            "write `a = a + b` for `a += b`, or make the array with np.array",
        )
    out[...] = result if mask is True else np.where(mask, result, out)
    return out


def _is_constant(result: Any) -> bool:
    return not getattr(result, "origin", 0)


def _cast(item: Any, dtype: Any) -> Any:
    if isinstance(item, list | tuple):
        return [_cast(member, dtype) for member in item]
    return item.astype(dtype) if hasattr(item, "astype") else item
