op: cube
extends: _unary.yaml
summary: x to the power 3.
tags: [core, elementwise]
reference: x * x * x
gradient:
  inputs: [x]
  reference: 3 * x * x * dy
examples:
  - inputs: {x: [-2, 0.5, 3]}
    outputs: [[-8, 0.125, 27]]
