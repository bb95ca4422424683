"""A default run gives each input, and dy, every layout."""

import numpy as np
import pytest

SPEC = """
dtypes: [float]
inputs: {a: {}, b: {}}
reference: a + b
gradient: [a, b]
"""


def layouts_of(call, place):
    array, address = call.tensors[place], call.addresses[place]
    axes = [
        (n, stride // array.itemsize)
        for n, stride in zip(array.shape, call.strides[place], strict=True)
        if n > 1
    ]
    if not axes or not array.size:
        return set()
    sizes, steps = zip(*axes, strict=True)
    is_forward, is_ordered = min(steps) > 0, list(steps) == sorted(steps, reverse=True)
    span = 1 + sum((size - 1) * step for size, step in axes)
    found = {
        "contiguous": is_forward and is_ordered and span == array.size and address % 64 == 0,
        "offset": is_forward and address % 16 != 0,
        "permuted": is_forward and not is_ordered,
        "channels last": is_forward and len(sizes) == 4 and steps[1] == 1 and steps[0] > steps[2] > steps[3],
        "stepped": min(steps) > 1,
        "padded": steps[-1] == 1 and is_forward and span > array.size,
        "reversed": min(steps) < 0,
        "zero stride": 0 in steps,
    }
    return {name for name, is_so in found.items() if is_so}


@pytest.fixture(scope="module")
def calls(record):
    image = SPEC.replace("{a: {}, b: {}}", "{a: {shape: [n, c, h, w]}, b: {shape: [w]}}")
    planes = SPEC.replace("{a: {}, b: {}}", "{a: {shape: [n, c, spatial...]}, b: {shape: [c]}}")
    planes = planes.replace("a + b", "a + np.sum(b)")
    return record({"plus": SPEC, "image": image, "planes": planes}, check="gradient")


@pytest.mark.parametrize("place", [0, 1, 2], ids=["dy", "a", "b"])
def test_every_layout_is_reached(calls, place):
    seen = set().union(*(layouts_of(call, place) for call in calls["plus"]))
    assert seen >= {"contiguous", "offset", "permuted", "stepped", "padded", "reversed", "zero stride"}


@pytest.mark.parametrize("place", [0, 1, 2], ids=["dy", "a", "b"])
def test_each_tensor_is_strided_while_the_others_are_not(calls, place):
    def strided(call):
        return [other for other in range(3) if layouts_of(call, other) - {"contiguous", "offset"}]

    assert [place] in map(strided, calls["plus"])


def test_images_come_channels_last(calls):
    assert any("channels last" in layouts_of(call, 1) for call in calls["image"])


def test_an_image_with_unit_axes_comes_in_another_order_than_dy(calls):
    def is_ambiguous(call):
        shape = call.tensors[1].shape
        return len(shape) == 4 and shape[0] == shape[2] == 1 and "permuted" in layouts_of(call, 1)

    found = filter(is_ambiguous, calls["planes"])
    assert any(layouts_of(call, 0) == {"contiguous"} and np.ptp(call.tensors[0]) for call in found)


def test_awkward_values_come_channels_last(calls):
    images = [call.tensors[1] for call in calls["planes"] if "channels last" in layouts_of(call, 1)]
    assert any(np.isnan(image).any() for image in images)
    assert any(np.isinf(image).any() for image in images)
    assert any(2000 < image.min() < image.max() < 3000 for image in images)  # a one-pass variance cancels


def test_long_tensors_are_both_contiguous_and_strided(calls):
    seen = [layouts_of(call, 1) for call in calls["plus"] if call.tensors[1].size > 1000]
    assert {"contiguous"} in seen
    assert set().union(*seen) >= {"offset", "stepped", "reversed"}
