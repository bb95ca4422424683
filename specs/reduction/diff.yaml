op: diff
summary: The nth differences along an axis, after joining `prepend` and `append` on.
tags: [array_api, reduction]
dtypes: [int, float, complex]
inputs:
  x: {shape: [dims...]}
  prepend: {shape: [dims...], ragged: axis, optional: true}
  append: {shape: [dims...], ragged: axis, optional: true}
attributes:
  axis: {default: -1, axis_of: x}
  n: {default: 1, range: [1, 6]}
require:
  - n <= sum(part.shape[axis] for part in (prepend, x, append) if part is not None)
reference: np.diff(np.concatenate([part for part in (prepend, x, append) if part is not None], axis), n, axis)
gradient:
  inputs: [x, prepend, append]
  optional: [prepend, append]
examples:
  - inputs: {x: [1, 4, 9], prepend: [0]}
    attributes: {n: 2}
    outputs: [[2, 2]]
invalid:
  - shapes: {x: [2, 3], prepend: [3, 1], append: null}
    reason: the shapes differ off the axis
