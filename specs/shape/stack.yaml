op: stack
summary: Joins tensors of one shape along a new axis.
tags: [array_api, shape]
dtypes: [bool, int, uint, float, complex]
inputs:
  arrays: {count: [1, 5], shape: [dims...]}
attributes:
  axis: {default: 0, range: [-len(dims) - 1, len(dims)]}
reference: np.stack(arrays, axis)
gradient: [arrays]
examples:
  - inputs: {arrays: [[1, 2], [3, 4]]}
    attributes: {axis: -1}
    outputs: [[[1, 3], [2, 4]]]
invalid:
  - shapes: {arrays: [[2], [3]]}
    reason: the shapes differ
