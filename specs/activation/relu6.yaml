op: relu6
extends: ../elementwise/_unary.yaml
summary: x held between 0 and 6. NaN stays NaN.
tags: [nn, activation]
reference: np.clip(x, 0, 6)
tolerance: exact
examples:
  - inputs: {x: [-2, 1.5, 6, 7, .nan]}
    outputs: [[0, 1.5, 6, 6, .nan]]
