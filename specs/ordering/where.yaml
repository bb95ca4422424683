op: where
summary: x1 where the condition holds, and x2 elsewhere.
tags: [array_api, search]
dtypes: [bool, int, uint, float, complex]
inputs:
  condition: {dtype: bool}
  x1: {}
  x2: {}
reference: np.where(condition, x1, x2)
tolerance: exact
gradient: [x1, x2]
in_place: [x1, x2]
examples:
  - inputs: {condition: [true, false], x1: [[1], [0]], x2: [0, 1]}
    outputs: [[[1, 1], [0, 1]]]
invalid:
  - shapes: {condition: [2], x1: [2, 3], x2: [2, 3]}
    reason: the shapes do not broadcast
    must_refuse: true
