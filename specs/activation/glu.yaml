op: glu
summary: The first half of an axis times the sigmoid of its second half.
tags: [nn, activation]
dtypes: [float]
sizes:
  before: [0, 2]
  after: [0, 2]
  half: [0, inf]
inputs:
  x: {shape: [before..., 2 * half, after...]}
attributes:
  axis: {default: -1, choices: [len(before), -1 - len(after)]}
require:
  - x.shape[axis] % 2 == 0
reference: |
  value, gate = np.split(x, 2, axis)
  return value * special.expit(gate)
gradient: [x]
examples:
  - inputs: {x: [[4, 2, 0, 1]]}
    outputs: [[[2, 1.462117157]]]
invalid:
  - shapes: {x: [2, 3]}
    reason: the axis has an odd size
    must_refuse: true
