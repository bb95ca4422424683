op: compress
extends: ../shape/_moving.yaml
summary: The slices along an axis, or the flattened elements, where a condition holds. Those past its end are dropped.
tags: [indexing]
inputs:
  condition:
    shape:
      - ['x.size if axis is None else x.shape[axis]']
      - ['(x.size if axis is None else x.shape[axis]) * 2 // 3']
    dtype: bool
attributes:
  axis: {default: null, axis_of: x}
require:
  - x.ndim >= 1
reference: np.take(x, np.nonzero(condition)[0], axis)
examples:
  - inputs: {x: [[1, 2], [3, 4], [5, 6]], condition: [0, 1, 1]}
    attributes: {axis: 0}
    outputs: [[[3, 4], [5, 6]]]
  - inputs: {x: [[1, 2], [3, 4], [5, 6]], condition: [0, 1, 0, 0, 1]}
    outputs: [[2, 5]]
invalid:
  - inputs: {x: [1, 2], condition: [1, 1, 1]}
    reason: the condition picks an element past the end
