op: relu
extends: ../elementwise/_unary.yaml
summary: max(x, 0). NaN stays NaN.
tags: [core, activation]
reference: np.maximum(x, 0)
tolerance: exact
examples:
  - inputs: {x: [-2, 0, 1.5, .nan]}
    outputs: [[0, 0, 1.5, .nan]]
