op: thresholded_relu
extends: ../elementwise/_unary.yaml
summary: x where x > alpha, else 0.
tags: [core, activation]
attributes:
  alpha: {default: 1.0, range: [-5.0, 5.0]}
reference: np.where(x > alpha, x, 0)
tolerance: exact
examples:
  - inputs: {x: [0.5, 1, 3, .nan]}
    outputs: [[0, 0, 3, 0]]
