"""The complex array that references run on."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform.dtypes import complex_type, from_parts
from opconform.oracle.trace import Node, Untrackable, current
from opconform.oracle.tracked import Origin, Tracked


def _of_both(name: str, combine: Callable[[Any, Any], Any]) -> Any:
    return property(lambda z: combine(getattr(z.re, name), getattr(z.im, name)))


def _length(a: Any, b: Any) -> Any:
    return b if a is None else a if b is None else np.hypot(a, b)


class Complex(Tracked):
    """Two real arrays of one shape. Its own error and slack are radii in the plane, and only to be read."""

    is_complex = True
    is_float = True
    value = _of_both("value", from_parts)
    error, slack = _of_both("error", _length), _of_both("slack", _length)
    origin, roundings, terms = _of_both("origin", max), _of_both("roundings", max), _of_both("terms", max)
    is_weak, is_tame = _of_both("is_weak", min), _of_both("is_tame", min)
    is_signed, is_whole = _of_both("is_signed", min), _of_both("is_whole", min)
    node = _of_both("node", lambda a, b: a or b)
    shape, ndim, size = _of_both("shape", max), _of_both("ndim", max), _of_both("size", max)

    def __init__(self, re: Tracked, im: Tracked):
        self.re, self.im = re, im

    @property
    def dtype(self) -> np.dtype:  # type: ignore[override]
        return complex_type((self.im if self.re.is_weak else self.re).dtype)

    @property
    def parts(self) -> tuple[Tracked, ...]:
        return self.re, self.im

    def detached(self) -> Complex:
        return Complex(self.re.detached(), self.im.detached())

    def certain(self) -> Any:
        return from_parts(self.re.certain(), self.im.certain())

    def __bool__(self) -> bool:
        return bool(self.re) or bool(self.im)

    def __complex__(self) -> complex:
        return complex(self.certain())

    def record(self, operands: Sequence[Tracked], backward: Callable[..., Any]) -> Complex:
        raise Untrackable("this function has no rule for complex numbers")

    def join_tape(self, operands: Sequence[Tracked], backward: Callable[..., Any]) -> Complex:
        """Both parts lead to one node, whose `backward` gets the cotangent of each that has one, by place.

        It returns a cotangent for each part of each operand.
        """
        parents = [part.node for operand in operands for part in operand.parts]
        if any(parents) and self.origin is not Origin.CONSTANT:
            hub = Node(parents, lambda arrived: backward(dict(arrived)))
            # The tape adds what arrives at a node, and so joins these tuples.
            self.re.node = Node([hub], lambda cotangent: [((0, cotangent),)])
            self.im.node = Node([hub], lambda cotangent: [((1, cotangent),)])
            current().tape += [hub, self.re.node, self.im.node]
        return self
