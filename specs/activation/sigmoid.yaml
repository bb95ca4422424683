op: sigmoid
extends: ../elementwise/_unary.yaml
summary: 1 / (1 + e⁻ˣ).
tags: [core, activation]
reference: special.expit(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[0.5, 0.731058579, 0]]
