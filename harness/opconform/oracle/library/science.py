"""SciPy's functions that are no ufuncs, and so never ask a tensor how."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opconform.oracle.library.stand_ins import Module, table
from opconform.oracle.operands import track
from opconform.oracle.rules import derived
from opconform.oracle.rules.signals import correlated
from opconform.oracle.trace import Untrackable

# SciPy's names for the modes of np.pad.
_BORDERS: dict[str, Any] = {
    "reflect": "symmetric",
    "symm": "symmetric",
    "mirror": "reflect",
    "nearest": "edge",
    "wrap": "wrap",
}


def _convolve(x: Any, kernel: Any, mode: str = "full", method: Any = None) -> Any:
    return _correlate(x, np.flip(kernel), mode)


def _correlate(x: Any, kernel: Any, mode: str = "full", method: Any = None) -> Any:
    return _in_plane(x, kernel, mode, lambda k: (k // 2, (k - 1) // 2))


def _convolve2d(x: Any, kernel: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0) -> Any:
    return _in_plane(x, np.flip(kernel), mode, lambda k: (k // 2, (k - 1) // 2), boundary, fillvalue)


def _correlate2d(x: Any, kernel: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0) -> Any:
    return _in_plane(x, kernel, mode, lambda k: ((k - 1) // 2, k // 2), boundary, fillvalue)


def _in_plane(
    item: Any, weights: Any, mode: str, centred: Callable[[int], Any], boundary: str = "fill", fill: Any = 0
) -> Any:
    x, kernel = track(item), track(weights)
    if mode == "valid" and any(np.less(x.shape, kernel.shape)):
        return np.flip(correlated(kernel, x))
    widths = [{"full": (k - 1, k - 1), "same": centred(k), "valid": (0, 0)}[mode] for k in kernel.shape]
    if boundary == "fill":
        return correlated(np.pad(x, widths, constant_values=fill), kernel)
    return correlated(np.pad(x, widths, _BORDERS[boundary]), kernel)


def _bordered(item: Any, sizes: Sequence[int], mode: str = "reflect", cval: Any = 0.0, shift: int = 0) -> Any:
    widths = [((k - shift) // 2, (k - 1 + shift) // 2) for k in sizes]
    if mode == "constant":
        return np.pad(track(item), widths, constant_values=cval)
    return np.pad(track(item), widths, _BORDERS[mode])


def _filtered(is_flipped: bool, input: Any, weights: Any, *, mode: str = "reflect", cval: Any = 0.0) -> Any:
    kernel = np.flip(track(weights)) if is_flipped else np.conj(track(weights))
    return correlated(_bordered(input, kernel.shape, mode, cval, is_flipped), kernel)


def _filtered_along(is_flipped: bool, input: Any, weights: Any, axis: int = -1, **border: Any) -> Any:
    shape = [-1 if a == axis % np.ndim(input) else 1 for a in range(np.ndim(input))]
    return _filtered(is_flipped, input, track(weights).reshape(shape), **border)


def _reduced(reduction: Callable[..., Any], input: Any, size: Any = 3, **border: Any) -> Any:
    sizes = tuple(np.broadcast_to(size, np.ndim(input)))
    return reduction(
        sliding_window_view(_bordered(input, sizes, **border), sizes), tuple(range(-len(sizes), 0))
    )


def _blurred_along(
    input: Any, sigma: Any, axis: int = -1, *, truncate: Any = 4.0, radius: Any = None, **border: Any
) -> Any:
    reach = int(truncate * float(sigma) + 0.5) if radius is None else radius
    taps = np.exp(-0.5 * np.square(table(np.arange(-reach, reach + 1)) / sigma))
    return _filtered_along(False, input, taps / taps.sum(), axis, **border)


def _blurred(input: Any, sigma: Any, **options: Any) -> Any:
    for axis, spread in enumerate(np.broadcast_to(sigma, np.ndim(input))):
        input = _blurred_along(input, spread, axis, **options) if spread else input
    return input


def _transform(name: str, x: Any, *arguments: Any, workers: Any = None, **options: Any) -> Any:
    return getattr(np.fft, name)(track(x), *arguments, **options)


def _distances(XA: Any, XB: Any, metric: str = "euclidean") -> Any:
    orders = {"euclidean": 2, "sqeuclidean": 2, "cityblock": 1, "chebyshev": np.inf}
    if metric not in orders:
        raise Untrackable(f"the oracle has no rule for the metric {metric}", "write its formula")
    gaps = track(XA)[:, None] - XB
    return np.square(gaps).sum(-1) if metric == "sqeuclidean" else np.linalg.norm(gaps, orders[metric], -1)


_TRANSFORMS = [f"{kind}fft{rank}" for kind in ("", "i", "r", "ir") for rank in ("", "2", "n")]
SCIPY = Module(
    "scipy",
    fft=Module("scipy.fft", **{name: partial(_transform, name) for name in _TRANSFORMS}),
    spatial=Module("scipy.spatial", distance=Module("scipy.spatial.distance", cdist=_distances)),
    special=Module(
        "scipy.special",
        softmax=derived.softmax,
        log_softmax=derived.log_softmax,
        logsumexp=derived.logsumexp,
        softplus=lambda x: np.logaddexp(x, 0),
    ),
    signal=Module(
        "scipy.signal",
        convolve=_convolve,
        correlate=lambda x, kernel, *rest, **named: _correlate(x, np.conj(kernel), *rest, **named),
        convolve2d=_convolve2d,
        correlate2d=lambda x, kernel, *rest, **named: _correlate2d(x, np.conj(kernel), *rest, **named),
    ),
    ndimage=Module(
        "scipy.ndimage",
        convolve=partial(_filtered, True),
        correlate=partial(_filtered, False),
        convolve1d=partial(_filtered_along, True),
        correlate1d=partial(_filtered_along, False),
        gaussian_filter=_blurred,
        gaussian_filter1d=_blurred_along,
        uniform_filter=partial(_reduced, np.mean),
        maximum_filter=partial(_reduced, np.max),
        minimum_filter=partial(_reduced, np.min),
        median_filter=partial(
            _reduced, lambda windows, axes: np.quantile(windows, 0.5, axes, method="higher")
        ),
    ),
)
