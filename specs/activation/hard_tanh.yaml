op: hard_tanh
extends: ../elementwise/_unary.yaml
summary: x held between min_val and max_val. NaN stays NaN.
tags: [nn, activation]
attributes:
  min_val: {default: -1.0, range: [-8.0, 4.0]}
  max_val: {default: 1.0, range: [min_val, 8.0]}
require:
  - min_val <= max_val
reference: np.clip(x, min_val, max_val)
tolerance: exact
examples:
  - inputs: {x: [-3, 0.5, 2, .nan]}
    outputs: [[-1, 0.5, 1, .nan]]
invalid:
  - shapes: {x: [3]}
    attributes: {min_val: 2.0, max_val: 1.0}
    reason: min_val is above max_val
