# What softmax and log_softmax share.
extends: ../elementwise/_unary.yaml
tags: [nn, activation]
attributes:
  axis: {default: -1, axis_of: x}
require:
  - x.shape[axis] >= 1
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
