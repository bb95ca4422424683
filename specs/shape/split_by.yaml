op: split_by
summary: Cuts a tensor along an axis into pieces whose sizes are in a tensor.
tags: [core, shape]
dtypes: [bool, int, uint, float]
sizes:
  pieces: [1, 5]
inputs:
  x: {}
  sizes:  # drawn as the places to cut
    shape: [pieces]
    dtype: int32
    range: [0, "x.shape[axis]"]
    value: np.diff(np.sort(sizes[1:]), prepend=0, append=x.shape[axis])
attributes:
  axis: {default: 0, axis_of: x}
reference: np.split(x, np.cumsum(sizes)[:-1], axis)
gradient: [x]
examples:
  - inputs: {x: [[1, 2, 3]], sizes: [2, 1]}
    attributes: {axis: -1}
    outputs: [[[1, 2]], [[3]]]
invalid:
  - shapes: {x: [3]}
    inputs: {sizes: [2, 40]}
    reason: the sizes do not add up to the axis
