op: elu
extends: ../elementwise/_unary.yaml
summary: x for x ≥ 0, else alpha·(eˣ − 1).
tags: [nn, activation]
attributes:
  alpha: {default: 1.0, range: [-1.0, 4.0]}
reference: np.where(x >= 0, x, alpha * np.expm1(x))
examples:
  - inputs: {x: [2, 0, -1]}
    outputs: [[2, 0, -0.632120559]]
