op: cross
summary: The cross product of vectors of 3 elements along one axis, over the others broadcast.
tags: [array_api, linear]
dtypes: [int, uint, float, complex]
sizes:
  after: [0, 2]
inputs:
  x1: {shape: [before..., 3, after...], broadcast: true}
  x2: {shape: [before..., 3, after...], broadcast: true}
attributes:
  axis: {default: -1, value: -1 - len(after)}
require:
  - x1.shape[axis] == x2.shape[axis] == 3
reference: np.linalg.cross(x1, x2, axis=axis)
gradient: [x1, x2]
examples:
  - inputs: {x1: [1, 2, 3], x2: [[4, 5, 6], [0, 0, 1]]}
    outputs: [[[-3, 6, -3], [2, -1, 0]]]
invalid:
  - shapes: {x1: [4], x2: [4]}
    reason: the vectors do not have 3 elements
    must_refuse: true
  - shapes: {x1: [3], x2: [1]}
    reason: the axis of the vectors may not be broadcast
    must_refuse: true
