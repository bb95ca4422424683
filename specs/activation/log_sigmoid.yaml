op: log_sigmoid
extends: ../elementwise/_unary.yaml
summary: The logarithm of sigmoid(x).
tags: [nn, activation]
reference: -np.logaddexp(-x, 0)
examples:
  - inputs: {x: [0, -100, 1]}
    outputs: [[-0.693147181, -100, -0.313261688]]
