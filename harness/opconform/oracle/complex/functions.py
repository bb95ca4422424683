"""Applies a row of the table of complex primitives."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from opconform.dtypes import Array, from_parts
from opconform.oracle.complex.array import Complex
from opconform.oracle.complex.primitives import COMPLEX_PRIMITIVES, ComplexPrimitive
from opconform.oracle.complex.results import as_complex, finite_modulus, normwise, own_error, recorded
from opconform.oracle.operands import Doubt, in_quadrature, opened, plus
from opconform.oracle.rules.elementwise import blurred_doubt
from opconform.oracle.trace import current
from opconform.oracle.tracked import COMPLEX_RULES, Tracked


def apply(name: str, *items: Any) -> Complex:
    row, precision = COMPLEX_PRIMITIVES[name], current().precision
    operands = [as_complex(item) for item in items]
    values = [z.value for z in operands]
    current().spend(np.broadcast(*values).size)
    value = np.asarray(row.value(*values))
    own = own_error(finite_modulus(value), row.ulps)
    if row.extra:
        own = own + np.nan_to_num(row.extra(precision, value, *values), posinf=0)
    carried, slack = _propagate(row, value, operands, values)
    if row.is_open:
        slack = opened(slack, row.is_open(precision, value, *values))
        y = normwise(operands, value, own, carried, [slack, slack])
    else:
        slacks, is_signed = _special_values(row, value, operands[0], slack)
        y = normwise(operands, value, own, carried, slacks, is_signed=is_signed)
    return recorded(y, operands, row.pullbacks)


def _special_values(row: ComplexPrimitive, value: Array, z: Complex, slack: Any) -> tuple[list[Any], bool]:
    """The slack of each part, and whether some zero's sign is fixed."""
    a, b, precision = z.re.value, z.im.value, current().precision
    is_finite, parts = np.isfinite(a) & np.isfinite(b), (value.real, value.imag)
    if z.roundings:  # a computed infinity has whatever other part the kernel's formula left it
        slack = opened(slack, ~is_finite)
    # Beside a part that overflows, the other is lost. At a pole, nothing overflows.
    overflows = is_finite & (np.abs(value) > precision.largest) & (not row.poles)
    is_smaller = np.abs(parts[0]) < np.abs(parts[1]), np.abs(parts[1]) < np.abs(parts[0])
    either = row.either_sign(a, b) if row.either_sign else (False, False)
    slacks = [opened(slack, sign | (overflows & less)) for sign, less in zip(either, is_smaller, strict=True)]

    is_listed = ((a == 0) & (b == 0)) | (np.isinf(a) & np.isfinite(b)) | (np.isfinite(a) & np.isinf(b))
    if not (row.signs_zero and z.is_signed and is_listed.any()):
        return slacks, False
    least = np.finfo(a.dtype).tiny  # any slack leaves the sign of a zero open
    return [plus(s, ((part == 0) & ~is_listed) * least) for s, part in zip(slacks, parts, strict=True)], True


def _propagate(
    row: ComplexPrimitive, value: Array, operands: Sequence[Complex], values: list[Array]
) -> Doubt:
    carried = slack = None
    for place, z in enumerate(operands):
        errors, slacks = zip(*(_doubt(row, part, operands) for part in z.parts), strict=True)
        by_error: Any = 0
        if any(error is not None for error in errors):
            by_error = _move(row, value, values, place, errors)
            carried = in_quadrature(carried, by_error)
        if any(room is not None for room in slacks):
            move = _move(row, value, values, place, list(map(plus, errors, slacks, strict=True)))
            room = plus(*slacks)
            slack = opened(plus(slack, np.where(room > 0, np.maximum(move - by_error, 0), 0)), np.isinf(room))
    return carried, slack


def _doubt(row: ComplexPrimitive, part: Tracked, operands: Sequence[Complex]) -> Doubt:
    error, slack = blurred_doubt(part, operands)
    if not row.moves and not part.is_signed and (is_zero := part.value == 0).any():
        error = plus(error, is_zero * np.finfo(part.value.dtype).tiny)  # so it may be on either side of a cut
    return error, slack


def _move(
    row: ComplexPrimitive, value: Array, values: list[Array], place: int, radii: Sequence[Any]
) -> Array:
    """How far the result moves as one operand's parts do. It is infinite where nothing bounds that."""
    z = values[place]
    across, up = (np.zeros(z.shape, z.real.dtype) if radius is None else radius for radius in radii)
    reach = np.hypot(across, up)
    if row.moves:
        move = row.moves(value, values, [reach if other == place else None for other in range(len(values))])[
            place
        ]
    else:
        corners = (from_parts(_moved(z.real, way * across), _moved(z.imag, way * up)) for way in (1, -1))
        move = np.maximum(
            *(_distance(row.value(*values[:place], c, *values[place + 1 :]), value) for c in corners)
        )
    is_unbounded: Any = sum(np.abs(z - pole) <= reach for pole in row.poles) > 0
    if row.is_periodic:  # the corners may be a whole turn apart, or have a pole between them
        is_unbounded = (reach > 0.5) | ((reach * np.abs(value) > 0.5) & (row.extra is None))
    return np.where(reach > 0, np.where(is_unbounded, np.inf, move), 0)


def _moved(part: Array, outward: Array) -> Array:
    """Away from zero, or towards it. A part that is flushed keeps its sign."""
    end = part + outward * np.copysign(1, part)
    return np.where(end == 0, np.copysign(0, part), end)


def _distance(a: Array, b: Array) -> Array:
    gap = np.abs(a - b)
    if np.isfinite(gap).all():
        return gap
    pairs = ((a.real, b.real), (a.imag, b.imag))
    return np.hypot(*(np.where((p == q) | (np.isnan(p) & np.isnan(q)), 0, p - q) for p, q in pairs))


COMPLEX_RULES.update({name: partial(apply, name) for name in COMPLEX_PRIMITIVES})
