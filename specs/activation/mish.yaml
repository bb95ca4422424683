op: mish
extends: ../elementwise/_unary.yaml
summary: x·tanh(softplus(x)).
tags: [nn, activation]
reference: x * np.tanh(np.logaddexp(x, 0))
examples:
  - inputs: {x: [0, 1, -1]}
    outputs: [[0, 0.865098388, -0.303401461]]
