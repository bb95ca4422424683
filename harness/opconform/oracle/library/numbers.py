"""Python's built-in functions and `math`, on the elements of a tensor."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from opconform.oracle.library.stand_ins import Module, Type, holds_tensor
from opconform.oracle.operands import as_float, track
from opconform.oracle.tracked import Origin, Tracked, dispatch


def _extreme(builtin: Any, ufunc: np.ufunc, *arguments: Any, **options: Any) -> Any:
    items = arguments if len(arguments) > 1 else list(*arguments)
    has_tensor = any(isinstance(item, Tracked) and item.origin is Origin.FLOATS for item in items)
    if not has_tensor or options.get("key"):
        return builtin(items, **options)
    return ufunc.reduce(track(items)) if len(items) > 2 else reduce(ufunc, items)


def _float(x: Tracked) -> Tracked:
    """Like any Python float, it gives way to a tensor's dtype."""
    if x.is_complex:
        raise TypeError("float() takes no complex number")
    return replace(as_float(x.reshape(()) if x.ndim else x), is_weak=True)


def _isinstance(item: Any, kinds: Any) -> bool:
    if not isinstance(item, Tracked):
        return isinstance(item, kinds)
    if item.ndim:
        return isinstance(np.empty(0, item.dtype), kinds)
    if item.is_weak and not item.is_complex:
        return isinstance(0.0, kinds)
    return isinstance(item.dtype.type(0), kinds) or isinstance(np.empty((), item.dtype), kinds)


PYTHON = {
    "min": partial(_extreme, min, np.minimum),
    "max": partial(_extreme, max, np.maximum),
    "float": Type.of(float, _float),
    "isinstance": _isinstance,
}


def _by_rule(name: str) -> Callable[..., Any]:
    return lambda *items: dispatch(name, None, [as_float(item) for item in items], {}, True)


def _on_tensors(name: str, own: Callable[..., Any], *items: Any, **options: Any) -> Any:
    if name == "fsum":
        items = (list(*items),)
    return own(*items, **options) if holds_tensor(items) else getattr(math, name)(*items, **options)


_ALIKE = (
    *("exp", "exp2", "expm1", "log2", "log10", "log1p", "sqrt", "cbrt", "sin", "cos", "tan", "sinh", "cosh"),
    *("tanh", "erf", "erfc", "gamma", "fabs", "copysign", "fmod", "degrees", "radians", "isnan", "isinf"),
    "isfinite",
)
_MATH: dict[str, Callable[..., Any]] = {
    **{name: _by_rule(name) for name in _ALIKE},
    **{f"a{name}": _by_rule(f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "tan2")},
    "pow": _by_rule("power"),
    "lgamma": _by_rule("gammaln"),
    "log": lambda x, base=None: np.log(x) if base is None else np.log(x) / np.log(base),
    "hypot": lambda *sides: reduce(np.hypot, sides),
    "floor": lambda x: int(np.floor(x)),
    "ceil": lambda x: int(np.ceil(x)),
    "trunc": int,
    "fsum": lambda terms: track(terms).sum(),
    "ldexp": np.ldexp,
    "frexp": np.frexp,
}
MATH = Module("math", **{name: partial(_on_tensors, name, own) for name, own in _MATH.items()})
