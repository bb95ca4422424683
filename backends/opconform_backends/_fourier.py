"""Adapters of the Fourier transforms, whose parameters come in the same order in every framework."""

from typing import Any

from opconform_backends._adapters import Function

Tensor = Any


def _along_one(function: Function) -> Function:
    def call(x: Tensor, n: int | None, axis: int, norm: str) -> Tensor:
        return function(x, n, axis, norm)

    return call


def _along_many(function: Function) -> Function:
    def call(x: Tensor, s: Any, axes: Any, norm: str) -> Tensor:
        return function(x, s, axes, norm)

    return call


def _shift(function: Function) -> Function:
    def call(x: Tensor, axes: Any) -> Tensor:
        return function(x, axes)

    return call


_ADAPTERS = {
    _along_one: "fft ifft rfft irfft hfft ihfft",
    _along_many: "fftn ifftn rfftn irfftn",
    _shift: "fftshift ifftshift",
}


def fourier_adapters(module: Any) -> dict[str, Function]:
    """Of a framework's `fft` module."""
    return {
        name: adapt(getattr(module, name)) for adapt, names in _ADAPTERS.items() for name in names.split()
    }
