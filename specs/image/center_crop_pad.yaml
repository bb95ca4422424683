op: center_crop_pad
extends: _moving.yaml
summary: Crops axes, or pads them with zeros, about their centres. An odd element goes at the end.
sizes:
  extents: [1, 5]
inputs:
  x: {shape: [extents...]}
attributes:
  shape:
    range: [-4, "4 if x.size * 5 ** len(axes or extents) < 10**5 else 1"]  # the change in size
    length: len(axes or extents)
    value: "[max(x.shape[axis] + change, 1) for axis, change in zip(axes or range(x.ndim), shape)]"
  axes: {default: null, axis_of: x, length: [1, x.ndim]}
reference: |
  kept, widths = [slice(None)] * x.ndim, [(0, 0)] * x.ndim
  for axis, size in zip(axes or range(x.ndim), shape):
      surplus, lack = max(x.shape[axis] - size, 0), max(size - x.shape[axis], 0)
      kept[axis], widths[axis] = slice(surplus // 2, surplus // 2 + size), (lack // 2, lack - lack // 2)
  return np.pad(x[tuple(kept)], widths)
examples:
  - inputs: {x: [[1, 2, 3, 4, 5]]}
    attributes: {shape: [4, 2]}
    outputs: [[[0, 0], [2, 3], [0, 0], [0, 0]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {shape: [2], axes: [2]}
    reason: x has no such axis
