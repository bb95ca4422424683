op: concat
summary: Joins tensors along an axis, or flattened if the axis is None.
tags: [core, array_api, shape]
dtypes: [bool, int, uint, float, complex]
inputs:
  arrays: {count: [1, 5], shape: [dims...], ragged: 0 if axis is None else axis}
attributes:
  axis: {default: 0, one_of: [{axis_of: arrays}, {axis_of: arrays}, {value: None}]}
reference: np.concatenate(arrays, axis)
gradient: [arrays]
examples:
  - inputs: {arrays: [[[1], [2]], [[3, 4], [5, 6]]]}
    attributes: {axis: 1}
    outputs: [[[1, 3, 4], [2, 5, 6]]]
invalid:
  - shapes: {arrays: [[2, 3], [2, 4]]}
    reason: the shapes differ off the axis
  - shapes: {arrays: [[2, 3], [2, 3]]}
    attributes: {axis: 2}
    reason: the axis is out of range
