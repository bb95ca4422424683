op: unstack
extends: _moving.yaml
summary: The slices of x along an axis.
sizes:
  count: [1, 12]
  before: [0, 2]
  after: [0, 2]
inputs:
  x: {shape: [before..., count, after...]}
attributes:
  axis: {default: 0, choices: [len(before), -1 - len(after)]}
require:
  - 1 <= x.shape[axis] <= 12
reference: np.unstack(x, axis=axis)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {axis: 1}
    outputs: [[1, 4], [2, 5], [3, 6]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
