op: roll
extends: _moving.yaml
summary: x shifted along some axes, or flattened; what leaves at one end enters at the other.
attributes:
  shift:
    one_of:
      - {range: [-2 * x.size - 1, 2 * x.size + 1]}
      - {range: [-7, 7], length: 2}
  axis:
    default: null
    one_of: [{axis_of: x}, {axis_of: x, length: 2}]
require:
  - np.ndim(shift) <= np.ndim(axis) and x.ndim >= 1
reference: np.roll(x, shift, axis)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {shift: 1}
    outputs: [[[6, 1, 2], [3, 4, 5]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {shift: 1, axis: 2}
    reason: the axis is out of range
