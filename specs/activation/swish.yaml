op: swish
extends: ../elementwise/_unary.yaml
summary: x·sigmoid(x), also called SiLU.
tags: [core, activation]
reference: x * special.expit(x)
examples:
  - inputs: {x: [0, 1, -2]}
    outputs: [[0, 0.731058579, -0.238405844]]
