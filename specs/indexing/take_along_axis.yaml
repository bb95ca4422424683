op: take_along_axis
extends: ../shape/_moving.yaml
summary: For each slice of x along an axis, its elements at that slice's own indices.
tags: [array_api, indexing]
inputs:
  indices:
    shape: ['x.shape[:axis]...', count, 'x.shape[axis:][1:]...']
    dtype: int64
    range: ['-x.shape[axis]', 'x.shape[axis] - 1']
attributes:
  axis: {default: -1, axis_of: x}
reference: np.take_along_axis(x, indices, axis)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]], indices: [[2], [0]]}
    attributes: {}
    outputs: [[[3], [4]]]
invalid:
  - inputs: {x: [1, 1], indices: [2]}
    reason: an index is out of range
