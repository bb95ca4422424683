op: vecdot
summary: The dot product along one axis, over the others broadcast.
tags: [array_api, linear]
dtypes: [int, uint, float, complex]
sizes:
  after: [0, 1]
inputs:
  x1: {shape: [before..., k, after...], broadcast: true}
  x2: {shape: [before..., k, after...], broadcast: true}
attributes:
  axis: {default: -1, value: -1 - len(after)}
require:
  - x1.shape[axis] == x2.shape[axis]
reference: np.vecdot(x1, x2, axis=axis)
gradient: [x1, x2]
examples:
  - inputs: {x1: [[1, 2], [3, 4]], x2: [5, 6]}
    outputs: [[17, 39]]
  - inputs: {x1: [1j, 2], x2: [1j, 1+1j]}
    outputs: [3+2j]
invalid:
  - shapes: {x1: [2, 3], x2: [2, 4]}
    reason: the vectors differ in length
    must_refuse: true
