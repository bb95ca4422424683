op: leaky_relu
extends: ../elementwise/_unary.yaml
summary: x for x ≥ 0, else alpha·x.
tags: [nn, activation]
attributes:
  alpha: {default: 0.01, range: [-2.0, 2.0]}
reference: np.where(x >= 0, x, alpha * x)
examples:
  - inputs: {x: [2, 0, -3]}
    outputs: [[2, 0, -0.03]]
