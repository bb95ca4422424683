"""The functions that treat the two parts apart, and so are the real rules twice."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import is_complex, part_type
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.results import as_complex
from opconform.oracle.operands import track
from opconform.oracle.rules import copies
from opconform.oracle.rules.assignment import filled
from opconform.oracle.rules.branches import as_bool
from opconform.oracle.rules.casts import astype
from opconform.oracle.trace import Untrackable, current
from opconform.oracle.tracked import COMPLEX_RULES, RULES, Tracked, complex_rule, dispatch

_OF_FIRST = (
    *(*copies.OF_ONE, *copies.KEEP_ORDER, *copies.TO_MANY, "reshape", "ravel", "flatten", "getitem", "take"),
    *("take_along_axis", "sliding_window_view", "linalg.matrix_transpose", "fftshift", "ifftshift"),
    *("negative", "positive", "rint", "round", "around", "nan_to_num"),
)
# Their real rules are written with other functions, and hold for complex numbers as they are.
_COMPOSED = (
    *("shape", "ndim", "size", "broadcast_arrays", "append", "select", "diff", "trace", "count_nonzero"),
    *("any", "all", "logical_and", "logical_or", "logical_xor", "logical_not", "square", "reciprocal"),
    *("zeros_like", "ones_like", "empty_like", "full_like", "mean", "cumulative_sum", "cumulative_prod"),
    *("dot", "inner", "outer", "linalg.outer", "tensordot", "linalg.tensordot", "einsum"),
    *("linalg.vector_norm", "linalg.norm"),
)


def _by_parts(function: Callable[..., Any], *items: Any) -> Any:
    """The function of all the real parts, and of all the imaginary ones."""
    re, im = (function(*parts) for parts in zip(*(as_complex(item).parts for item in items), strict=True))
    return type(re)(map(Complex, re, im, strict=True)) if isinstance(re, list | tuple) else Complex(re, im)


def _of_first(name: str, item: Any, *arguments: Any, **options: Any) -> Any:
    return _by_parts(lambda part: RULES[name](part, *arguments, **options), item)


def _of_many(name: str, items: Any, *arguments: Any, **options: Any) -> Any:
    return _by_parts(lambda *parts: RULES[name](parts, *arguments, **options), *items)


def _summing(name: str, item: Any, axis: Any = None, dtype: Any = None, *rest: Any, **options: Any) -> Any:
    return _of_first(name, item if dtype is None else astype(item, dtype), axis, None, *rest, **options)


def _composed(name: str, *arguments: Any, **options: Any) -> Any:
    return RULES[name](*arguments, **options)


@complex_rule("astype")
def _astype(item: Any, dtype: Any, copy: bool = True) -> Tracked:
    target, trace = np.dtype(dtype), current()
    if target.kind == "b":
        return as_bool(item)
    if not is_complex(target):
        raise Untrackable(f"a cast to {target} would drop the imaginary part", "use np.real")
    steps, x = trace.steps, track(item)
    # An integer is rounded once, straight to the target.
    parts = x.parts if x.is_complex else (x, filled(x.shape, 0.0))
    result = Complex(*(astype(part, part_type(target)) for part in parts))
    trace.steps = min(trace.steps, steps + 1)
    return result


@complex_rule("where")
def _where(condition: Any, *sides: Any) -> Any:
    mask = as_bool(condition)
    is_real = not any(track(side).is_complex for side in sides)
    return RULES["where"](mask, *sides) if is_real else _by_parts(partial(RULES["where"], mask), *sides)


@complex_rule("pad")
def _pad(item: Any, pad_width: Any, mode: Any = "constant", constant_values: Any = 0) -> Any:
    return _by_parts(lambda part, fill: RULES["pad"](part, pad_width, mode, fill), item, constant_values)


def _writing(name: str, target: Tracked, key: Any, new: Any, *rest: Any, **options: Any) -> None:
    if not target.is_complex:
        raise Untrackable("a real array cannot hold complex numbers", "make it with a complex dtype")
    for part, fresh in zip(target.parts, as_complex(new).parts, strict=True):
        RULES[name](part, key, fresh, *rest, **options)


def _testing(name: str, joined_by: str, *items: Any) -> Any:
    answers = [RULES[name](*parts) for parts in zip(*(as_complex(item).parts for item in items), strict=True)]
    return RULES[joined_by](*answers)


@complex_rule("var")
def _var(z: Complex, *arguments: Any, **options: Any) -> Any:
    return np.var(z.re, *arguments, **options) + np.var(z.im, *arguments, **options)


for _names, _rule in (
    (_OF_FIRST, _of_first),
    (copies.OF_MANY, _of_many),
    (("sum", "cumsum"), _summing),
    (("setitem", "put_along_axis", "add.at"), _writing),
    (_COMPOSED, _composed),
):
    COMPLEX_RULES.update({name: partial(_rule, name) for name in _names})
for _name in ("add", "subtract"):
    COMPLEX_RULES[_name] = partial(_by_parts, RULES[_name])
for _names, _joined_by in (
    (("equal", "isfinite"), "logical_and"),
    (("not_equal", "isnan", "isinf"), "logical_or"),
):
    COMPLEX_RULES.update({name: partial(_testing, name, _joined_by) for name in _names})
complex_rule("real")(lambda z: z.re)
complex_rule("imag")(lambda z: z.im)
complex_rule("conj", "conjugate")(lambda z: Complex(+z.re, -z.im))
complex_rule("absolute")(lambda z: np.hypot(z.re, z.im))
complex_rule("angle")(lambda z: np.arctan2(z.im, z.re))
complex_rule("std")(lambda *arguments, **options: np.sqrt(dispatch("var", None, arguments, options)))
