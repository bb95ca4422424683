"""The array that references run on. It carries each element's true value and how far a kernel may be off."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from inspect import signature
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from opconform.backend.call import each
from opconform.dtypes import Array, Shape
from opconform.oracle.keywords import KEYWORDS, as_rules_take, with_keywords
from opconform.oracle.trace import Node, Unjudgeable, Untrackable, current

Factor = tuple[Array, int]  # and its power, 1 or -1
RULES: dict[str, Callable[..., Any]] = {}
COMPLEX_RULES: dict[str, Callable[..., Any]] = {}  # for a call with anything complex in it
_COPIES: set[str] = set()
_ELEMENTWISE = {"where", "select", "clip", "round", "astype", "real", "imag", "nan_to_num", "angle"}
_COMPLEX_TYPES = (complex, np.complexfloating)
_node_of = attrgetter("node")
_PLAIN_TYPES = {int, float, bool, slice, type(None)}


def rule[F: Callable[..., Any]](
    *names: str, copies: bool = False, takes_complex: bool = False
) -> Callable[[F], F]:
    """Makes a function the meaning, on Tracked arrays, of the NumPy or SciPy functions with these names."""

    def register(function: F) -> F:
        RULES.update(dict.fromkeys(names, function))
        COMPLEX_RULES.update(dict.fromkeys(names if takes_complex else (), function))
        _COPIES.update(names if copies else ())
        return function

    return register


def complex_rule[F: Callable[..., Any]](*names: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        COMPLEX_RULES.update(dict.fromkeys(names, function))
        return function

    return register


class Drift(NamedTuple):
    """One rounding that many elements share."""

    moves: Callable[[], Array]  # of each element, worked out only if a long sum follows
    source: Shape = ()  # that it was broadcast from
    steps: int = 0  # since then


class Origin(IntEnum):
    CONSTANT = 0  # of attributes and sizes alone
    INTEGERS = 1  # of integer tensors, exactly
    FLOATS = 2


@dataclass(eq=False, repr=False)
class Tracked(NDArrayOperatorsMixin):
    value: Array  # floats are wide; integers and booleans are exact, in their own type
    dtype: np.dtype  # as a kernel would hold it
    origin: Origin
    error: Array | None = None  # bounds the rounding error so far
    slack: Array | None = None  # the room left by close branches; infinite where any answer is right
    is_weak: bool = False  # its float type gives way to any tensor's
    is_tame: bool = True  # finite, in range, and with no subnormal input
    is_signed: bool = True  # IEEE 754 fixes the signs of its zeros
    is_whole: bool = False  # small integers all along, so exact in any order
    roundings: int = 0  # 0, 1, or 2 for more
    terms: int = 0  # how many were added up to make it
    factors: tuple[Factor, ...] = ()  # what was multiplied to make it
    drifts: tuple[Drift, ...] = ()
    node: Node | None = None
    is_complex: ClassVar[bool] = False

    @property
    def parts(self) -> tuple[Tracked, ...]:
        """The real arrays that it is made of."""
        return (self,)

    @property
    def shape(self) -> Shape:
        return self.value.shape

    @property
    def ndim(self) -> int:
        return self.value.ndim

    @property
    def size(self) -> int:
        return self.value.size

    @property
    def is_float(self) -> bool:
        return self.value.dtype.kind == "f"

    @property
    def T(self) -> Tracked:
        return self.transpose()

    @property
    def mT(self) -> Tracked:
        return self.swapaxes(-1, -2)

    def detached(self) -> Tracked:
        """As it is now, off the tape."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), node=None)
        return twin

    def record(self, operands: Sequence[Tracked], backward: Callable[..., Any]) -> Tracked:
        """Puts it on the tape. `backward` gets its cotangent, itself and the operands as they are now."""
        if any(map(_node_of, operands)) and self.is_float:
            frozen = [tracked.detached() for tracked in (self, *operands)]
            self.node = Node(
                [operand.node for operand in operands], lambda cotangent: backward(cotangent, *frozen)
            )
            current().tape.append(self.node)
        return self

    def certain(self) -> Array:
        """The plain values, for a use that cannot carry a doubt: an index, a size, a condition."""
        if self.origin is Origin.CONSTANT:
            return self.value.astype(np.float64) if self.is_float else self.value
        if self.is_float:
            raise Untrackable(
                "a tensor became a plain number or array, which would lose its allowance",
                "keep to the functions in docs/references.md, cast with astype, "
                "and make arrays with np.array",
            )
        if self.slack is not None and self.slack.any():
            raise Unjudgeable("an index or a condition is too close to call")
        return self.value

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **options: Any) -> Any:
        if method == "__call__":
            return dispatch(ufunc.__name__, ufunc, operands, options, not ufunc.signature)
        return dispatch(f"{ufunc.__name__}.{method}", getattr(ufunc, method), operands, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        prefix = "linalg." if "linalg" in function.__module__ else ""
        return dispatch(prefix + function.__name__, function, arguments, options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no {name!r}")
        if callable(getattr(np.ndarray, name)):
            return partial(self._method, name)
        return dispatch(name, attrgetter(name), (self,), {})

    def _method(self, name: str, *arguments: Any, **options: Any) -> Any:
        if name == "resize":
            raise Untrackable("the oracle has no rule for the method resize", "use np.resize or np.pad")
        if name in ("transpose", "reshape") and len(arguments) > 1:
            arguments = (arguments,)
        arguments = (arguments[0], self, *arguments[1:]) if name == "compress" else (self, *arguments)
        result = dispatch(name, getattr(np.ndarray, name), arguments, options)
        if name not in ("sort", "partition"):
            return result
        self[...] = result
        return None

    def __getitem__(self, key: Any) -> Tracked:
        return dispatch("getitem", None, (self, key), {})

    def __setitem__(self, key: Any, new: Any) -> None:
        dispatch("setitem", None, (self, key, new), {})

    def __len__(self) -> int:
        return len(self.parts[0].value)

    def __iter__(self) -> Iterator[Tracked]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array(self.certain(), dtype)

    def __bool__(self) -> bool:
        if self.origin is Origin.FLOATS and not current().allows_if:
            raise Untrackable(
                "an `if`, `assert`, `and` or `or` tests a tensor's value",
                "use np.where or np.maximum, "
                "or write `if int(condition)` to skip the cases that are too close to call",
            )
        return bool(self.certain())

    def __index__(self) -> int:
        return self.certain().__index__()

    def __int__(self) -> int:
        is_computed = self.is_float and self.origin is not Origin.CONSTANT
        return int((self.astype(np.int64) if is_computed else self).certain())

    def __round__(self, digits: int | None = None) -> Any:
        return int(np.rint(self)) if digits is None else np.round(self, digits)

    def __hash__(self) -> int:
        return hash(self.certain().item())

    def __format__(self, style: str) -> str:
        return format(self.value, style)

    def __deepcopy__(self, memo: Any) -> Tracked:
        return self.copy()

    def __float__(self) -> float:
        return float(self.certain())


def _in_place(method: Callable[[Tracked, Any], Any]) -> Callable[[Tracked, Any], Any]:
    """An element or a total is a scalar, and `+=` makes a new one."""
    return lambda x, other: method(x, other) if x.ndim or id(x) in current().views else NotImplemented


for _name in (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
):
    setattr(Tracked, f"__i{_name}__", _in_place(getattr(Tracked, f"__i{_name}__")))


def holds_complex(items: Iterable[Any]) -> bool:
    """Whether some argument is a complex array, number or dtype."""
    for item in items:
        if isinstance(item, Tracked):
            found = item.is_complex
        elif type(item) in _PLAIN_TYPES:
            continue
        elif isinstance(item, (list, tuple)):
            found = holds_complex(item)
        elif isinstance(item, type):
            found = issubclass(item, _COMPLEX_TYPES)
        else:
            dtype = item.dtype if isinstance(item, np.ndarray) else item
            found = dtype.kind == "c" if isinstance(dtype, np.dtype) else isinstance(item, _COMPLEX_TYPES)
        if found:
            return True
    return False


def dispatch(
    name: str, plain: Any, arguments: Sequence[Any], options: dict[str, Any], is_ufunc: bool = False
) -> Any:
    if not is_ufunc and (options or len(arguments) > 2):
        arguments, options = as_rules_take(name, arguments, options)
    if options and not KEYWORDS.isdisjoint(options):
        call = partial(_apply, name, plain, is_ufunc=is_ufunc)
        return with_keywords(name, call, arguments, options, is_ufunc)
    return _apply(name, plain, arguments, options, is_ufunc)


def _apply(name: str, plain: Any, arguments: Sequence[Any], options: dict[str, Any], is_ufunc: bool) -> Any:
    is_complex = holds_complex(arguments) or holds_complex(options.values())
    function, trace = (COMPLEX_RULES if is_complex else RULES).get(name), current()
    if function is None:
        return _untracked(name + " of complex numbers" * is_complex, plain, arguments, options)
    trace.depth += 1
    try:
        result = function(*arguments, **options)
    except TypeError:
        if options and (keyword := _find_unexpected_keyword(function, options)):
            raise Untrackable(f"the oracle's {name} does not take {keyword!r}") from None
        raise
    finally:
        trace.depth -= 1
    if getattr(result, "origin", None) is not Origin.CONSTANT:
        trace.steps += trace.depth == 0 and name not in _COPIES
        trace.is_elementwise &= is_ufunc or name in _ELEMENTWISE
    return result


def _find_unexpected_keyword(function: Callable[..., Any], keywords: Iterable[str]) -> str | None:
    parameters = signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return None
    return next((keyword for keyword in keywords if keyword not in parameters), None)


def _untracked(name: str, plain: Any, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
    """On integers and constants, which have no allowance to lose, any function will do."""

    def unwrap(item: Any) -> Any:
        if isinstance(item, Tracked) and item.is_float and item.origin is not Origin.CONSTANT:
            raise Untrackable(
                f"the oracle has no rule for {name}", "write it with those in docs/references.md"
            )
        current().is_elementwise &= not isinstance(item, Tracked) or item.origin is Origin.CONSTANT
        return item.certain() if isinstance(item, Tracked) else item

    return plain(*each(unwrap, list(arguments)), **{key: each(unwrap, item) for key, item in options.items()})
