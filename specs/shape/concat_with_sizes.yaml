op: concat_with_sizes
summary: Joins tensors along an axis, or stacks them on a new one, and gives each one's extent there.
tags: [core, shape]
dtypes: [bool, int, uint, float]
inputs:
  arrays: {count: [1, 5], shape: [dims...], ragged: None if add_axis else axis}
attributes:
  axis: {default: 0, range: [-len(dims) - add_axis, len(dims) + add_axis - 1]}
  add_axis: {default: false, choices: [false, true]}
outputs:
  y: {}
  sizes: {dtype: int32}
require: [add_axis or len(dims) >= 1]
reference: |
  pieces = [np.expand_dims(array, axis) for array in arrays] if add_axis else arrays
  return np.concatenate(pieces, axis), np.array([piece.shape[axis] for piece in pieces])
gradient: [arrays]
examples:
  - inputs: {arrays: [[1], [2, 3]]}
    outputs: {y: [1, 2, 3], sizes: [1, 2]}
  - inputs: {arrays: [[1, 2], [3, 4]]}
    attributes: {axis: 1, add_axis: true}
    outputs: {y: [[1, 3], [2, 4]], sizes: [1, 1]}
invalid:
  - shapes: {arrays: [[2], [3]]}
    attributes: {add_axis: true}
    reason: tensors of different shapes cannot be stacked
