op: expand_dims
extends: _moving.yaml
summary: x with new axes of size 1.
attributes:
  axis:
    one_of:
      - {range: [-x.ndim - 1, x.ndim]}
      - {range: [-x.ndim - 2, x.ndim + 1], length: 2}
require:
  - np.ndim(axis) == 0 or (axis[0] - axis[1]) % (x.ndim + 2)
reference: np.expand_dims(x, axis)
examples:
  - inputs: {x: [1, 2]}
    attributes: {axis: -1}
    outputs: [[[1], [2]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 3}
    reason: the axis is out of range
