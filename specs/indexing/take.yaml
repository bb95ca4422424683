op: take
extends: ../shape/_moving.yaml
summary: The slices of x at some indices along an axis. Only a vector may leave out the axis.
tags: [array_api, indexing]
inputs:
  indices: {shape: [count], dtype: int64, range: ['-x.shape[axis or 0]', 'x.shape[axis or 0] - 1']}
attributes:
  axis: {default: null, axis_of: x}
require:
  - axis is not None or x.ndim == 1
reference: np.take(x, indices, axis)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]], indices: [2, -3, 2]}
    attributes: {axis: 1}
    outputs: [[[3, 1, 3], [6, 4, 6]]]
invalid:
  - inputs: {x: [1, 1], indices: [2]}
    reason: an index is out of range
