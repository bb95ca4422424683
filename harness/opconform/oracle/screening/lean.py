"""A quick stand-in for Tracked. It has the same values, but only floors under their errors.

It knows the common functions, and refuses the rest: plain NumPy on wide arrays would get `nextafter` wrong.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce
from math import hypot
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from opconform.backend.call import each
from opconform.dtypes import Array, Shape, compute_type, is_float
from opconform.oracle.operands import as_float
from opconform.oracle.rules import copies, integers
from opconform.oracle.rules.elementwise import _is_power_of_two as is_power_of_two
from opconform.oracle.rules.primitives import EXACT, IEEE, PRIMITIVES
from opconform.oracle.trace import Untrackable, current
from opconform.oracle.tracked import RULES as TRACKED_RULES

# Gives what each element's error is no less than; NaN says nothing. Most are never asked.
Floor = Callable[[], Array]
RULES: dict[str, Callable[..., Any]] = {}


@dataclass(eq=False, repr=False)
class Lean(NDArrayOperatorsMixin):
    value: Array  # as Tracked's
    share: float = 0.0  # the error is no less than this much of the value
    floor: Floor | None = None  # nor than this
    roundings: int = 0  # no more than Tracked's

    def __post_init__(self) -> None:
        current().spend(self.value.size)

    @classmethod
    def given(cls, values: Array) -> Lean:
        if not is_float(values.dtype):
            return cls(values)
        # The second cast is the processor's, and quiets a signalling NaN.
        return cls(values.astype(compute_type(values.dtype), copy=False).astype(current().precision.wide))

    @property
    def shape(self) -> Shape:
        return self.value.shape

    @property
    def is_float(self) -> bool:
        return self.value.dtype.kind == "f"

    @property
    def whole_floor(self) -> Floor | None:
        """With the share in it."""
        return _highest([self.floor, (lambda: np.abs(self.value) * self.share) if self.share else None])

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            refuse()
        return RULES.get(ufunc.__name__, refuse)(*operands)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return RULES.get(function.__name__, refuse)(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("ndim", "size"):
            return getattr(self.value, name)
        if name in ("T", "mT"):
            return _moved(getattr, self, name)
        if name in ("reshape", "transpose", "ravel", "flatten"):
            return partial(_moved, getattr(np.ndarray, name), self)
        return partial(RULES[name], self) if name in RULES and hasattr(np.ndarray, name) else refuse()

    def __getitem__(self, key: Any) -> Lean:
        return _moved(np.ndarray.__getitem__, self, key)

    def __len__(self) -> int:
        return len(self.value)

    def __array__(self, *arguments: Any, **options: Any) -> NoReturn:
        refuse()

    __bool__ = __array__


def refuse(*arguments: Any, **options: Any) -> NoReturn:
    raise Untrackable("it is for the oracle to follow")


def _highest(floors: Iterable[Floor | None]) -> Floor | None:
    given = [floor for floor in floors if floor]
    if len(given) < 2:
        return next(iter(given), None)
    return lambda: reduce(np.maximum, [floor() for floor in given])


def _once(floor: Floor) -> Floor:
    """As functools.cache, which takes longer to apply than a block does to add."""
    found: list[Array] = []

    def remembered() -> Array:
        found[:] = found or [floor()]
        return found[0]

    return remembered


def _lean(item: Any) -> Lean:
    return item if isinstance(item, Lean) else Lean(np.asarray(item))


def lean_float(item: Any) -> Lean:
    if not isinstance(item, Lean):
        constant = as_float(item)  # Tracked may have made it with a single rounding
        return Lean(constant.value, roundings=min(constant.roundings, 1))
    return item if item.is_float else Lean(item.value.astype(current().precision.wide))


def _exactly(function: Callable[..., Any], *items: Any, **options: Any) -> Lean:
    """For a result that adds no error, and keeps none."""
    values = [item.value if isinstance(item, Lean) else item for item in items]
    return Lean(np.asarray(function(*values, **options)))


def _are_integers(items: tuple[Any, ...]) -> bool:
    return not any(_lean(item).is_float for item in items)


def _moved(function: Callable[..., Any], x: Lean, *arguments: Any, **options: Any) -> Lean:
    """An index is taken as sure, since the oracle leaves open what an unsure one picks."""
    plain = each(lambda item: item.value if isinstance(item, Lean) and not item.is_float else item, arguments)

    def move(array: Array) -> Array:
        return np.asarray(function(array, *plain, **options))

    floor = x.floor
    return replace(x, value=move(x.value), floor=floor and (lambda: move(np.broadcast_to(floor(), x.shape))))


# How much of each operand's relative error reaches the result.
_GAINS = {"multiply": (1, 1), "divide": (1, 1), "sqrt": (0.5,)}
# These are straight or bend one way, so at one end of an operand's interval they move as far as their slope.
_BY_SLOPE = {*_GAINS, "add", "subtract", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p"}


def _primitive(name: str, *items: Any) -> Lean:
    if name in integers.NAMES and _are_integers(items):
        return _exactly(getattr(np, name), *items)
    primitive, precision, operands = PRIMITIVES[name], current().precision, list(map(lean_float, items))
    values = [x.value for x in operands]
    current().spend(np.broadcast(*values).size)
    is_square = name == "power" and not values[1].ndim and values[1] == 2
    value = np.asarray(np.square(values[0]) if is_square else primitive.value(*values))
    if primitive.is_step:
        return Lean(value)
    if primitive.ulps == EXACT:
        return replace(operands[0], value=value)

    scalings = items if name == "multiply" else items[1:] if name == "divide" else ()
    is_exact = any(not isinstance(x, Lean) and is_power_of_two(as_float(x)) for x in scalings)
    share = 0.0 if is_exact else primitive.ulps * precision.eps + precision.storage_eps
    gains = (abs(float(values[1])), 0) if name == "power" and not values[1].ndim else _GAINS.get(name)
    if gains:
        share = hypot(share, *[x.share * gain for x, gain in zip(operands, gains, strict=True)])
    floors: list[Floor | None] = [primitive.extra and partial(primitive.extra, precision, value, *values)]
    for x, derivative in zip(operands, primitive.derivatives if name in _BY_SLOPE else (), strict=False):
        if floor := x.floor if gains else x.whole_floor:
            floors.append(partial(_carried, floor, partial(derivative, value, *values)))
    floor = _highest(floors)
    is_one_operation = primitive.ulps == IEEE and not any(x.roundings for x in operands)
    return Lean(value, share, floor and _once(floor), 1 if is_one_operation else 2)


def _carried(floor: Floor, derivative: Callable[[], Any]) -> Array:
    slope = derivative()
    return floor() if type(slope) is int and abs(slope) == 1 else floor() * np.abs(slope)


def _chosen(value: Array, takes_a: Callable[[], Array], a: Lean, b: Lean) -> Lean:
    floors = a.whole_floor, b.whole_floor

    def floor() -> Array:
        return np.where(takes_a(), *[each() if each else 0.0 for each in floors])

    return Lean(value, min(a.share, b.share), floor if any(floors) else None, max(a.roundings, b.roundings))


def _where(condition: Any, *sides: Any) -> Lean:
    if _are_integers(sides):
        return _exactly(np.where, condition, *sides)
    mask, (a, b) = _lean(condition).value, map(lean_float, sides)
    return _chosen(np.where(mask, a.value, b.value), lambda: mask, a, b)


def _extreme(ufunc: np.ufunc, *sides: Any) -> Lean:
    if _are_integers(sides):
        return _exactly(ufunc, *sides)
    a, b = map(lean_float, sides)
    value = np.asarray(ufunc(a.value, b.value))
    return _chosen(value, lambda: value == a.value, a, b)


def _clip(x: Any, low: Any, high: Any) -> Any:
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


_WITHOUT_ERROR = (
    *("less", "less_equal", "greater", "greater_equal", "equal", "not_equal", "isnan", "isinf", "isfinite"),
    *("logical_and", "logical_or", "logical_xor", "logical_not", "signbit", "copysign"),
    *("bitwise_and", "bitwise_or", "bitwise_xor", "invert", "left_shift", "right_shift"),
    *("max", "min", "any", "all"),
)
_MOVES = (*copies.KEEP_ORDER, *copies.OF_ONE, "reshape", "take", "take_along_axis")
# The oracle writes these with other functions, so its rules serve here too.
_DERIVED = (
    *("square", "reciprocal", "real", "conjugate", "isposinf", "isneginf", "heaviside", "round", "select"),
    *("log_expit", "logit", "xlogy", "xlog1py", "sinc"),
)
RULES |= {name: partial(_primitive, name) for name in PRIMITIVES}
RULES |= {name: partial(_exactly, getattr(np, name)) for name in _WITHOUT_ERROR}
RULES |= {name: partial(_extreme, getattr(np, name)) for name in ("maximum", "minimum", "fmax", "fmin")}
RULES |= {name: partial(_moved, getattr(np, name)) for name in _MOVES}
RULES |= {name: TRACKED_RULES[name] for name in _DERIVED}
RULES |= {"where": _where, "clip": _clip}
RULES["pad"] = lambda x, pad_width: _moved(np.pad, x, pad_width)
RULES["sliding_window_view"] = partial(_moved, np.lib.stride_tricks.sliding_window_view)
RULES["absolute"] = lambda x: replace(x, value=np.asarray(np.abs(x.value)))
RULES["ndtr"] = lambda x: _primitive("erfc", -x / 2**0.5) / 2
