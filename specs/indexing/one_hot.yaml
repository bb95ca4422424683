op: one_hot
summary: A new axis of size depth, with values[1] at each index and values[0] elsewhere. An index may be out of range.
tags: [nn, indexing]
dtypes: [bool, int, uint, float]
inputs:
  indices: {shape: [dims...], dtype: int64, range: [-depth - 2, depth + 1]}
  values: {shape: [2]}
attributes:
  depth: {range: [1, "max(min(300, 2**16 // max(prod(dims), 1)), 2)"]}
  axis: {default: -1, range: [-len(dims) - 1, len(dims)]}
reference: |
  is_hot = np.where(indices < 0, indices + depth, indices)[..., None] == np.arange(depth)
  return np.where(np.moveaxis(is_hot, -1, axis), values[1], values[0])
gradient: [values]
examples:
  - inputs: {indices: [0, -1, 3], values: [2, 5]}
    attributes: {depth: 3}
    outputs: [[[5, 2, 2], [2, 2, 5], [2, 2, 2]]]
  - inputs: {indices: [1, 1, 0], values: [0, 1]}
    attributes: {depth: 2, axis: 0}
    outputs: [[[0, 0, 1], [1, 1, 0]]]
invalid:
  - shapes: {indices: [3], values: [2]}
    attributes: {depth: 2, axis: 2}
    reason: the axis is out of range
