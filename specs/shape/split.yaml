op: split
summary: Cuts a tensor along an axis into pieces of the given sizes, which may be zero.
tags: [core, shape]
dtypes: [bool, int, uint, float]
inputs:
  x: {}
attributes:
  sizes:  # drawn as the places to cut
    length: [0, 4]
    range: [0, "x.shape[axis]"]
    value: np.diff([0, *sorted(sizes), x.shape[axis]])
  axis: {default: 0, axis_of: x}
reference: np.split(x, np.cumsum(sizes)[:-1], axis)
gradient: [x]
examples:
  - inputs: {x: [1, 2, 3]}
    attributes: {sizes: [1, 0, 2]}
    outputs: [[1], [], [2, 3]]
invalid:
  - shapes: {x: [5]}
    attributes: {sizes: [2, 4]}
    reason: the sizes do not add up to the axis
  - shapes: {x: [5]}
    attributes: {sizes: [6, -1]}
    reason: a size is negative
