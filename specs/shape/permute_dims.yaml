op: permute_dims
extends: _moving.yaml
summary: x with its axes in another order.
attributes:
  axes: {axis_of: x, length: x.ndim}
reference: np.transpose(x, axes)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {axes: [1, 0]}
    outputs: [[[1, 4], [2, 5], [3, 6]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axes: [0, 0]}
    reason: an axis is repeated
