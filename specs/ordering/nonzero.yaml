op: nonzero
summary: For each axis, the indices of the elements that are other than zero.
tags: [array_api, search]
dtypes: [bool, int, uint, float, complex]
inputs:
  x: {}
require: [x.ndim >= 1]
reference: np.nonzero(x)
examples:
  - inputs: {x: [[0, 1], [1, 1]]}
    outputs: [[0, 1, 1], [1, 0, 1]]
invalid:
  - shapes: {x: []}
    reason: x has rank 0
    must_refuse: true
