"""Padding, resampling and rearranging images."""

from typing import Any

from torch.nn import functional

from opconform_backends._adapters import decline_if
from opconform_backends.torch import operator
from opconform_backends.torch._tensors import Tensor

Sizes = tuple[int, ...]
_PADDINGS = {"constant": "constant", "reflect": "reflect", "edge": "replicate", "wrap": "circular"}
_NEAREST = {("asymmetric", "floor"): "nearest", ("half_pixel", "round_prefer_ceil"): "nearest-exact"}
_FILTERS = {
    ("linear", 1): "linear",
    ("linear", 2): "bilinear",
    ("linear", 3): "trilinear",
    ("cubic", 2): "bicubic",
}


@operator
def pad(x: Tensor, pads: Sizes, mode: str, constant_value: Any, axes: Sizes | None) -> Tensor:
    places = [axis % x.ndim for axis in axes or range(x.ndim)]
    widths = dict(zip(places, zip(pads, pads[len(places) :], strict=False), strict=True))
    from_last = [w for axis in reversed(range(min(places), x.ndim)) for w in widths.get(axis, (0, 0))]
    if mode == "constant":
        decline_if(any(-min(widths[a]) > x.shape[a] for a in places), "a crop into the other end's padding")
        return functional.pad(x, from_last, value=constant_value)
    decline_if(min(places) > 2 or x.ndim - min(places) > 3, "this mode on these axes")
    has_batch = min(places) == 2
    decline_if(0 in x.shape[has_batch:], "this mode on an empty image")
    room = {"reflect": -1, "wrap": 0}.get(mode)
    decline_if(room is not None and any(max(widths[a]) > x.shape[a] + room for a in places), "a second lap")
    if min(places) == 0:  # it wants a channel axis
        return functional.pad(x[None], from_last, _PADDINGS[mode])[0]
    return functional.pad(x, from_last, _PADDINGS[mode])


@operator
def resize(
    x: Tensor,
    sizes: Sizes,
    mode: str,
    coordinate_transformation_mode: str,
    nearest_mode: str,
    cubic_coeff_a: float,
    exclude_outside: bool,
    antialias: bool,
) -> Tensor:
    coordinates = coordinate_transformation_mode.removesuffix("_symmetric")
    coordinates = coordinates if 1 in sizes else coordinates.removeprefix("pytorch_")
    if mode == "nearest":
        decline_if((coordinates, nearest_mode) not in _NEAREST, "this choice of the nearest pixel")
        return functional.interpolate(x, sizes, mode=_NEAREST[coordinates, nearest_mode])
    is_aligned = coordinates == "align_corners"
    decline_if((mode, len(sizes)) not in _FILTERS, "this filter at this rank")
    decline_if(coordinates != "half_pixel" and not is_aligned, "these coordinates")
    decline_if(antialias and (len(sizes) != 2 or is_aligned or not exclude_outside), "this antialiasing")
    its_cubic = (-0.5, True) if antialias else (-0.75, False)
    decline_if(mode == "cubic" and (cubic_coeff_a, exclude_outside) != its_cubic, "this cubic filter")
    return functional.interpolate(
        x, sizes, mode=_FILTERS[mode, len(sizes)], align_corners=is_aligned, antialias=antialias
    )


@operator
def grid_sample(x: Tensor, grid: Tensor, mode: str, padding_mode: str, align_corners: bool) -> Tensor:
    return functional.grid_sample(x, grid, _FILTERS.get((mode, 2), mode), padding_mode, align_corners)


@operator
def affine_grid(theta: Tensor, size: Sizes, align_corners: bool) -> Tensor:
    return functional.affine_grid(theta, list(size), align_corners)


@operator
def depth_to_space(x: Tensor, blocksize: int, mode: str) -> Tensor:
    decline_if(mode != "CRD", "the order DCR")
    return functional.pixel_shuffle(x, blocksize)


@operator
def space_to_depth(x: Tensor, blocksize: int, mode: str) -> Tensor:
    decline_if(mode != "CRD", "the order DCR")
    return functional.pixel_unshuffle(x, blocksize)


@operator
def channel_shuffle(x: Tensor, groups: int) -> Tensor:
    return functional.channel_shuffle(x, groups)


@operator
def im2col(x: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes) -> Tensor:
    return functional.unfold(x, kernel, dilation, padding, stride)


@operator
def col2im(
    x: Tensor, kernel: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes, image_shape: Sizes
) -> Tensor:
    return functional.fold(x, image_shape, kernel, dilation, padding, stride)
