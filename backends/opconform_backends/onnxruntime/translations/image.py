"""Resampling, padding and rearranging images."""

from typing import Any

from opconform.dtypes import Array, Shape
from opconform_backends.onnxruntime.node import Family, Node, integers, scalar

offer = Family()
offer.rename(depth_to_space="DepthToSpace", space_to_depth="SpaceToDepth", grid_sample="GridSample")


@offer
def affine_grid(theta: Array, size: Shape, align_corners: bool | None = None) -> Node:
    return Node("AffineGrid", theta, integers(size), align_corners=align_corners)


@offer
def center_crop_pad(x: Array, shape: Shape, axes: Shape | None = None) -> Node:
    return Node("CenterCropPad", x, integers(shape), axes=axes)


@offer
def pad(
    x: Array, pads: Shape, mode: str | None = None, constant_value: Any = None, axes: Shape | None = None
) -> Node:
    return Node("Pad", x, integers(pads), scalar(constant_value, x.dtype), integers(axes), mode=mode)


@offer
def resize(x: Array, sizes: Shape, **alike: Any) -> Node:
    return Node("Resize", x, None, None, integers(x.shape[: x.ndim - len(sizes)] + tuple(sizes)), **alike)
