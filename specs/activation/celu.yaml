op: celu
extends: ../elementwise/_unary.yaml
summary: x for x > 0, else alpha·(exp(x/alpha) − 1).
tags: [nn, activation]
attributes:
  alpha:
    default: 1.0
    one_of: [{range: [0.01, 8.0]}, {range: [-4.0, -0.25]}]
reference: np.where(x > 0, x, alpha * np.expm1(x / alpha))
examples:
  - inputs: {x: [3, 0, -2]}
    attributes: {alpha: 2.0}
    outputs: [[3, 0, -1.264241118]]
invalid:
  - shapes: {x: [3]}
    attributes: {alpha: 0.0}
    reason: alpha is zero
