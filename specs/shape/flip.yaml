op: flip
extends: _moving.yaml
summary: x reversed along some axes.
attributes:
  axis:
    default: null
    one_of: [{axis_of: x}, {axis_of: x, length: [1, x.ndim]}]
reference: np.flip(x, axis)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {axis: 1}
    outputs: [[[3, 2, 1], [6, 5, 4]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
