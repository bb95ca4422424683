"""The helpers that `opconform replay --script` copies into each script, from the first import on."""

import base64
import importlib.util
import io
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np

GUARD, FILL = 64, 0xFF  # elements on each side of a tensor, and the byte that they hold
problems: list[str] = []
lent: list[tuple[str, Any]] = []


def load(path: str) -> Any:
    sys.path.append(str(Path(path).absolute().parent))
    spec: Any = importlib.util.spec_from_file_location("backend_under_test", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return (module.configure() if hasattr(module, "configure") else None) or module


def unpack(text: str) -> Any:
    return np.load(io.BytesIO(zlib.decompress(base64.b64decode(text))))


def joined(real: Any, imaginary: Any) -> Any:
    """Unlike `real + 1j * imaginary`, it keeps infinities and the signs of zeros."""
    return np.stack([real, imaginary], -1).view(np.result_type(real, np.complex64))[..., 0]


def tensor(name: str, values: Any, strides: Any = None, offset: int = 0, is_output: bool = False) -> Any:
    """The values, laid out in guarded memory. Strides and offset count elements."""
    size = values.itemsize
    strides = strides or [int(np.prod(values.shape[axis + 1 :])) for axis in range(values.ndim)]
    reach = [step * max(length - 1, 0) for step, length in zip(strides, values.shape, strict=True)]
    start = GUARD + offset - sum(min(step, 0) for step in reach)
    length = (start + sum(max(step, 0) for step in reach) + 1 + GUARD) * size
    memory = np.full(length + 64, FILL, np.uint8)
    memory = memory[-memory.ctypes.data % 64 :][:length]

    def view(of: Any) -> Any:
        return np.ndarray(values.shape, values.dtype, of, start * size, [step * size for step in strides])

    view(memory)[...] = values
    before = memory.copy()

    def is_intact() -> bool:
        if is_output:
            view(before)[...] = view(memory)
        return bool((before == memory).all())

    lent.append((name, is_intact))
    return view(memory)


def blank(shape: Any, dtype: Any) -> Any:
    """An output buffer, in which an element that is never written shows."""
    poison = np.full((*shape, np.dtype(dtype).itemsize), FILL, np.uint8).view(dtype).reshape(shape)
    return tensor("out", poison, is_output=True)


def flat(result: Any) -> list[Any]:
    return [y for part in result for y in flat(part)] if isinstance(result, (tuple, list)) else [result]


def expect(name: str, actual: Any, dtypes: list[str], value: Any, allowance: Any, signs: Any = False) -> None:
    """`signs` marks the zeros whose sign counts."""
    actual = np.asarray(actual)
    if actual.shape != value.shape or actual.dtype.name not in dtypes:
        problems.append(f"{name} is {actual.dtype}{actual.shape}, expected {dtypes[0]}{value.shape}")
        return
    if value.dtype.kind == "c":  # each part has its own allowance
        signs = np.broadcast_to(signs, (2, *value.shape))
        _compare(f"{name}.real", actual.real, value.real, allowance.real, signs[0])
        _compare(f"{name}.imag", actual.imag, value.imag, allowance.imag, signs[1])
    else:
        _compare(name, actual, value, allowance, signs)


def _compare(name: str, actual: Any, value: Any, allowance: Any, signs: Any) -> None:
    with np.errstate(all="ignore"):
        got = actual.astype(value.dtype)
        is_right = (
            (got == value) | np.isinf(allowance) | (abs(got.astype(np.longdouble) - value) <= allowance)
        )
        if value.dtype.kind == "f":
            is_right |= np.isnan(got) & np.isnan(value)
            is_right |= np.isinf(got) & ((value + np.sign(got) * allowance).astype(actual.dtype) == actual)
            is_right &= ~(signs & (got == 0) & (np.signbit(got) != np.signbit(value)))
    if not is_right.all():
        at = np.unravel_index(np.argmin(is_right), value.shape)
        room = np.broadcast_to(allowance, value.shape)[at]
        problems.append(f"{name}{list(map(int, at))} = {actual[at]}, expected {value[at]} +/- {room:.1g}")


def expect_inferred(answer: Any, slots: list[Any]) -> None:
    is_one = hasattr(answer, "shape") or not isinstance(answer[-1], (tuple, list))
    pairs = [(y.shape, y.dtype) if hasattr(y, "shape") else y for y in ([answer] if is_one else answer)]
    if [(tuple(shape), np.dtype(dtype).name) for shape, dtype in pairs] != slots:
        problems.append(f"it inferred {answer}, expected {slots}")


def finish() -> None:
    problems.extend(
        f"a call changed {name}, or memory beside it" for name, is_intact in lent if not is_intact()
    )
    print("\n".join(problems) or "passed")
    sys.exit(1 if problems else 0)
