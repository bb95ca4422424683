op: selu
extends: ../elementwise/_unary.yaml
summary: scale·x for x > 0, else scale·alpha·(eˣ − 1).
tags: [core, activation]
attributes:
  alpha: {default: 1.6732632423543772, range: [0.0, 4.0]}
  scale: {default: 1.0507009873554805, range: [0.25, 4.0]}
reference: scale * np.where(x > 0, x, alpha * np.expm1(x))
examples:
  - inputs: {x: [2, 0, -1]}
    outputs: [[2.101401975, 0, -1.111330738]]
